package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// access is what a rule gives. Of two rules for one path, the later in this list wins.
type access int

const (
	// ambient shows a path only through a private folder: a toolchain that happens to be under /tmp.
	ambient access = iota
	// needed shows a path through a hidden folder too: the program itself.
	needed
	// private and hidden folders are empty for the child.
	private
	hidden
	readable
	writable
	// link restores a symbolic link that lies in an emptied folder.
	link
)

const mostLinks = 40

// rule gives one access to a path and all beneath it.
type rule struct {
	path   string
	access access
	isDir  bool
	// source is a link's target, or a file that stands in for a hidden one.
	source string
}

func (a access) empties() bool { return a == private || a == hidden }

func rulesFor(access access, paths ...string) []rule {
	var rules []rule
	for _, path := range paths {
		if path != "" {
			rules = append(rules, rule{path: path, access: access})
		}
	}
	return rules
}

// arrange turns wishes into rules on real paths, parents first, and without any that would change
// nothing: each costs a mount.
func arrange(wishes []rule) []rule {
	all := resolveAll(wishes)
	slices.SortFunc(all, func(a, b rule) int {
		return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(b.access, a.access))
	})
	all = slices.CompactFunc(all, func(a, b rule) bool { return a.path == b.path })

	var kept []rule
	// meant has the rules that cost no mount too: what is hidden under /tmp stays so, though /tmp is empty already.
	actual, meant := accessMap{}, accessMap{}
	for _, r := range all {
		around := actual.at(r.path)
		switch {
		case r.access == ambient && meant.at(r.path) != private, r.access == needed && !around.empties():
			continue
		case r.access == link:
			if around.empties() {
				kept = append(kept, r)
			}
			continue
		case r.access == ambient, r.access == needed:
			r.access = readable
		}
		meant[r.path] = r.access
		if r.access != around && (!r.access.empties() || !around.empties()) {
			actual[r.path] = r.access
			kept = append(kept, r)
		}
	}
	return kept
}

type accessMap map[string]access

func (m accessMap) at(path string) access {
	for {
		if access, ok := m[path]; ok {
			return access
		}
		parent := filepath.Dir(path)
		if parent == path {
			return readable
		}
		path = parent
	}
}

// resolveAll drops what does not exist, and adds the links that lead to what is shown.
func resolveAll(wishes []rule) []rule {
	type resolved struct {
		rule
		links []rule
	}
	var found []resolved
	open := accessMap{}
	for _, wish := range wishes {
		if final, links, ok := resolve(wish); ok {
			found = append(found, resolved{final, links})
			if final.access == writable {
				open[final.path] = writable
			}
		}
	}
	var all []rule
	for _, r := range found {
		// A link that an earlier child could have planted must not open up what it points at.
		planted := slices.ContainsFunc(r.links, func(l rule) bool { return open.at(l.path) == writable })
		switch {
		case r.access.empties():
			all = append(all, r.rule)
		case !planted:
			all = append(append(all, r.rule), r.links...)
		}
	}
	return all
}

// resolve is filepath.EvalSymlinks, but also returns the links on the way.
func resolve(wish rule) (final rule, links []rule, ok bool) {
	path, _ := filepath.Abs(wish.path)
	info, err := os.Stat(path)
	if err != nil {
		return rule{}, nil, false
	}
	final = wish
	final.path, final.isDir = "/", info.IsDir()
	for rest := strings.Split(path, "/"); len(rest) > 0 && len(links) <= mostLinks; {
		next := filepath.Join(final.path, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			final.path = next
			continue
		}
		links = append(links, rule{path: next, access: link, source: target})
		rest = append(strings.Split(target, "/"), rest...)
		if filepath.IsAbs(target) {
			final.path = "/"
		}
	}
	return final, links, len(links) <= mostLinks
}

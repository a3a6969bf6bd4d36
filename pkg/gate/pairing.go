package gate

import (
	"slices"
	"strings"

	"pawl/pkg/lang"
)

// pairing follows each old test to the new one that carries it on, through moves and renames.
type pairing struct {
	files []*file
	next  map[*lang.Case]*lang.Case
	home  map[*lang.Case]*file
	// fresh are the tests that carry on no old one.
	fresh map[*file][]*lang.Case
}

func pairCases(files []*file) *pairing {
	p := &pairing{files: files, next: map[*lang.Case]*lang.Case{}, home: map[*lang.Case]*file{}, fresh: map[*file][]*lang.Case{}}
	var old, unclaimed []*lang.Case
	for _, f := range files {
		for _, c := range append(f.before.suite.All(), f.after.suite.All()...) {
			p.home[c] = f
		}
		if !f.isGone() {
			p.next[f.before.suite.Rest] = f.after.suite.Rest
		}
		old, unclaimed = append(old, f.before.suite.Cases...), append(unclaimed, f.after.suite.Cases...)
	}
	for _, key := range []func(*lang.Case) string{
		func(c *lang.Case) string { return p.home[c].Path + "\x00" + c.Name + "\x00" + c.Shape },
		func(c *lang.Case) string { return strings.Join(c.Code, " ") },
		func(c *lang.Case) string { return p.home[c].Path + "\x00" + c.Name },
		func(c *lang.Case) string { return c.Shape },
		func(c *lang.Case) string { return c.Name[strings.LastIndexByte(c.Name, '.')+1:] },
	} {
		old, unclaimed = p.pairBy(key, old, unclaimed)
	}
	for _, c := range old { // renamed and extended at once
		if i := slices.IndexFunc(unclaimed, func(n *lang.Case) bool { return p.canCarry(n, c) && len(c.Terms) > 0 && bagOf(n.Terms).holds(c.Terms) }); i >= 0 {
			p.next[c] = unclaimed[i]
			unclaimed = slices.Delete(unclaimed, i, i+1)
		}
	}
	for _, c := range unclaimed {
		p.fresh[p.home[c]] = append(p.fresh[p.home[c]], c)
	}
	return p
}

// pairBy pairs the tests that have the same key, and returns those that are left.
func (p *pairing) pairBy(key func(*lang.Case) string, old, unclaimed []*lang.Case) (oldLeft, newLeft []*lang.Case) {
	byKey, claimed := map[string][]*lang.Case{}, map[*lang.Case]bool{}
	for _, c := range unclaimed {
		byKey[key(c)] = append(byKey[key(c)], c)
	}
	for _, c := range old {
		if k := key(c); len(byKey[k]) > 0 && p.canCarry(byKey[k][0], c) {
			p.next[c], claimed[byKey[k][0]], byKey[k] = byKey[k][0], true, byKey[k][1:]
		} else {
			oldLeft = append(oldLeft, c)
		}
	}
	return oldLeft, slices.DeleteFunc(unclaimed, func(c *lang.Case) bool { return claimed[c] })
}

// canCarry refuses a move from a file that runners pick up to one that they do not.
func (p *pairing) canCarry(next, old *lang.Case) bool {
	return p.home[next].holdsTests() || !p.home[old].holdsTests()
}

// destinations lists the new files that old tests were moved to.
func (p *pairing) destinations() []*file {
	var files []*file
	for _, f := range p.files {
		moved := len(p.fresh[f]) < len(f.after.suite.Cases) || len(f.after.suite.Cases) == 0 &&
			slices.ContainsFunc(p.files, func(gone *file) bool { return gone.isGone() && gone.class == lang.Test })
		if f.isNew() && f.class == lang.Test && moved {
			files = append(files, f)
		}
	}
	return files
}

package git

import (
	"context"
	"strconv"
	"strings"

	"pawl/pkg/proc"
)

// Mode is the kind of a tree entry, as git writes it. It is empty for an entry that is absent.
type Mode string

// The modes.
const (
	Regular    Mode = "100644"
	Executable Mode = "100755"
	Symlink    Mode = "120000"
	Gitlink    Mode = "160000"
)

// Change is one path that differs between two trees. A rename is a deletion and an addition, so that it hides nothing.
type Change struct {
	Path             string
	OldMode, NewMode Mode
	Old, New         Hash
	Added, Deleted   int
	Binary           bool
}

// Reverted is the edit that undoes the change.
func (c Change) Reverted() Entry { return Entry{Path: c.Path, Mode: c.OldMode, Hash: c.Old} }

// Changes compares two commits or trees.
func (r *Repo) Changes(ctx context.Context, from, to Hash) ([]Change, error) {
	out, err := r.git.indexless().output(ctx, diffArgs(from, to, "-z", "--raw", "--numstat", "--no-renames", "--no-abbrev")...)
	if err != nil {
		return nil, err
	}
	var changes []Change
	rest := fields(out)
	for ; len(rest) > 1 && strings.HasPrefix(rest[0], ":"); rest = rest[2:] {
		raw := strings.Fields(rest[0][1:])
		c := Change{Path: rest[1]}
		if raw[0] != "000000" {
			c.OldMode, c.Old = Mode(raw[0]), Hash(raw[2])
		}
		if raw[1] != "000000" {
			c.NewMode, c.New = Mode(raw[1]), Hash(raw[3])
		}
		changes = append(changes, c)
	}
	for i, line := range rest[:min(len(rest), len(changes))] {
		counts := strings.SplitN(line, "\t", 3)
		changes[i].Binary = counts[0] == "-"
		changes[i].Added, _ = strconv.Atoi(counts[0])
		changes[i].Deleted, _ = strconv.Atoi(counts[1])
	}
	return changes, nil
}

// indexless spares diff-tree from reading an index, which it has no use for and which grows with the repo.
func (r runner) indexless() runner { return r.with("GIT_INDEX_FILE=") }

func diffArgs(from, to Hash, options ...string) []string {
	args := append([]string{"diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none"}, options...)
	return append(args, string(from), string(to), "--")
}

// Patch returns the unified diff of the paths, or of everything. One longer than limit bytes loses its middle, and says so.
func (r *Repo) Patch(ctx context.Context, from, to Hash, limit int, paths ...string) (string, error) {
	out := proc.NewTail(limit)
	err := r.git.stream(ctx, nil, out, append(diffArgs(from, to, "-p", "-M"), paths...)...)
	return out.String(), err
}

// Entry is a file of a tree.
type Entry struct {
	Path string
	Mode Mode
	Hash Hash
}

// Files lists every file of a commit or tree, or those under the given paths.
func (r *Repo) Files(ctx context.Context, tree Hash, paths ...string) ([]Entry, error) {
	return r.listTree(ctx, append([]string{"-r", string(tree), "--"}, paths...)...)
}

func (r *Repo) listTree(ctx context.Context, args ...string) ([]Entry, error) {
	out, err := r.git.output(ctx, append([]string{"ls-tree", "-z", "--full-tree"}, args...)...)
	lines := fields(out)
	entries := make([]Entry, 0, len(lines))
	for _, line := range lines {
		meta, path, _ := strings.Cut(line, "\t")
		mode, _, _ := strings.Cut(meta, " ")
		_, hash, _ := strings.CutLast(meta, " ")
		entries = append(entries, Entry{Path: path, Mode: Mode(mode), Hash: Hash(hash)})
	}
	return entries, err
}

// Search asks which files hold some text.
type Search struct {
	// Texts are fixed strings, any one of which matches.
	Texts []string
	// Words matches whole words only.
	Words bool
	// Globs narrow the files, as in "*.go".
	Globs []string
}

// Grep lists the files of a commit or tree that match.
func (r *Repo) Grep(ctx context.Context, tree Hash, search Search) ([]string, error) {
	args := []string{"grep", "-l", "-z", "-I", "-F", "--no-textconv", "--no-color", "--full-name", "-f", "-"}
	if search.Words {
		args = append(args, "-w")
	}
	// The texts go on stdin, since they may be secrets.
	out, err := r.git.with("GIT_LITERAL_PATHSPECS=0").feed(ctx, strings.Join(search.Texts, "\n")+"\n", append(append(args, string(tree), "--"), search.Globs...)...)
	if saidNo(err) {
		return nil, nil
	}
	paths := fields(out)
	for i := range paths {
		paths[i] = strings.TrimPrefix(paths[i], string(tree)+":")
	}
	return paths, err
}

package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// NewCommit makes a scratch commit, in Pawl's name and unsigned. It needs no identity.
func (r *Repo) NewCommit(ctx context.Context, tree Hash, message string, parents ...Hash) (Hash, error) {
	git := r.git.with("GIT_AUTHOR_NAME=pawl", "GIT_AUTHOR_EMAIL=noreply@pawl.invalid", "GIT_COMMITTER_NAME=pawl", "GIT_COMMITTER_EMAIL=noreply@pawl.invalid")
	args := []string{"commit-tree", string(tree)}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	return asHash(git.feed(ctx, message, args...))
}

// UserCommit makes a commit for the branch: in the user's name, and signed if they sign.
func (r *Repo) UserCommit(ctx context.Context, tree, parent Hash, message string) (Hash, error) {
	return r.userCommit(ctx, message, string(tree), "-p", string(parent))
}

func (r *Repo) userCommit(ctx context.Context, message string, args ...string) (Hash, error) {
	args = append([]string{"commit-tree"}, args...)
	if r.enabled("commit.gpgsign") {
		args = append(args, "-S")
	}
	return asHash(r.git.feed(ctx, message, args...))
}

// EmptyCommit returns a commit with no files, to stand as the parent of a first commit.
func (r *Repo) EmptyCommit(ctx context.Context) (Hash, error) {
	tree, err := asHash(r.git.feed(ctx, "", "mktree"))
	if err != nil {
		return "", err
	}
	return r.NewCommit(ctx, tree, "Nothing")
}

// withIndex runs commands against a throwaway index that holds a tree.
func (r *Repo) withIndex(ctx context.Context, tree Hash, use func(git runner, index string) error) error {
	dir, err := os.MkdirTemp("", "pawl-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	index := filepath.Join(dir, "index")
	git := r.git.with("GIT_INDEX_FILE=" + index).configured(plainIndex)
	if err := git.run(ctx, "read-tree", string(tree)); err != nil {
		return err
	}
	return use(git, index)
}

// plainIndex keeps an index whole and in one file, whatever the user's config says.
var plainIndex = []setting{
	{"core.splitIndex", "false"}, {"core.sparseCheckout", "false"}, {"index.sparse", "false"},
	{"core.untrackedCache", "false"}, {"core.ignoreStat", "false"},
}

// Amend returns a scratch commit with the same parent as commit, and these entries in place of its own.
// An entry with no Hash deletes its path.
func (r *Repo) Amend(ctx context.Context, commit Hash, edits []Entry) (Hash, error) {
	parent, err := r.Resolve(ctx, string(commit)+"^")
	if err != nil {
		return "", err
	}
	var tree Hash
	err = r.withIndex(ctx, commit, func(git runner, _ string) error {
		if err := git.setEntries(ctx, edits, len(commit)); err != nil {
			return err
		}
		tree, err = asHash(git.output(ctx, "write-tree"))
		return err
	})
	if err != nil {
		return "", err
	}
	return r.NewCommit(ctx, tree, "Candidate", parent)
}

func (r runner) setEntries(ctx context.Context, entries []Entry, hashLength int) error {
	var lines []string
	for _, e := range entries {
		if e.Hash == "" {
			e.Mode, e.Hash = "0", Hash(strings.Repeat("0", hashLength))
		}
		lines = append(lines, fmt.Sprintf("%s %s\t%s", e.Mode, e.Hash, e.Path))
	}
	_, err := r.feed(ctx, joinFields(lines), "update-index", "-z", "--index-info")
	return err
}

// ConflictError means that a change does not apply to another base.
type ConflictError struct{ Files []string }

func (e *ConflictError) Error() string {
	return "the change conflicts with newer commits in " + strings.Join(e.Files, ", ")
}

// Replay returns the tree that results from making commit's change on top of onto, with no checkout.
func (r *Repo) Replay(ctx context.Context, commit, onto Hash) (Hash, error) {
	base, err := r.Resolve(ctx, string(commit)+"^")
	if err != nil {
		return "", err
	}
	if base == onto {
		return r.TreeOf(ctx, commit)
	}
	// A stand-in for onto whose parent is base fixes the merge base. Without it, commits that
	// the user has since amended or dropped would come back.
	standIn, err := r.NewCommit(ctx, onto+"^{tree}", "Stand-in", base)
	if err != nil {
		return "", err
	}
	return r.mergeTrees(ctx, standIn, commit)
}

func (r *Repo) mergeTrees(ctx context.Context, ours, theirs Hash) (Hash, error) {
	out, err := r.git.output(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", string(ours), string(theirs))
	merged := fields(out)
	if saidNo(err) && len(merged) > 0 {
		return "", &ConflictError{Files: merged[1:]}
	}
	if err != nil {
		return "", err
	}
	return Hash(merged[0]), nil
}

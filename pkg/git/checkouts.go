package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// checkoutOf returns the user's worktree that has a branch checked out, or "" when none has.
// It returns a *BusyError while a rebase, merge or the like is under way on that branch.
func (r *Repo) checkoutOf(ctx context.Context, branch string) (string, error) {
	out, err := r.git.output(ctx, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return "", err
	}
	var found string
	for record := range strings.SplitSeq(strings.TrimSuffix(out, "\x00\x00"), "\x00\x00") {
		lines := fields(record)
		dir := filepath.Clean(strings.TrimPrefix(lines[0], "worktree "))
		// Git lists a submodule's checkout, or one with a separate git folder, by its git folder.
		if dir == r.commonDir && !slices.Contains(lines, "bare") {
			dir = r.Dir
		}
		gitDir := gitDirOf(dir)
		if operation := borrowing(gitDir, branch); operation != "" {
			return "", &BusyError{Dir: dir, Cause: "your " + operation + " of " + branch + " is not finished"}
		}
		if !slices.Contains(lines, "branch refs/heads/"+branch) {
			continue
		}
		if gitDir == "" {
			return "", &BusyError{Dir: dir, Cause: branch + " is checked out, but the folder is not there; restore it, or run `git worktree prune`"}
		}
		if operation := unfinished(gitDir); operation != "" {
			return "", &BusyError{Dir: dir, Cause: "your " + operation + " is not finished"}
		}
		if found != "" {
			return "", &BusyError{Dir: dir, Cause: branch + " is checked out a second time; switch one worktree to another branch"}
		}
		found = dir
	}
	return found, nil
}

func gitDirOf(checkout string) string {
	dotGit := filepath.Join(checkout, ".git")
	if info, err := os.Stat(dotGit); err != nil {
		return ""
	} else if info.IsDir() {
		return dotGit
	}
	pointer, _ := os.ReadFile(dotGit)
	dir := strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:"))
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(checkout, dir)
}

type marker struct{ file, operation string }

// borrowing names the operation that has detached a worktree from a branch, and will come back to it.
func borrowing(gitDir, branch string) string {
	if gitDir == "" {
		return ""
	}
	for _, m := range []marker{
		{"rebase-merge/head-name", "rebase"}, {"rebase-apply/head-name", "rebase"}, {"rebase-merge/update-refs", "rebase"}, {"BISECT_START", "bisect"},
	} {
		data, _ := os.ReadFile(filepath.Join(gitDir, m.file))
		if names := strings.Fields(string(data)); slices.Contains(names, "refs/heads/"+branch) || slices.Contains(names, branch) {
			return m.operation
		}
	}
	return ""
}

// unfinished names the operation that has stopped halfway in a worktree.
func unfinished(gitDir string) string {
	for _, m := range []marker{
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
		{"sequencer", "cherry-pick or revert"}, {"rebase-apply", "git am"},
	} {
		if _, err := os.Stat(filepath.Join(gitDir, m.file)); err == nil {
			return m.operation
		}
	}
	return ""
}

// Uncommitted returns a scratch commit, on top of head, of everything in the checkout that git does not ignore.
// The user's index is not touched.
func (r *Repo) Uncommitted(ctx context.Context, head Hash) (Hash, error) {
	var tree Hash
	err := r.withIndex(ctx, head, func(git runner, index string) error {
		// The user's index knows which files are unchanged, staged by force or outside a sparse checkout.
		if err := copyIndex(filepath.Join(gitDirOf(r.Dir), "index"), index); err != nil {
			return err
		}
		status, err := git.status(ctx, nil, "--exclude-standard")
		if err == nil {
			tree, err = git.stage(ctx, slices.Concat(status.Modified, status.Untracked), head)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return r.NewCommit(ctx, tree, "Uncommitted work", head)
}

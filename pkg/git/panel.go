package git

import (
	"context"

	"pawl/pkg/plain"
)

// CommitInPlace commits, in the user's name, changes that the checkout's files already hold. It writes to no file,
// and whatever else is staged stays staged. It returns ErrMoved if the branch is no longer at parent.
func (r *Repo) CommitInPlace(ctx context.Context, branch string, parent, tree Hash, message string) (Hash, error) {
	if dir, err := r.checkoutOf(ctx, branch); err != nil {
		return "", err
	} else if dir == "" {
		return "", ErrMoved
	}
	// Left by a conflicted `git stash pop`, for one. The files would go in with their conflict markers.
	if unmerged, err := r.git.output(ctx, "ls-files", "--unmerged"); err != nil {
		return "", err
	} else if unmerged != "" {
		return "", &BusyError{Dir: r.Dir, Cause: "you have conflicts to resolve"}
	}
	commit, err := r.UserCommit(ctx, tree, parent, message)
	if err != nil {
		return "", err
	}
	changes, err := r.Changes(ctx, parent, commit)
	if err != nil {
		return "", err
	}
	staged := make([]Entry, len(changes))
	for i, change := range changes {
		staged[i] = Entry{Path: change.Path, Mode: change.NewMode, Hash: change.New}
	}
	// The index goes first: if the branch then fails to move, the work is merely staged.
	ctx = context.WithoutCancel(ctx)
	if err := r.git.setEntries(ctx, staged, len(commit)); err != nil {
		return "", err
	}
	if err := r.git.run(ctx, "update-ref", "-m", "commit: "+plain.FirstLine(message), "refs/heads/"+branch, string(commit), string(parent)); err != nil {
		return "", err
	}
	_ = r.git.run(ctx, "update-index", "-q", "--refresh") // only saves the next git some reading
	return commit, nil
}

// UncommittedPaths lists the files of the checkout that differ from HEAD or are untracked. It leaves the index alone.
func (r *Repo) UncommittedPaths(ctx context.Context) ([]string, error) {
	out, err := r.git.output(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	paths := []string{}
	for _, entry := range fields(out) {
		paths = append(paths, entry[len("XY "):])
	}
	return paths, err
}

package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// Undo adds the task that reverts a committed one, or returns the one that is already on its way. Await lands it.
// It needs only verify_cmd: no agent, no budget, and neither the kill switch nor the ceiling stops it.
func (a *App) Undo(ctx context.Context, id task.ID) (task.Task, error) {
	t, err := a.Ledger.Task(ctx, id)
	switch {
	case err != nil:
		return t, err
	case t.State != task.Committed:
		return t, fmt.Errorf("%s is %s, so it has no commit to undo", id, t.State)
	case t.Undone:
		return t, fmt.Errorf("%s has been undone already", id)
	}
	open, err := a.Ledger.Tasks(ctx, ledger.Filter{States: []task.State{task.Held, task.Running}, Whole: true})
	if err != nil {
		return t, err
	}
	if i := slices.IndexFunc(open, func(other task.Task) bool { return other.Work.Request.Undoes == id }); i >= 0 && open[i].State == task.Held {
		return a.Retry(ctx, open[i].ID)
	} else if i >= 0 {
		return open[i], nil
	}
	return a.addRevert(ctx, t)
}

func (a *App) addRevert(ctx context.Context, t task.Task) (task.Task, error) {
	repo, err := a.openRepo(ctx, t.Repo)
	if err != nil {
		return t, err
	}
	defer repo.Close()
	commit := git.Hash(t.Commit)
	before, err := repo.TreeOf(ctx, commit+"^")
	if errors.Is(err, git.ErrMissing) {
		return t, fmt.Errorf("commit %s is no longer in %s; revert the change by hand", commit.Short(), repo.Dir)
	} else if err != nil {
		return t, err
	}
	// The old tree on top of the commit is its reverse, which the merge queue replays on the tip like any change.
	revert, err := repo.NewCommit(ctx, before, "Candidate", commit)
	if err != nil {
		return t, err
	}
	added, err := a.Ledger.AddDirect(ctx, task.Task{
		Repo: t.Repo, State: task.Held, Detail: "waits to land",
		Title: `Revert "` + t.Title + `" (` + t.ID.String() + ")", Kind: task.Chore, Instruction: "This reverts commit " + t.Commit + ".",
		Work: task.Work{Request: task.Request{Undoes: t.ID}, Step: task.StepLand, Candidate: &task.Candidate{Base: t.Commit, Commit: string(revert)}},
	})
	if err != nil {
		return added, err
	}
	return added, repo.Keep(ctx, added.ID.String(), revert)
}

// openRepo opens a repo of the allowlist, with no workspaces.
func (a *App) openRepo(ctx context.Context, name string) (*git.Repo, error) {
	entry, err := a.RepoNamed(name)
	if err != nil {
		return nil, err
	}
	return git.Open(ctx, entry.Path)
}

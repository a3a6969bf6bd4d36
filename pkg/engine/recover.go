package engine

import (
	"context"
	"errors"

	"pawl/pkg/git"
	"pawl/pkg/land"
	"pawl/pkg/ledger"
	"pawl/pkg/project"
	"pawl/pkg/task"
)

// Recover settles the tasks that a killed run left running. The caller holds the run lock.
func (e *Engine) Recover(ctx context.Context) error {
	running, err := e.Ledger.Tasks(ctx, ledger.Filter{States: []task.State{task.Running}, Whole: true})
	for _, t := range running {
		var landed git.Hash
		if c := t.Work.Candidate; c != nil && c.Landing != "" {
			// A repo that cannot be opened now is looked at again before the task lands.
			if p, err := e.Projects.Get(ctx, t.Repo); err == nil {
				landed, _ = findLanded(ctx, p, t)
			}
		}
		_, updateErr := e.Ledger.Update(ctx, t.ID, func(edit *ledger.Edit) error {
			if landed != "" {
				markCommitted(edit, landed)
			} else {
				setAside(edit, "", "the run that had it was cut off")
			}
			return nil
		})
		err = errors.Join(err, updateErr)
	}
	return err
}

// findLanded returns the commit by which a task is already on the branch, if there is one.
func findLanded(ctx context.Context, p *project.Project, t task.Task) (git.Hash, error) {
	c := t.Work.Candidate
	if c.Landing == "" {
		return "", nil
	}
	tip, err := p.Tip(ctx)
	if err != nil {
		return "", err
	}
	return land.Find(ctx, p.Repo, git.Hash(c.Base), tip, t)
}

func markCommitted(edit *ledger.Edit, commit git.Hash) {
	edit.Commit = string(commit)
	edit.Move(task.Committed, "", "as "+commit.Short())
}

// setAside ends a flight through no fault of the task, keeping whatever is finished.
func setAside(edit *ledger.Edit, reason task.Reason, detail string) {
	switch {
	case edit.Cancelling:
		edit.Move(task.Cancelled, "", "")
	case edit.Work.Step == task.StepImplement:
		edit.Move(task.Ready, reason, detail)
	default:
		edit.Move(task.Held, reason, detail)
	}
}

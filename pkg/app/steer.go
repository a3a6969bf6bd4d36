package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// Retry gives a task a fresh start, with all its attempts and a new allowance of calls.
// A held task keeps its finished candidate, unless that is waiting for approval.
func (a *App) Retry(ctx context.Context, id task.ID) (task.Task, error) {
	t, err := a.restart(ctx, id)
	if err == nil && t.State == task.Blocked {
		err = fmt.Errorf("%s is still %s; retry that task first", id, t.Detail)
	}
	return t, err
}

// restart has a stand-in's milestone planned, since the stand-in itself is no work.
func (a *App) restart(ctx context.Context, id task.ID) (task.Task, error) {
	t, err := a.Ledger.Task(ctx, id)
	switch {
	case err != nil:
		return t, err
	case !t.Work.StandIn:
		return a.Ledger.UpdateTied(ctx, id, retry)
	case t.State != task.Cancelled:
		return t, fmt.Errorf("%s only stood for milestone %s, which has been taken up again", id, t.Milestone)
	}
	if err := a.Replan(ctx, t.Milestone); err != nil {
		return t, err
	}
	return a.Ledger.Task(ctx, id)
}

func retry(edit *ledger.Edit, ties ledger.Ties) error {
	work := &edit.Work
	switch {
	case edit.State == task.Running, edit.State == task.Committed, edit.State == task.Answered:
		return fmt.Errorf("%s is %s, so there is nothing to retry", edit.ID, edit.State)
	case ties.Successor != 0:
		return takenOver(edit.ID, ties.Successor)
	case work.Request.Undoes != 0 && edit.State != task.Held:
		return fmt.Errorf("%s is a revert; to try it again, run `pawl undo %s`", edit.ID, work.Request.Undoes)
	case work.Request.Unapproved():
		return fmt.Errorf("%s asks for something risky, and was not approved; ask for it again with `pawl do`", edit.ID)
	}
	edit.RenewAllowance()
	edit.Note("retried by a person")
	if edit.State == task.Held && !edit.AwaitsApproval(time.Now()) {
		edit.Move(task.Held, "", "goes on with the next run")
		return nil
	}
	edit.Attempts, edit.Unbound = 0, edit.Unbound || edit.State == task.Blocked
	work.Step, work.Carried, work.Redone, work.RedTip = task.StepImplement, "", 0, ""
	work.Briefed = work.Brief != ""
	edit.Move(task.Ready, "", "")
	return nil
}

// RetryAll retries the parked tasks of a milestone, or with none those of every milestone and repo.
// In a milestone it also retries the cancelled ones, and lets go of what waits on cancelled work elsewhere.
func (a *App) RetryAll(ctx context.Context, milestone task.MilestoneID) ([]task.Task, error) {
	rounds := [][]task.State{{task.Parked}}
	if milestone != 0 {
		if _, err := a.Ledger.Milestone(ctx, milestone); err != nil {
			return nil, err
		}
		rounds = [][]task.State{{task.Parked, task.Cancelled}, {task.Blocked}}
	}
	retried := []task.Task{}
	for _, states := range rounds {
		tasks, err := a.Ledger.Tasks(ctx, ledger.Filter{Milestone: milestone, States: states, Whole: true})
		if err != nil {
			return retried, err
		}
		for _, t := range tasks {
			if t.Work.Request.Undoes != 0 || t.Work.Request.Unapproved() {
				continue
			}
			if t, err = a.restart(ctx, t.ID); errors.Is(err, errTakenOver) && milestone == 0 {
				continue
			} else if err != nil {
				return retried, err
			}
			retried = append(retried, t)
		}
	}
	return retried, nil
}

// Replan drops what is left of a milestone, so that the next plan gives it new tasks.
func (a *App) Replan(ctx context.Context, id task.MilestoneID) error {
	if _, err := a.Ledger.Milestone(ctx, id); err != nil {
		return err
	}
	if successor, err := a.Ledger.MilestoneSuccessor(ctx, id); err != nil {
		return err
	} else if successor != 0 {
		return takenOver(id, successor)
	}
	return a.Ledger.Reopen(ctx, id)
}

// Cancel gives a task up. For a running one it returns only once its processes are gone; by then it may have landed.
func (a *App) Cancel(ctx context.Context, id task.ID) (task.Task, error) {
	t, err := a.Ledger.UpdateTied(ctx, id, func(edit *ledger.Edit, ties ledger.Ties) error {
		switch {
		case edit.State == task.Running:
			edit.Cancelling = true
		case !edit.State.CanBecome(task.Cancelled):
			return fmt.Errorf("%s is already %s", id, edit.State)
		case inOpenPull(edit, ties):
			return tooLate(id, ties)
		default:
			edit.Move(task.Cancelled, "", leftBehind(ties))
		}
		return nil
	})
	for err == nil && t.State == task.Running {
		if err = errors.Join(a.recoverIfIdle(ctx), pause(ctx)); err == nil {
			t, err = a.Ledger.Task(ctx, id)
		}
	}
	if err == nil && t.State == task.Committed {
		err = fmt.Errorf("%s landed before it could be cancelled; `pawl undo %s` reverts it", id, id)
	}
	return t, err
}

// CancelAll cancels all that is left of a milestone.
func (a *App) CancelAll(ctx context.Context, id task.MilestoneID) ([]task.Task, error) {
	milestone, err := a.Ledger.Milestone(ctx, id)
	if err != nil {
		return nil, err
	}
	if !milestone.Decomposed {
		// One task stands for its work, so that later milestones are blocked as by any other that is cancelled.
		standIn := &ledger.NewTask{Title: milestone.Title, Kind: task.Feature, Instruction: milestone.Detail, StandIn: true}
		if err := a.Ledger.Fill(ctx, milestone, []*ledger.NewTask{standIn}); err != nil {
			return nil, err
		} else if standIn.ID != 0 { // else a plan has just filled it
			return a.Ledger.Tasks(ctx, ledger.Filter{Milestone: id, States: []task.State{task.Cancelled}})
		}
	}
	open := []task.State{task.Pending, task.Ready, task.Blocked, task.Running, task.Held, task.Handoff, task.Parked}
	tasks, err := a.Ledger.Tasks(ctx, ledger.Filter{Milestone: id, States: open, Newest: true})
	for i := 0; i < len(tasks) && err == nil; i++ {
		tasks[i], err = a.Cancel(ctx, tasks[i].ID)
	}
	return tasks, err
}

// pause is the wait between two looks at what another process is doing.
func pause(ctx context.Context) error {
	select {
	case <-time.After(50 * time.Millisecond):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

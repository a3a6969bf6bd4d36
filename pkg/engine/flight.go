package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"pawl/pkg/crew"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// userPause is how long a run waits before it looks again at work that the user's own is in the way of.
const userPause = time.Minute

// flight is one stretch of work on one task. Its goroutine alone touches it, but for cancel, repo and files.
type flight struct {
	*run
	repo   *repo
	files  []string
	cancel context.CancelCauseFunc

	task task.Task
	open *openRepo
	// inLane is true until the candidate is snapshotted, and beforeReview until it reaches a reviewer.
	inLane, beforeReview bool
	// started is when the flight began, and stepStarted when its current step did.
	started, stepStarted time.Time
	// rest is set when the task should not be tried again at once.
	rest *rest
}

func newFlight(r *run, t task.Task) *flight {
	f := &flight{run: r, repo: r.repo(t.Repo), files: t.Files, task: t, inLane: t.Work.Step == task.StepImplement, started: time.Now()}
	if step := t.Work.Step; step == task.StepImplement || step == task.StepCheck || step == task.StepReview {
		f.beforeReview = true
		f.repo.reviews.expect()
	}
	return f
}

// fly takes the task through its steps until it is no longer running. It returns only the ledger's errors.
func (f *flight) fly(ctx context.Context) (err error) {
	defer f.leaveLane()
	defer f.passReview()
	f.open, err = f.repo.opened(ctx)
	for err == nil && f.task.State == task.Running {
		if err = context.Cause(ctx); err == nil && f.task.Cancelling {
			err = errCancelled
		} else if err == nil && f.Outdated() {
			err = crew.ErrOutdated
		}
		if f.stepStarted = time.Now(); err == nil {
			err = f.step(ctx)
		}
	}
	if err != nil {
		return f.interrupted(ctx, err)
	}
	return nil
}

func (f *flight) step(ctx context.Context) error {
	if f.task.Work.Step == task.StepImplement {
		defer f.leaveLane()
		if f.task.Work.Request.Mode.ReadOnly() {
			return f.answer(ctx)
		}
		return f.implement(ctx)
	}
	if _, err := f.open.Repo.TreeOf(ctx, f.candidate()); errors.Is(err, git.ErrMissing) {
		return f.redo(ctx, task.Environment, "the candidate is gone from the repo, which may have been cloned again")
	}
	switch f.task.Work.Step {
	case task.StepCheck:
		return f.checkCandidate(ctx)
	case task.StepReview:
		return f.review(ctx)
	case task.StepConsent:
		return f.consent(ctx)
	default:
		return f.land(ctx)
	}
}

func (f *flight) candidate() git.Hash { return git.Hash(f.task.Work.Candidate.Commit) }
func (f *flight) base() git.Hash      { return git.Hash(f.task.Work.Candidate.Base) }

func (f *flight) leaveLane() {
	if f.inLane {
		f.inLane = false
		f.news <- func() { f.lanes-- }
	}
}

func (f *flight) passReview() {
	if f.beforeReview {
		f.beforeReview = false
		f.repo.reviews.forgo()
	}
}

// save writes the outcome of a step. A person's cancellation outranks every outcome but a commit.
func (f *flight) save(ctx context.Context, change func(*ledger.Edit)) error {
	saved, err := f.Ledger.Update(ctx, f.task.ID, func(edit *ledger.Edit) error {
		if change(edit); edit.Cancelling && edit.State != task.Running && edit.State != task.Committed {
			edit.Move(task.Cancelled, "", "")
		}
		return nil
	})
	if err == nil {
		f.task = saved
	}
	return err
}

// logStep puts the step that has just ended, and its time, on the timeline.
func (f *flight) logStep(edit *ledger.Edit, step, text string) {
	edit.Log(task.Event{Kind: task.EventStep, Step: step, Text: text, Millis: time.Since(f.stepStarted).Milliseconds()})
}

// interrupted sets the task aside for something that was not its fault, and so spends no attempt.
func (f *flight) interrupted(ctx context.Context, cause error) error {
	reason := task.Environment
	f.rest = &rest{}
	unavailable, isUnavailable := errors.AsType[*crew.UnavailableError](cause)
	over, isOver := errors.AsType[*ledger.BudgetError](cause)
	switch {
	case ctx.Err() != nil || errors.Is(cause, errCancelled) || errors.Is(cause, crew.ErrOutdated):
		reason, cause = "", cmp.Or(context.Cause(ctx), cause)
	case isUnavailable:
		reason, f.rest = unavailable.Reason, &rest{until: unavailable.Until, awaited: true}
		if f.task.Work.Step == task.StepReview {
			reason = task.ReviewUnavailable
		}
	case isOver:
		if reason = task.Budget; over.SetAside {
			f.rest.until = time.Now().Add(time.Second)
		}
	case is[ceilingError](cause):
		reason, f.rest.until = task.Budget, time.Now().Add(userPause)
	case is[*git.BusyError](cause):
		reason, f.rest.until = task.UserEdit, time.Now().Add(userPause)
	case is[redBaseError](cause):
		reason, f.rest.until = task.BaseRed, time.Now().Add(userPause)
	}
	detail := cause.Error()
	if f.task.Work.Step == task.StepLand && reason != "" {
		detail += "\nThe finished work is kept at " + git.KeptRef(f.task.ID.String()) + "."
	}
	return f.save(ctx, func(edit *ledger.Edit) { setAside(edit, reason, detail) })
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

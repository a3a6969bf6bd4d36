package engine

import (
	"context"
	"errors"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/crew"
	"pawl/pkg/git"
	"pawl/pkg/land"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// redBaseError means that the tests fail on the tip with or without the candidate.
type redBaseError string

func (e redBaseError) Error() string { return string(e) }

// consent holds the candidate for a person, unless one has approved it.
func (f *flight) consent(ctx context.Context) error {
	reason, detail := f.needsPerson()
	return f.save(ctx, func(edit *ledger.Edit) {
		if edit.Work.Step = task.StepLand; reason != "" {
			edit.Work.Step, edit.Work.Candidate.Decision = task.StepConsent, nil
			edit.Move(task.Held, reason, detail)
		}
	})
}

// needsPerson says why the candidate cannot land without an approval, if it cannot.
func (f *flight) needsPerson() (task.Reason, string) {
	c, now := f.task.Work.Candidate, time.Now()
	open := c.Open(now)
	for _, finding := range open {
		if finding.Code == task.VerifyTampered {
			return finding.Code, finding.String()
		}
	}
	switch {
	case c.Decision != nil && !c.Approved(now):
		return task.Approval, "the approval expired before the change could land"
	case len(open) > 0:
		return task.Approval, "the gate found more after the approval: " + open[0].String()
	case f.task.Work.Oneshot && c.Decision == nil:
		return task.Approval, "it passed the gate, and as a oneshot it had no review"
	case f.repo.Land == config.LandApprove && c.Decision == nil && f.task.Work.Request.Undoes == 0:
		return task.Approval, "it passed the gate, and this repo has `land: approve`"
	case f.repo.Land == config.LandPR && !f.repo.UnattendedPR && c.Decision == nil && f.task.Work.Request.Undoes == 0:
		return task.Approval, "it passed the gate, and goes to a draft pull request once you approve it"
	}
	return "", ""
}

func (f *flight) land(ctx context.Context) error {
	c := f.task.Work.Candidate
	to, err := f.open.destination(ctx, f.task)
	if err != nil {
		return err
	}
	if landed, err := to.Landed(ctx, f.task); err != nil {
		return err
	} else if landed != "" {
		return f.save(ctx, func(edit *ledger.Edit) { markCommitted(edit, landed) })
	}
	if f.evidenceIsStale() {
		return f.checkAgain(ctx)
	}
	if reason, _ := f.needsPerson(); reason != "" {
		return f.consent(ctx)
	}
	if makesCommit(f.task) {
		if err := f.admitLanding(ctx, f.task.ID); err != nil {
			return err
		}
	}
	commit, err := to.Land(ctx, f.task, land.Change{
		Commit: f.candidate(), Message: land.Message(f.task, f.repo.VerifyCmd), Adopt: c.ByPerson,
		Intend: func(commit git.Hash) error { return f.intend(ctx, commit) },
	})
	where := to.String()
	err = f.endLanding(f.task.ID, func() error {
		if err != nil {
			return err
		}
		return f.save(ctx, func(edit *ledger.Edit) {
			f.logStep(edit, "land", "on "+where)
			if note, evidence := f.repo.flaky.Swap(nil), edit.Work.Candidate.Evidence; note != nil && evidence != nil {
				evidence.Notes = append(evidence.Notes, *note)
			}
			markCommitted(edit, commit)
		})
	})
	if err != nil {
		return f.notLanded(ctx, to, err)
	}
	return nil
}

// intend writes the landing down before it happens. It is the last moment at which a cancellation, or a change of the configuration, counts.
func (f *flight) intend(ctx context.Context, commit git.Hash) error {
	if f.Outdated() {
		return crew.ErrOutdated
	}
	err := f.save(ctx, func(edit *ledger.Edit) { edit.Work.Candidate.Landing = string(commit) })
	if err == nil && f.task.Cancelling {
		return errCancelled
	}
	return err
}

func (f *flight) notLanded(ctx context.Context, to destination, cause error) error {
	if landed := f.landedAfterAll(ctx, to, cause); landed != "" {
		return f.save(ctx, func(edit *ledger.Edit) { markCommitted(edit, landed) })
	}
	switch {
	case errors.Is(cause, land.ErrNothingLeft):
		return f.save(ctx, func(edit *ledger.Edit) { edit.Move(task.Dropped, task.AlreadyDone, cause.Error()) })
	case is[*land.ClosedError](cause) && f.task.Work.Request.Undoes != 0:
		return f.save(ctx, func(edit *ledger.Edit) {
			edit.Move(task.Dropped, task.AlreadyDone, "its pull request was closed without being merged, so there is nothing to undo")
		})
	case is[*git.ConflictError](cause):
		return f.redo(ctx, task.Conflict, cause.Error())
	case !is[*land.RedError](cause):
		return cause
	}
	h, err := f.checkStart(ctx)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return err
	case h.reason == task.BaseRed:
		return redBaseError(h.detail)
	case h.reason != "" && !h.blind:
		return errors.New(h.detail)
	}
	if err := f.repo.environmentHolds(ctx, f.open, h.tip, false); err != nil {
		return err
	}
	return f.redo(ctx, task.VerifyFail, "The change does not work together with newer commits: "+cause.Error())
}

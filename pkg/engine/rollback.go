package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// mostRedone bounds how often newer commits may send a task back for free.
const mostRedone = 3

// failure is an attempt that failed through the task's own fault.
type failure struct {
	reason task.Reason
	detail string
	// carried is the work that the next attempt starts from.
	carried git.Hash
	// final parks the task whatever attempts it has left.
	final bool
	// redTip is set when the attempt was made on a red base.
	redTip git.Hash
	// before records the step that failed, in the same transaction.
	before func(*ledger.Edit)
}

func (flaw failure) because(reason task.Reason, detail string) failure {
	flaw.reason, flaw.detail = reason, detail
	return flaw
}

// fail ends an attempt. The task goes back to the implementer with what failed, or parks.
func (f *flight) fail(ctx context.Context, flaw failure) error {
	return f.save(ctx, func(edit *ledger.Edit) {
		if flaw.before != nil {
			flaw.before(edit)
		}
		edit.Log(task.Event{Kind: task.EventFailed, Reason: flaw.reason, Text: flaw.detail})
		work := &edit.Work
		byPerson := work.Step != task.StepImplement && work.Candidate.ByPerson
		work.Step, work.Feedback, work.Carried = task.StepImplement, flaw.detail, string(flaw.carried)
		if work.Oneshot && work.Request.Strategy == task.Auto && edit.Attempts < f.Config.System.MaxAttempts {
			work.Oneshot, flaw.final = false, false
			edit.Note("auto upgraded to workflow, on the same budget: the oneshot failed with " + string(flaw.reason))
		}
		switch {
		case byPerson:
			edit.Move(task.Handoff, flaw.reason, flaw.detail)
		case flaw.final || work.Request.Undoes != 0:
			park(edit, flaw.reason, flaw.detail)
		case flaw.redTip != "" && !edit.Direct:
			// The tests may be failing for a cause that this bugfix was never about.
			edit.Attempts--
			work.RedTip, work.Carried = string(flaw.redTip), ""
			edit.Move(task.Ready, task.BaseRed, "the tests fail on the base, and this bugfix's one try did not land: "+flaw.detail)
		case edit.Attempts >= f.Config.System.MaxAttempts:
			park(edit, flaw.reason, flaw.detail)
		default:
			edit.Move(task.Ready, flaw.reason, flaw.detail)
		}
	})
}

// park gives a task up until a person looks. Its last candidate stays on its ref, and a retry starts from the base.
func park(edit *ledger.Edit, reason task.Reason, detail string) {
	edit.Work.Carried = ""
	edit.Move(task.Parked, reason, detail)
}

// flawOfCandidate starts a failure that keeps all of the candidate's work.
func (f *flight) flawOfCandidate(before func(*ledger.Edit)) failure {
	flaw := failure{carried: f.candidate(), before: before}
	if f.task.Work.Candidate.BaseRed {
		flaw.redTip = f.base()
	}
	return flaw
}

// rollBack fails the attempt on the gate's findings: the offending files are restored, and the rest is carried over.
func (f *flight) rollBack(ctx context.Context, findings []task.Finding, notes []string, before func(*ledger.Edit)) error {
	var told, offending []string
	for _, finding := range findings {
		told, offending = append(told, finding.String()), append(offending, finding.Restore...)
	}
	flaw := f.flawOfCandidate(before)
	if len(offending) > 0 && !f.task.Work.Candidate.ByPerson {
		restored, err := f.restore(ctx, &flaw, offending)
		if err != nil {
			return err
		}
		told = append(told, "These files were put back as they were: "+strings.Join(restored, ", "))
	}
	return f.fail(ctx, flaw.because(findings[0].Code, strings.Join(append(told, notes...), "\n\n")))
}

// mostNamed keeps a list of files from swamping a prompt.
const mostNamed = 40

func (f *flight) restore(ctx context.Context, flaw *failure, paths []string) (restored []string, err error) {
	changes, err := f.open.Repo.Changes(ctx, f.base(), f.candidate())
	if err != nil {
		return nil, err
	}
	slices.Sort(paths)
	var edits []git.Entry
	for _, change := range changes {
		if _, offends := slices.BinarySearch(paths, change.Path); offends {
			edits, restored = append(edits, change.Reverted()), append(restored, change.Path)
		}
	}
	if extra := len(restored) - mostNamed; extra > 0 {
		restored = append(restored[:mostNamed], fmt.Sprintf("and %d more", extra))
	}
	if len(edits) > 0 {
		flaw.carried, err = f.open.Repo.Amend(ctx, f.candidate(), edits)
	}
	return restored, err
}

// redo sends a candidate back because of what others did, so its attempt is given back.
func (f *flight) redo(ctx context.Context, reason task.Reason, detail string) error {
	return f.save(ctx, func(edit *ledger.Edit) {
		work := &edit.Work
		work.Step, work.Feedback, work.Carried = task.StepImplement, detail, work.Candidate.Commit
		// Nothing that was decided about this diff holds for the next.
		work.Candidate.Decision = nil
		switch work.Redone++; {
		case work.Candidate.ByPerson:
			edit.Move(task.Handoff, reason, detail)
		case work.Request.Undoes != 0:
			park(edit, reason, fmt.Sprintf("%s\nUndo the later commits first, or revert it by hand with `git revert %.12s`.", detail, work.Candidate.Base))
		case work.Redone > mostRedone:
			park(edit, reason, detail)
		default:
			edit.Attempts = max(edit.Attempts-1, 0)
			edit.Move(task.Ready, reason, detail)
		}
	})
}

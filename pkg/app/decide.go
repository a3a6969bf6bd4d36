package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// ErrStale means that a decision was about something that has since changed.
var ErrStale = errors.New("the task has changed since it was shown; look at it again")

// Choice is a person's answer about a task.
type Choice struct {
	Approve bool
	// Offer is the task's Offer as it was shown. If empty, the choice is about whatever is on offer now.
	Offer string
	// Why is told to the next attempt after a rejection. To a waiting agent, it is the reason for a denial or the answer to its question.
	Why string
}

// Decided is the decision in force. With Repeat, it was made earlier and this choice changed nothing.
type Decided struct {
	Task     task.Task `json:"task"`
	Approved bool      `json:"approved"`
	Repeat   bool      `json:"repeat"`
	// Call is the tool call or question that it was about, if any.
	Call *task.PendingCall `json:"call,omitempty"`
}

// Decide approves or rejects a task's candidate, a risky request, or its agent's tool call. The first answer about an offer stands.
// An approved candidate lands with the next run, with no further agent call.
func (a *App) Decide(ctx context.Context, id task.ID, choice Choice) (decided Decided, err error) {
	now := a.Ledger.Now()
	decided.Task, err = a.Ledger.UpdateTied(ctx, id, func(edit *ledger.Edit, ties ledger.Ties) error {
		offer := edit.Offer()
		if choice.Offer != "" && choice.Offer != offer {
			return ErrStale
		}
		if edit.Work.Pending != nil {
			return a.decideCall(edit, choice, now, &decided)
		}
		if !choice.Approve && inOpenPull(edit, ties) {
			return tooLate(id, ties)
		}
		if earlier := standingDecision(edit.Task, now); earlier != nil && earlier.Offer == offer {
			decided.Approved, decided.Repeat = earlier.Approved, true
			return nil
		}
		decided.Approved = choice.Approve
		decision := &task.Decision{Approved: choice.Approve, Offer: offer, At: now, Expires: now.Add(a.Config.System.ApprovalTTL)}
		if edit.State == task.Held && edit.Work.Request.Unapproved() {
			return decideRequest(edit, decision)
		}
		return decideCandidate(edit, decision, a.Redact(choice.Why))
	})
	if err == nil {
		err = a.Ledger.Flush()
	}
	return decided, err
}

// standingDecision leaves out an approval that ran out before it was used.
func standingDecision(t *task.Task, now time.Time) *task.Decision {
	c := t.Work.Candidate
	if c == nil {
		return t.Work.Request.Decision
	}
	if d := c.Decision; d != nil && (!d.Approved || t.State == task.Committed || c.Approved(now) && t.Work.Step != task.StepImplement) {
		return d
	}
	return nil
}

func decideRequest(edit *ledger.Edit, decision *task.Decision) error {
	if edit.Work.Request.Decision = decision; decision.Approved {
		edit.Note("a person let it start")
		edit.Move(task.Ready, "", "")
	} else {
		edit.Move(task.Cancelled, task.Approval, "rejected by a person")
	}
	return nil
}

func decideCandidate(edit *ledger.Edit, decision *task.Decision, why string) error {
	work, c := &edit.Work, edit.Work.Candidate
	switch {
	case edit.State != task.Held && (edit.State != task.Parked || !decision.Approved):
		return fmt.Errorf("%s is %s, and is not waiting for a decision", edit.ID, edit.State)
	case c == nil || c.Evidence == nil && decision.Approved:
		return fmt.Errorf("%s has no checked candidate to decide on; see `pawl show %s`", edit.ID, edit.ID)
	case !decision.Approved:
		c.Decision = decision
		work.Step, work.Carried, work.Feedback = task.StepImplement, "", strings.TrimSuffix("The owner rejected it: "+why, ": ")
		edit.Move(task.Parked, task.ReviewRejected, work.Feedback)
		return nil
	case !c.Approvable():
		return fmt.Errorf("%s cannot be approved, since nobody can pass its %s; `pawl retry %s` tries again", edit.ID, finalFinding(c), edit.ID)
	}
	for _, finding := range c.Evidence.Findings {
		if !slices.Contains(decision.Seen, finding.Code) {
			decision.Seen = append(decision.Seen, finding.Code)
		}
	}
	// The gate stops at a hard finding, so for a parked candidate it may have more to do.
	if c.Decision = decision; edit.State == task.Parked {
		work.Step = task.StepCheck
	}
	edit.Note("approved by a person")
	edit.Move(task.Held, "", "approved; it lands with the next run")
	return nil
}

func finalFinding(c *task.Candidate) task.Reason {
	return c.Evidence.Findings[slices.IndexFunc(c.Evidence.Findings, func(f task.Finding) bool { return f.Final })].Code
}

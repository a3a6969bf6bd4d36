package task

import (
	"fmt"
	"strings"
	"time"

	"pawl/pkg/plain"
)

// Standing words the task's state and reason.
func (t Task) Standing() string {
	switch {
	case t.Undone:
		return "committed, then undone"
	case t.Reason != "":
		return fmt.Sprintf("%s (%s)", t.State, t.Reason)
	}
	return string(t.State)
}

// Headline says on one line what the task is, and where it stands.
func (t Task) Headline() string {
	return fmt.Sprintf("%s is %s: %s", t.ID, t.Standing(), plain.Line(t.Title))
}

// Describe words the event.
func (e Event) Describe() string {
	var label string
	switch e.Kind {
	case EventStep:
		label = fmt.Sprintf("%s (%s)", e.Step, Roughly(time.Duration(e.Millis)*time.Millisecond))
	case EventFailed:
		return "rolled back: " + string(e.Reason) + " " + strings.TrimLeft(strings.TrimPrefix(e.Text, string(e.Reason)), ": ")
	case EventState:
		label = Task{State: e.State, Reason: e.Reason}.Standing()
	case EventAsk:
		return fmt.Sprintf("%s (see `pawl approve %s`)", e.Text, e.Task)
	default:
		return e.Text
	}
	return strings.TrimSuffix(label+": "+strings.TrimLeft(strings.TrimPrefix(e.Text, string(e.Reason)), ": "), ": ")
}

// Roughly rounds a time to what a person would say.
func Roughly(d time.Duration) time.Duration {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond)
	case d < 10*time.Second:
		return d.Round(100 * time.Millisecond)
	}
	return d.Round(time.Second)
}

// Describe words the evidence, a line for each thing that the gate saw.
func (e Evidence) Describe() string {
	text := fmt.Sprintf("%s, +%d -%d, on %.8s; %s of `%s`\n", plain.Count(e.Files, "file"), e.Insertions, e.Deletions, e.Base, plain.Count(e.Runs, "run"), e.Command)
	for _, line := range e.Proof {
		text += "Proved: " + line + "\n"
	}
	for _, finding := range e.Findings {
		text += finding.String() + "\n"
	}
	for _, note := range e.Notes {
		text += "Note: " + note + "\n"
	}
	return text
}

// Headline says who reviewed, to what end, and what they let through.
func (r Review) Headline() string {
	text := fmt.Sprintf("Review by %s: %s", r.Agent, r.Verdict)
	for _, code := range r.Waived {
		text += ", waiving " + string(code)
	}
	return text
}

// OnOffer reports whether a person's approval would move the task on: it waits for one, or it parked on findings that they may pass.
func (t Task) OnOffer(now time.Time) bool {
	return t.AwaitsApproval(now) || t.State == Parked && t.Work.Candidate.Approvable() && t.Work.Candidate.Decision == nil
}

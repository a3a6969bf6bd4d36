package app

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// Part is a piece of text under its heading. Every front end shows the same ones, each in its own layout.
type Part struct{ Heading, Text string }

func withText(parts []Part) []Part {
	return slices.DeleteFunc(parts, func(p Part) bool { return p.Text == "" })
}

// Facts lists the task's one-line facts.
func (d Detail) Facts() []Part {
	facts := []Part{
		{"State", d.Standing()}, {"Repo", d.Repo}, {"Kind", string(d.Kind)}, {"Attempts", strconv.Itoa(d.Attempts)},
		{"Milestone", d.Milestone.String()}, {"Issue", d.Issue}, {"Commit", d.Commit}, {"Pull request", d.Proposal()},
		{"Kept at", d.Ref}, {"Next", d.Next},
	}
	if d.OnOffer(time.Now()) && d.Asking() == nil {
		facts = append(facts, Part{"Offer", fmt.Sprintf("%s (`pawl approve %s` lets it through as it is)", d.Offer, d.ID)})
	}
	for _, need := range d.Needs {
		facts = append(facts, Part{"Needs", fmt.Sprintf("%s, %s: %s", need.ID, need.State, need.Title)})
	}
	return withText(facts)
}

// Sections lists the task's longer texts.
func (d Detail) Sections() []Part {
	var parts []Part
	if p := d.Asking(); p != nil {
		parts = append(parts, Part{p.Headline(), plain.Indent(p.Text, "| ")}, Part{p.Deadline(), p.Commands(d.ID)})
	} else if d.State != task.Committed {
		parts = append(parts, Part{"Why", d.Detail})
	}
	parts = append(parts, Part{"Asked", d.Instruction}, Part{"Brief", d.Work.Brief}, Part{"The agent's last words", d.Work.Answer})
	parts = append(parts, d.Judgement()...)
	var calls string
	for _, call := range d.Calls {
		calls += fmt.Sprintf("%s by %s: %s, cost %s\n  %s\n", call.Role, call.Agent, cmp.Or(call.Outcome, "not finished"), ledger.Dollars(call.USD), call.Transcript)
	}
	return withText(append(parts, Part{"Timeline", d.History()}, Part{"Calls and their transcripts", calls}))
}

// Judgement is what the gate and the reviewer said of the candidate.
func (d Detail) Judgement() (parts []Part) {
	if c := d.Work.Candidate; c != nil && c.Evidence != nil {
		if parts = []Part{{"Evidence", c.Evidence.Describe()}}; c.Review != nil {
			parts = append(parts, Part{c.Review.Headline(), c.Review.Reason})
		}
	}
	return parts
}

// History is the timeline, a line for each event.
func (d Detail) History() (text string) {
	for _, e := range d.Timeline {
		text += e.At.Local().Format("Jan _2 15:04:05  ") + plain.Clip(plain.FirstLine(e.Describe()), 200) + "\n"
	}
	return text
}

// Word is "approved" or "rejected", or the like for a tool call or a question.
func (d Decided) Word() string {
	switch isQuestion := d.Call != nil && d.Call.Kind == task.ToolQuestion; {
	case isQuestion && d.Approved:
		return "answered"
	case isQuestion:
		return "left to the agent"
	case d.Call != nil && d.Approved:
		return "allowed"
	case d.Call != nil:
		return "denied"
	case d.Approved:
		return "approved"
	}
	return "rejected"
}

// Describe says what became of a choice.
func (d Decided) Describe() string {
	if d.Call != nil && d.Repeat {
		return fmt.Sprintf("%s: already %s, and a decision is made once: %s", d.Task.ID, d.Word(), d.Call.Brief())
	} else if d.Call != nil {
		return fmt.Sprintf("%s: %s: %s", d.Task.ID, d.Word(), d.Call.Brief())
	}
	if d.Repeat {
		return fmt.Sprintf("%s was already %s, and a decision is made once; it is now %s", d.Task.ID, d.Word(), d.Task.Standing())
	}
	return fmt.Sprintf("%s is %s: %s", d.Task.ID, d.Word(), plain.Line(d.Task.Title))
}

// Facts lists the status's one-line facts.
func (s Status) Facts() []Part {
	facts := []Part{
		{"Home", s.Home}, {"Now", s.Activity()}, {"Today", s.Today()}, {"Tasks", s.tally()},
		{"Runway", fmt.Sprintf("%.1f days", s.RunwayDays)}, {"Sandbox", s.Sandbox},
	}
	for _, job := range s.Schedule {
		facts = append(facts, Part{"Job " + string(job.Job), plain.Clip(job.Summary(), 100)})
	}
	for _, delay := range s.Delays {
		facts = append(facts, Part{"Waiting", delay})
	}
	for _, b := range s.Benches {
		facts = append(facts, Part{"Benched", fmt.Sprintf("%s, until %s: %s", b.Agent, b.Until.Format("Jan 2 15:04"), b.Detail)})
	}
	return facts
}

// Today sets the day's commits and calls against their target and ceiling.
func (s Status) Today() string {
	calls := plain.Count(s.CallsToday, "agent call")
	if s.CallsPerDay > 0 {
		calls = fmt.Sprintf("%d of %d agent calls", s.CallsToday, s.CallsPerDay)
	}
	return fmt.Sprintf("%d of %d commits, %s", s.CommitsToday, s.DailyTarget, calls)
}

// Activity says whether work is going on.
func (s Status) Activity() string {
	switch {
	case s.Stopped:
		return "stopped"
	case s.Running:
		return "a run is on"
	case len(s.Lanes) > 0:
		return "idle; the last run was cut off, and the next takes up its " + plain.Count(len(s.Lanes), "task")
	}
	return "idle"
}

func (s Status) tally() string {
	var parts []string
	for _, state := range task.States {
		if s.Tasks[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", s.Tasks[state], state))
		}
	}
	if parts == nil {
		return "none yet; add an idea with `pawl idea TEXT`, then run `pawl plan`"
	}
	return strings.Join(parts, ", ")
}

// Describe says on one line what the lane is doing, and for how long.
func (l Lane) Describe() string {
	return fmt.Sprintf("%s %s: %s (%s, %s)", l.ID, l.Repo, plain.Line(l.Title), l.Step, time.Since(l.Updated).Truncate(time.Second))
}

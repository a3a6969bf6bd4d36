package task

import (
	"slices"
	"time"
)

// Step is what a task needs next. It is saved after each step, so that no finished work is paid for twice.
type Step string

// The steps, in order.
const (
	StepImplement Step = ""
	StepCheck     Step = "check"
	StepReview    Step = "review"
	StepConsent   Step = "consent"
	StepLand      Step = "land"
)

// Mode is what a direct task asks of its agent.
type Mode string

// The modes. A planned task is in ModeCode.
const (
	ModeCode   Mode = "code"
	ModeDebug  Mode = "debug"
	ModePlan   Mode = "plan"
	ModeReview Mode = "review"
	ModeAsk    Mode = "ask"
)

// Modes lists every mode.
var Modes = []Mode{ModeCode, ModeDebug, ModePlan, ModeReview, ModeAsk}

// ReadOnly reports whether the mode gives an answer and no commit.
func (m Mode) ReadOnly() bool { return m == ModePlan || m == ModeReview || m == ModeAsk }

// Request is what a person chose for a direct task.
type Request struct {
	Mode     Mode     `json:"mode,omitempty"`
	Agent    string   `json:"agent,omitempty"`
	Model    string   `json:"model,omitempty"`
	Strategy Strategy `json:"strategy,omitempty"`
	// Supervise has a person rule on the implementer's tool calls.
	Supervise Supervision `json:"supervise,omitempty"`
	// Risk says why the task needs a person's Decision before it starts.
	Risk     string    `json:"risk,omitempty"`
	Decision *Decision `json:"decision,omitempty"`
	// Follows is the task whose conversation this one continues, and Undoes the one that it reverts.
	Follows ID `json:"follows,omitempty"`
	Undoes  ID `json:"undoes,omitempty"`
}

// Unapproved reports whether the request is risky, and nobody has let it start.
func (r Request) Unapproved() bool {
	return r.Risk != "" && (r.Decision == nil || !r.Decision.Approved)
}

// Work is a task's progress through its steps.
type Work struct {
	Request Request `json:"request,omitzero"`
	Step    Step    `json:"step,omitempty"`
	// StandIn marks a task that only stands for a milestone which was cancelled before it had any.
	StandIn bool `json:"stand_in,omitempty"`
	// Oneshot is set while the task goes without a brief and a review.
	Oneshot bool `json:"oneshot,omitempty"`
	// Briefed is set once a brief was asked for. Brief stays empty if none was to be had.
	Briefed bool   `json:"briefed,omitempty"`
	Brief   string `json:"brief,omitempty"`
	// Feedback tells the next attempt what failed.
	Feedback string `json:"feedback,omitempty"`
	// Objection is why a reviewer last refused the work. From then on nothing lands without a review.
	Objection string `json:"objection,omitempty"`
	// Carried is a commit with the sound work of the last attempt, from which the next one starts.
	Carried string `json:"carried,omitempty"`
	// Redone counts the times that newer commits sent the task back. They spend no attempt.
	Redone int `json:"redone,omitempty"`
	// RedTip is the red tip on which a bugfix had its one try.
	RedTip string `json:"red_tip,omitempty"`
	// HandedTo is the handoff entry that the task went to.
	HandedTo string `json:"handed_to,omitempty"`
	// Pending is set only while a supervised agent is running.
	Pending *PendingCall `json:"pending,omitempty"`
	// Answer is the agent's last words, and Session names its conversation.
	Answer    string     `json:"answer,omitempty"`
	Session   Session    `json:"session,omitzero"`
	Candidate *Candidate `json:"candidate,omitempty"`
}

// Session is a conversation that an agent CLI can take up again.
type Session struct {
	Agent string `json:"agent"`
	ID    string `json:"id"`
	// What it has used so far. Some CLIs count from a conversation's start.
	InputTokens  int64   `json:"input_tokens,omitempty"`
	OutputTokens int64   `json:"output_tokens,omitempty"`
	USD          float64 `json:"usd,omitempty"`
}

// Candidate is one finished attempt: an immutable commit, and all that was decided about it.
// A new attempt makes a new Candidate, so no evidence or decision can outlive its diff.
type Candidate struct {
	Base   string `json:"base"`
	Commit string `json:"commit"`
	// Author is the agent entry that wrote it; empty for a revert.
	Author string `json:"author,omitempty"`
	// Earlier are the other entries whose work it carries on.
	Earlier []string `json:"earlier_authors,omitempty"`
	// ByPerson marks work that was handed off.
	ByPerson bool `json:"by_person,omitempty"`
	// BaseRed means that the tests were failing on Base.
	BaseRed bool `json:"base_red,omitempty"`
	// Rules names the gate's settings under which the evidence was taken.
	Rules    string    `json:"rules,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	Review   *Review   `json:"review,omitempty"`
	Decision *Decision `json:"decision,omitempty"`
	// Landing is the commit that was about to be put on the branch.
	Landing string `json:"landing,omitempty"`
}

// Authors lists every entry that had a hand in the candidate. None of them may review it.
func (c *Candidate) Authors() []string { return append(slices.Clone(c.Earlier), c.Author) }

// Verdict is a reviewer's word.
type Verdict string

// The verdicts.
const (
	Approve Verdict = "approve"
	Revise  Verdict = "revise"
	Reject  Verdict = "reject"
)

// Review is a senior's judgement of a candidate.
type Review struct {
	Agent   string   `json:"agent"`
	Verdict Verdict  `json:"verdict"`
	Reason  string   `json:"reason"`
	Waived  []Reason `json:"waived,omitempty"`
}

// Decision is a person's yes or no to a candidate.
type Decision struct {
	Approved bool `json:"approved"`
	// Offer is what was decided on.
	Offer   string    `json:"offer"`
	At      time.Time `json:"at"`
	Expires time.Time `json:"expires"`
	// Seen are the findings that the evidence showed at the time.
	Seen []Reason `json:"seen,omitempty"`
}

// Approved reports whether a person's approval is in force.
func (c *Candidate) Approved(now time.Time) bool {
	return c.Decision != nil && c.Decision.Approved && now.Before(c.Decision.Expires)
}

// Open lists the findings that nobody entitled to has let through.
func (c *Candidate) Open(now time.Time) []Finding {
	if c.Evidence == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Evidence.Findings), func(f Finding) bool {
		byPerson := c.Approved(now) && !f.Final && slices.Contains(c.Decision.Seen, f.Code)
		byReviewer := c.Review != nil && f.Waivable() && slices.Contains(c.Review.Waived, f.Code)
		return byPerson || byReviewer
	})
}

// Approvable reports whether a person's approval could land the candidate.
func (c *Candidate) Approvable() bool {
	return c != nil && c.Evidence != nil && !slices.ContainsFunc(c.Evidence.Findings, func(f Finding) bool { return f.Final })
}

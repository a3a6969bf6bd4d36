package task

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"
)

// AwaitsApproval reports whether a task can go no further until a person approves it.
func (t Task) AwaitsApproval(now time.Time) bool {
	if t.State != Held {
		return t.Asking() != nil
	}
	return t.Work.Request.Unapproved() || t.Work.Step == StepConsent && t.Reason != "" && !t.Work.Candidate.Approved(now)
}

// Next returns the command that a person would type to move the task on, or "" when it needs nobody.
func (t Task) Next(now time.Time) string {
	switch {
	case t.AwaitsApproval(now):
		return "pawl approve " + t.ID.String()
	case t.State == Parked && t.Work.Request.Undoes != 0:
		return "pawl cancel " + t.ID.String()
	case t.State == Parked, t.State == Held && t.Reason == Budget:
		return "pawl retry " + t.ID.String()
	case t.State == Handoff:
		return "pawl resolve " + t.ID.String()
	case t.State == Held, t.State == Ready && (t.Reason == BaseRed || t.Reason == Environment):
		return "pawl run --now"
	}
	return ""
}

// Offer names exactly what a person would be deciding on: a tool call, the candidate and its findings, or a risky request.
// It is empty when there is nothing to decide on.
func (t Task) Offer() string {
	if p := t.Work.Pending; p != nil {
		return p.Offer
	}
	c := t.Work.Candidate
	if c == nil || c.Evidence == nil {
		if t.Work.Request.Risk != "" {
			return "request"
		}
		return ""
	}
	sum := sha256.New()
	fmt.Fprintln(sum, c.Commit, c.Evidence.Command)
	for _, finding := range c.Evidence.Findings {
		fmt.Fprintln(sum, finding.Code)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

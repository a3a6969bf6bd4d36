package task

import (
	"fmt"
	"time"

	"pawl/pkg/plain"
)

// Supervision says which of an agent's tool calls wait for a person. It is empty for an unattended task.
type Supervision string

// The modes of supervision. Reads in the workspace never wait, and questions always do.
const (
	SuperviseAll Supervision = "all"
	// SuperviseCommands also frees edits in the workspace.
	SuperviseCommands Supervision = "commands"
)

// EventAsk is a tool call or a question that has begun to wait for a person.
const EventAsk EventKind = "ask"

// ToolKind is what a tool call would do.
type ToolKind string

// The kinds of tool call.
const (
	ToolRead     ToolKind = "read"
	ToolEdit     ToolKind = "edit"
	ToolCommand  ToolKind = "command"
	ToolQuestion ToolKind = "question"
	ToolOther    ToolKind = "other"
)

// ToolCall is something that an agent wants to do, or to know.
type ToolCall struct {
	Kind ToolKind `json:"kind"`
	// Subject is short: a path, a tool's name or the start of a command. Text is the whole command, edit or question.
	Subject string `json:"subject"`
	Text    string `json:"text"`
}

// Headline words the call on one line, to follow an agent's name.
func (c ToolCall) Headline() string {
	verb := map[ToolKind]string{ToolRead: "wants to read", ToolEdit: "wants to edit", ToolCommand: "wants to run", ToolQuestion: "asks:", ToolOther: "wants to use"}
	return verb[c.Kind] + " " + c.Brief()
}

// Brief is the subject on one short line.
func (c ToolCall) Brief() string { return plain.Clip(plain.Line(c.Subject), 120) }

// Ruling is the answer to a tool call. Reply is the answer to a question, or the reason for a denial.
type Ruling struct {
	Allowed bool   `json:"allowed"`
	Reply   string `json:"reply,omitempty"`
}

// PendingCall is a running task's latest call that needed a person.
type PendingCall struct {
	ToolCall
	Agent string `json:"agent"`
	// Offer is random, so that no answer to one call fits another, even the same command.
	Offer string `json:"offer"`
	// Expires is when no answer becomes a denial. A question never expires.
	Expires time.Time `json:"expires,omitzero"`
	Ruling  *Ruling   `json:"ruling,omitempty"`
}

// Headline says on one line who wants what.
func (p PendingCall) Headline() string { return p.Agent + " " + p.ToolCall.Headline() }

// Expired reports whether it is too late to answer.
func (p PendingCall) Expired(now time.Time) bool { return !p.Expires.IsZero() && now.After(p.Expires) }

// Deadline says how long the call waits.
func (p PendingCall) Deadline() string {
	if p.Expires.IsZero() {
		return "It waits for your answer."
	}
	return "With no answer by " + p.Expires.Local().Format(time.TimeOnly) + ", it is denied."
}

// Commands lists what a person types to answer the call.
func (p PendingCall) Commands(id ID) string {
	if p.Kind == ToolQuestion {
		return fmt.Sprintf("pawl approve %s --offer %s ANSWER\npawl reject %[1]s --offer %[2]s", id, p.Offer)
	}
	return fmt.Sprintf("pawl approve %s --offer %s\npawl reject %[1]s --offer %[2]s [WHY]", id, p.Offer)
}

// Asking returns the call for which the task's agent is waiting, or nil.
func (t Task) Asking() *PendingCall {
	if p := t.Work.Pending; p != nil && p.Ruling == nil {
		return p
	}
	return nil
}

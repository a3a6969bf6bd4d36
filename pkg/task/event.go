package task

import "time"

// EventKind is the sort of thing that happened.
type EventKind string

// The kinds of event.
const (
	// EventState is a change of state or of reason.
	EventState EventKind = "state"
	// EventStep is a finished step, with the time that it took.
	EventStep EventKind = "step"
	// EventFailed is an attempt that was rolled back.
	EventFailed EventKind = "failed"
	// EventNote is anything else, such as a person's decision.
	EventNote EventKind = "note"
)

// Event is one line of a task's timeline.
type Event struct {
	ID     int64     `json:"id"`
	Task   ID        `json:"task"`
	At     time.Time `json:"at"`
	Kind   EventKind `json:"kind"`
	State  State     `json:"state"`
	Reason Reason    `json:"reason,omitempty"`
	// Step is "brief", "implement", "check", "review" or "land".
	Step   string `json:"step,omitempty"`
	Text   string `json:"text"`
	Millis int64  `json:"ms,omitempty"`
}

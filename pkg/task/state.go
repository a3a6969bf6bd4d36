package task

import "slices"

// State is where a task stands.
type State string

// The states.
const (
	// Pending waits on a dependency or an earlier milestone.
	Pending State = "pending"
	Ready   State = "ready"
	Running State = "running"
	// Held has a finished candidate that waits on a reviewer, an approval or the user's own edit.
	Held      State = "held"
	Committed State = "committed"
	Parked    State = "parked"
	// Blocked is behind a parked or cancelled task.
	Blocked   State = "blocked"
	Dropped   State = "dropped"
	Cancelled State = "cancelled"
	// Handoff waits for a person to do the work.
	Handoff State = "handoff"
	// Answered is the end of a read-only task.
	Answered State = "answered"
)

// States lists every state, in the order in which people are shown them.
var States = []State{Running, Held, Handoff, Parked, Blocked, Ready, Pending, Committed, Answered, Dropped, Cancelled}

// changes is the one table of state changes. The ledger refuses any other.
var changes = map[State][]State{
	Pending:   {Ready, Blocked, Dropped, Cancelled},
	Ready:     {Running, Pending, Blocked, Parked, Dropped, Cancelled},
	Blocked:   {Ready, Pending, Dropped, Cancelled},
	Running:   {Ready, Held, Committed, Parked, Dropped, Cancelled, Handoff, Answered},
	Held:      {Running, Ready, Parked, Cancelled},
	Handoff:   {Held, Ready, Cancelled},
	Parked:    {Ready, Held, Dropped, Cancelled},
	Dropped:   {Ready},
	Cancelled: {Ready, Dropped},
}

// CanBecome reports whether a task may go from this state to another, or stay.
func (s State) CanBecome(next State) bool { return s == next || slices.Contains(changes[s], next) }

// Waiting reports whether no work has started, so that the state follows from the task's dependencies.
func (s State) Waiting() bool { return s == Pending || s == Ready || s == Blocked }

// Met reports whether a dependency in this state lets its dependants start.
func (s State) Met() bool { return s == Committed || s == Dropped || s == Answered }

// Blocks reports whether a dependency in this state needs a person before its dependants can start.
func (s State) Blocks() bool { return s == Parked || s == Cancelled || s == Blocked }

// Active reports whether Pawl is working on the task or will be, with nobody's help.
func (s State) Active() bool { return s == Pending || s == Ready || s == Running }

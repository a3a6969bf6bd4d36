// Package task holds Pawl's vocabulary: tasks, their states, and what the gate says of them. It does no I/O.
package task

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ID names a task. People see and type it as "t12".
type ID int64

func (id ID) String() string { return "t" + strconv.FormatInt(int64(id), 10) }

// MarshalText makes an id a string in JSON.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (id *ID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseID(string(text))
	return err
}

// ParseID reads "t12", "T12" or "12".
func ParseID(text string) (ID, error) {
	n, err := strconv.ParseInt(strings.TrimPrefix(strings.ToLower(text), "t"), 10, 64)
	if err != nil || n <= 0 {
		return 0, fmt.Errorf("%q is not a task id; they look like t12, and `pawl tasks` lists them", text)
	}
	return ID(n), nil
}

// Kind is the sort of change that a task is planned as.
type Kind string

// The kinds of task.
const (
	Feature  Kind = "feature"
	Bugfix   Kind = "bugfix"
	Refactor Kind = "refactor"
	Test     Kind = "test"
	Docs     Kind = "docs"
	Chore    Kind = "chore"
)

// Kinds lists every kind.
var Kinds = []Kind{Feature, Bugfix, Refactor, Test, Docs, Chore}

// Valid reports whether k is one of Kinds.
func (k Kind) Valid() bool { return slices.Contains(Kinds, k) }

// Role is the job that an agent is called for.
type Role string

// The roles. Every one but RoleImplement is a senior's, and read-only.
const (
	RolePlan      Role = "plan"
	RoleDecompose Role = "decompose"
	RoleBrief     Role = "brief"
	RoleImplement Role = "implement"
	RoleReview    Role = "review"
	// RoleAsk answers a person's read-only task.
	RoleAsk Role = "ask"
)

// Spec is a task as the planner wrote it.
type Spec struct {
	Title       string   `json:"title"`
	Kind        Kind     `json:"kind"`
	Instruction string   `json:"instruction,omitempty"`
	Files       []string `json:"files"`
	EstLines    int      `json:"est_lines"`
}

// Task is one commit-sized piece of work, and how far it has come.
type Task struct {
	ID        ID          `json:"id"`
	Repo      string      `json:"repo"`
	Milestone MilestoneID `json:"milestone"`
	Spec
	State    State     `json:"state"`
	Reason   Reason    `json:"reason"`
	Detail   string    `json:"detail"`
	Attempts int       `json:"attempts"`
	Commit   string    `json:"commit"`
	Updated  time.Time `json:"updated"`
	// Direct marks a task that a person asked for now, with no plan.
	Direct bool `json:"direct"`
	// Undone marks a committed task whose revert has landed.
	Undone bool `json:"undone"`
	// Cancelling asks the run that has the task to end it.
	Cancelling bool `json:"-"`
	// Unbound lets the task run although work that it waited for was cancelled.
	Unbound bool `json:"-"`
	Work    Work `json:"-"`
}

// Day is a local date, as YYYY-MM-DD.
type Day string

// DayOf returns the local date of a moment.
func DayOf(t time.Time) Day { return Day(t.Local().Format(time.DateOnly)) }

package prompt

import (
	"pawl/pkg/config"
	"pawl/pkg/task"
)

// Repo is what a planner is shown of a repository, through repo-state.md.
type Repo struct {
	Name, VerifyCmd, Outline string
	// Queued and Done are titles.
	Queued, Done []string
}

// Plan fills plan.md.
type Plan struct {
	Idea string
	// Context is the headings above the idea.
	Context []string
	// Repos has one entry, unless the senior is to pick.
	Repos  []Repo
	Limits config.Gate
}

// Decompose fills decompose.md.
type Decompose struct {
	Milestone task.Milestone
	Epic      []task.Milestone
	// Parked are the tasks of a first plan that failed.
	Parked []task.Task
	Repo   Repo
	Limits config.Gate
}

// Brief fills brief.md.
type Brief struct {
	Repo, VerifyCmd, Outline string
	Tasks                    []task.Task
}

// Implement fills implement.md.
type Implement struct {
	Repo, VerifyCmd string
	Task            task.Task
	Follows         *task.Task
	Limits          config.Gate
	Debug           bool
	ForPerson       bool
	// Carried means that the workspace holds the sound part of the last attempt.
	Carried bool
	// EarlierDiff is the last attempt, when it no longer applies.
	EarlierDiff string
	// BaseFailure is the output of the tests, when they fail before the change.
	BaseFailure string
}

// Review fills review.md.
type Review struct {
	Repo    string
	Changes []Change
}

// Change is one candidate under review.
type Change struct {
	Task     task.Task
	Evidence task.Evidence
	Diff     string
}

// Ask fills ask.md.
type Ask struct {
	Repo, Outline string
	Task          task.Task
	Follows       *task.Task
}

// Repair fills repair.md.
type Repair struct{ Prompt, Answer, Problem string }

func (Plan) template() string      { return "plan.md" }
func (Decompose) template() string { return "decompose.md" }
func (Brief) template() string     { return "brief.md" }
func (Implement) template() string { return "implement.md" }
func (Review) template() string    { return "review.md" }
func (Ask) template() string       { return "ask.md" }
func (Repair) template() string    { return "repair.md" }

func samples() []Data {
	tasks := []task.Task{{}}
	return []Data{
		Plan{Repos: []Repo{{}}}, Decompose{Epic: []task.Milestone{{}}, Parked: tasks}, Brief{Tasks: tasks},
		Implement{}, Review{Changes: []Change{{}}}, Ask{}, Repair{},
	}
}

package app

import (
	"context"
	"errors"
	"slices"

	"pawl/pkg/ledger"
	"pawl/pkg/report"
	"pawl/pkg/schedule"
	"pawl/pkg/task"
)

// mostNeeds bounds the tasks of one state that a status lists.
const mostNeeds = 20

// Status is how things stand now.
type Status struct {
	Home    string `json:"home"`
	Running bool   `json:"running"`
	Stopped bool   `json:"stopped"`
	// Sandbox says what is in force.
	Sandbox      string             `json:"sandbox"`
	CommitsToday int                `json:"commits_today"`
	DailyTarget  int                `json:"daily_target"`
	CallsToday   int                `json:"calls_today"`
	CallsPerDay  int                `json:"calls_per_day"`
	RunwayDays   float64            `json:"runway_days"`
	Tasks        map[task.State]int `json:"tasks"`
	Lanes        []Lane             `json:"lanes"`
	Needs        []report.Need      `json:"needs"`
	Benches      []ledger.Bench     `json:"benches"`
	Delays       []string           `json:"delays"`
	Schedule     []schedule.Result  `json:"schedule"`
}

// Lane is a running task, and the step that it is on.
type Lane struct {
	task.Task
	Step string `json:"step"`
}

// Lanes lists the running tasks.
func (a *App) Lanes(ctx context.Context) ([]Lane, error) {
	running, err := a.Ledger.Tasks(ctx, ledger.Filter{States: []task.State{task.Running}, Whole: true})
	lanes := []Lane{}
	for _, t := range running {
		lanes = append(lanes, LaneOf(a.live(t)))
	}
	return lanes, err
}

// LaneOf names the step of a running task that was loaded whole.
func LaneOf(t task.Task) Lane {
	switch {
	case t.Work.Request.Mode.ReadOnly():
		return Lane{Task: t, Step: "answer"}
	case t.Asking() != nil:
		return Lane{Task: t, Step: "waiting"}
	case t.Work.Step == task.StepImplement:
		return Lane{Task: t, Step: "implement"}
	}
	return Lane{Task: t, Step: string(t.Work.Step)}
}

// Status reads the ledger, and changes nothing.
func (a *App) Status(ctx context.Context) (Status, error) {
	// Finding the sandbox starts a process, so it goes on meanwhile.
	sandbox := make(chan string, 1)
	go func() { sandbox <- a.DescribeSandbox() }()
	s, err := a.glance(ctx, mostNeeds)
	s.Schedule = schedule.Results(a.Config.Home)
	s.Sandbox = <-sandbox
	return s, err
}

// glance is Status without the sandbox.
func (a *App) glance(ctx context.Context, mostNeeds int) (Status, error) {
	system, today := a.Config.System, a.Ledger.Today()
	s := Status{
		Home: a.Config.Home.Dir(), Running: a.Running(), Stopped: a.Stopped(), Tasks: map[task.State]int{},
		DailyTarget: system.DailyTarget, CallsPerDay: system.Budget.CallsPerDay,
	}
	counts, countsErr := a.Ledger.Counts(ctx)
	for _, c := range counts {
		s.Tasks[c.State] += c.Tasks
	}
	s.RunwayDays = report.Runway(s.Tasks[task.Ready]+s.Tasks[task.Pending], system)
	commits, commitsErr := a.Ledger.Tallies(ctx, today, today)
	for _, c := range commits {
		s.CommitsToday += c.Commits
	}
	usage, usageErr := a.Ledger.Usage(ctx, today, today)
	for _, u := range usage {
		s.CallsToday += u.Calls
	}
	var lanesErr, needsErr, benchesErr, delaysErr error
	s.Lanes, lanesErr = a.Lanes(ctx)
	s.Needs, needsErr = report.Needs(ctx, a.Config, a.Ledger, mostNeeds)
	s.Needs = slices.DeleteFunc(s.Needs, func(need report.Need) bool { return need.Call != nil && !s.Running })
	s.Benches, benchesErr = a.Ledger.Benches(ctx)
	s.Delays, delaysErr = report.Delays(ctx, a.Ledger)
	return s, errors.Join(countsErr, commitsErr, usageErr, lanesErr, needsErr, benchesErr, delaysErr)
}

// DescribeSandbox says in one line what confines agents and tests.
func (a *App) DescribeSandbox() string {
	box, err := a.Sandbox()
	if err != nil {
		return err.Error()
	}
	return box.Describe()
}

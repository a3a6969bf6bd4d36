// Package planner turns the inbox's ideas into tasks, and keeps the backlog filled.
package planner

import (
	"context"
	"errors"
	"slices"

	"pawl/pkg/config"
	"pawl/pkg/crew"
	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/project"
	"pawl/pkg/task"
)

// repairs is how often a senior may mend its answer before the next is asked.
const repairs = 2

// Planner plans. Its caller makes sure that only one is at work in a home.
type Planner struct {
	*crew.Crew
	Projects *project.Set
	// From returns the commit that a milestone's tasks, or with none a new idea's, will start from.
	From func(context.Context, *project.Project, task.MilestoneID) (git.Hash, error)
	// GitHub is asked for only if some repo has an issue_label or a pull request.
	GitHub func() (*forge.Paced, error)
}

// Planned is what came of one idea or milestone.
type Planned struct {
	// Subject is the idea's first line, or the milestone's title.
	Subject   string           `json:"subject"`
	Milestone task.MilestoneID `json:"milestone,omitzero"`
	Repo      string           `json:"repo"`
	// Tasks include the repeats, as dropped.
	Tasks []task.Task `json:"tasks"`
	// Later counts the milestones that are left to be decomposed.
	Later int `json:"later"`
	// Problem says why it was not planned. It then stays where it was.
	Problem string `json:"problem,omitempty"`
	// SetAside marks an issue that will not be tried again until its text changes.
	SetAside bool `json:"set_aside,omitempty"`
}

// Outcome is what one planning did.
type Outcome struct {
	Planned []Planned `json:"planned"`
	Stopped bool      `json:"stopped"`
}

// Failed reports whether anything could not be planned.
func (o Outcome) Failed() bool {
	return slices.ContainsFunc(o.Planned, func(p Planned) bool { return p.Problem != "" })
}

var errStopped = errors.New("stopped by the kill switch")

// Plan plans each idea, re-plans the milestones that failed whole, and decomposes others while runway is short.
// With nothing to do it calls no agent.
func (p *Planner) Plan(ctx context.Context) (Outcome, error) {
	outcome := Outcome{Planned: []Planned{}}
	ctx, stop := p.Config.Home.UntilStopped(ctx, errStopped)
	defer stop()
	err := context.Cause(ctx)
	if err == nil {
		err = p.planInbox(ctx, &outcome)
	}
	if err == nil {
		err = p.planIssues(ctx, &outcome)
	}
	if err == nil {
		err = p.fillMilestones(ctx, &outcome)
	}
	if outcome.Stopped = errors.Is(context.Cause(ctx), errStopped); outcome.Stopped {
		err = nil
	}
	return outcome, err
}

// record adds a result. Only an interruption or a fault in the configuration ends the whole planning.
func (p *Planner) record(ctx context.Context, outcome *Outcome, planned Planned, saved []*ledger.NewTask, err error) error {
	if _, misconfigured := errors.AsType[*config.Error](err); misconfigured {
		return err
	} else if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	planned.Tasks = []task.Task{}
	if err != nil {
		planned.Problem, saved = p.Redactor.String(err.Error()), nil
	}
	for _, t := range saved {
		// A milestone that the user changed during the call took none of its tasks.
		if found, err := p.Ledger.Task(ctx, t.ID); err == nil {
			planned.Tasks = append(planned.Tasks, found)
		}
	}
	p.Log.Info().Str("repo", planned.Repo).Int("tasks", len(planned.Tasks)).Str("problem", planned.Problem).Msg("planned " + planned.Subject)
	outcome.Planned = append(outcome.Planned, planned)
	return nil
}

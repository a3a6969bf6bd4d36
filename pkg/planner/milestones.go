package planner

import (
	"context"
	"slices"

	"pawl/pkg/answer"
	"pawl/pkg/crew"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/prompt"
	"pawl/pkg/task"
)

// fillMilestones tries each milestone at most once, and leaves an epic alone after a failure in it.
func (p *Planner) fillMilestones(ctx context.Context, outcome *Outcome) error {
	tried, failedEpics := map[task.MilestoneID]bool{}, map[int64]bool{}
	for {
		due, err := p.due(ctx)
		i := slices.IndexFunc(due, func(m task.Milestone) bool {
			_, allowed := p.Config.Repo(m.Repo)
			return allowed && !tried[m.ID] && !failedEpics[m.Epic]
		})
		if err != nil || i < 0 {
			return err
		}
		m := due[i]
		planned := Planned{Subject: plain.Line(m.Title), Milestone: m.ID, Repo: m.Repo}
		p.Log.Log().Msgf("planning milestone %s: %s", m.ID, planned.Subject)
		saved, err := p.fill(ctx, m)
		tried[m.ID], failedEpics[m.Epic] = true, err != nil
		if err := p.record(ctx, outcome, planned, saved, err); err != nil {
			return err
		}
	}
}

// due lists the milestones that want tasks now: those that failed whole, then the undecomposed ones.
func (p *Planner) due(ctx context.Context) ([]task.Milestone, error) {
	failed, err := p.Ledger.AllParked(ctx)
	if err != nil {
		return nil, err
	}
	waiting, err := p.Ledger.Waiting(ctx)
	if err != nil {
		return nil, err
	}
	system := p.Config.System
	empty, err := p.Ledger.Undecomposed(ctx, waiting >= system.RunwayDays*system.DailyTarget)
	return append(failed, empty...), err
}

func (p *Planner) fill(ctx context.Context, m task.Milestone) ([]*ledger.NewTask, error) {
	if err := p.Config.RequireSenior(); err != nil {
		return nil, err
	}
	state, err := p.describe(ctx, m.Repo, m.ID, m.Title+" "+m.Detail, 1)
	if err != nil {
		return nil, err
	}
	data := prompt.Decompose{Milestone: m, Repo: state.Repo, Limits: p.Config.System.Gate}
	if data.Epic, err = p.Ledger.Epic(ctx, m.Epic); err != nil {
		return nil, err
	}
	if data.Parked, err = p.Ledger.Tasks(ctx, ledger.Filter{Milestone: m.ID, States: []task.State{task.Parked, task.Blocked, task.Dropped}, Newest: true, Limit: 20}); err != nil {
		return nil, err
	}
	decomposed, err := crew.Ask(ctx, p.Crew, crew.Question[answer.Decompose]{
		Role: task.RoleDecompose, Repo: state.Name, Data: data, Pool: p.Seniors(), Parse: answer.ParseDecompose, Repairs: repairs,
		Site: state.project.Site, Base: state.tip, Shown: state.tip,
	})
	if err != nil {
		return nil, err
	}
	// A later milestone waits for this one, and so may a pending task of a later idea. Neither can stand in for these.
	tasks, err := p.prepare(ctx, m.Repo, decomposed.Value.Tasks, func(old task.Task) bool {
		inEpic := slices.ContainsFunc(data.Epic, func(other task.Milestone) bool { return other.ID == old.Milestone })
		return old.Milestone > m.ID && (inEpic || old.State == task.Pending)
	})
	if err != nil {
		return nil, err
	}
	return tasks, p.Ledger.Fill(ctx, m, tasks)
}

package planner

import (
	"context"

	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/project"
	"pawl/pkg/prompt"
	"pawl/pkg/task"
)

// mostTitles bounds each list of titles in a prompt. Repeats of older ones are still caught in code.
const mostTitles = 150

// queued are the states of work that will land if left alone.
var queued = []task.State{task.Pending, task.Ready, task.Running, task.Held, task.Handoff}

// repoState is a repo as a senior is shown it.
type repoState struct {
	prompt.Repo
	project *project.Project
	tip     git.Hash
}

// describe says what a repo has and is about to have, within its share of the size budget.
func (p *Planner) describe(ctx context.Context, name string, milestone task.MilestoneID, hint string, sharedBy int) (state repoState, err error) {
	if state.project, err = p.Projects.Get(ctx, name); err != nil {
		return state, err
	}
	if state.tip, err = p.From(ctx, state.project, milestone); err != nil {
		return state, err
	}
	state.Name, state.VerifyCmd = name, state.project.Config.VerifyCmd
	if state.Outline, err = state.project.OutlineShare(ctx, state.tip, hint, sharedBy); err != nil {
		return state, err
	}
	if state.Queued, err = p.titles(ctx, ledger.Filter{Repo: name, States: queued, Newest: true, Limit: 1 + mostTitles/sharedBy}); err != nil {
		return state, err
	}
	state.Done, err = p.titles(ctx, ledger.Filter{Repo: name, States: []task.State{task.Committed}, Newest: true, Limit: 1 + mostTitles/sharedBy})
	return state, err
}

func (p *Planner) titles(ctx context.Context, filter ledger.Filter) (titles []string, err error) {
	err = p.Ledger.EachTask(ctx, filter, func(t task.Task) error {
		if !t.Undone {
			titles = append(titles, t.Title)
		}
		return nil
	})
	return titles, err
}

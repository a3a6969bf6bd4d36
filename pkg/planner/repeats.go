package planner

import (
	"context"
	"slices"

	"pawl/pkg/answer"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// prepare turns an answer's tasks into the ledger's, in the same order, with each repeat marked.
// Tasks of the except milestones are never taken for originals.
func (p *Planner) prepare(ctx context.Context, repo string, written []answer.Task, except []task.MilestoneID) ([]*ledger.NewTask, error) {
	tasks, titles := make([]*ledger.NewTask, len(written)), make([]title, len(written))
	for i, t := range written {
		tasks[i], titles[i] = &ledger.NewTask{Spec: t.Spec()}, parseTitle(t.Title)
	}
	for i, t := range written {
		for _, after := range t.After {
			tasks[i].Needs = append(tasks[i].Needs, tasks[after])
		}
	}
	// Parked, blocked, cancelled and undone work is not going to land, so asking for it again is no repeat.
	err := p.Ledger.EachTask(ctx, ledger.Filter{Repo: repo, States: append([]task.State{task.Committed}, queued...)}, func(old task.Task) error {
		if old.Undone || slices.Contains(except, old.Milestone) {
			return nil
		}
		oldTitle := parseTitle(old.Title)
		for i, t := range tasks {
			if t.Repeats == nil && t.Kind == old.Kind && titles[i].repeats(oldTitle) {
				t.Repeats = &ledger.NewTask{ID: old.ID, Spec: old.Spec}
			}
		}
		return nil
	})
	markRepeatsWithin(tasks, titles)
	return tasks, err
}

func markRepeatsWithin(tasks []*ledger.NewTask, titles []title) {
	for i, t := range tasks {
		for j, earlier := range tasks[:i] {
			if t.Repeats == nil && earlier.Repeats == nil && t.Kind == earlier.Kind && titles[i].repeats(titles[j]) && !waitsFor(t, earlier) && !waitsFor(earlier, t) {
				t.Repeats = earlier
			}
		}
	}
}

// waitsFor reports whether t depends on other, however indirectly.
func waitsFor(t, other *ledger.NewTask) bool {
	seen := map[*ledger.NewTask]bool{nil: true}
	for todo := []*ledger.NewTask{t}; len(todo) > 0; todo = todo[1:] {
		if next := todo[0]; !seen[next] {
			seen[next] = true
			todo = append(append(todo, next.Needs...), next.Repeats)
		}
	}
	return seen[other]
}

package planner

import (
	"context"
	"slices"

	"pawl/pkg/answer"
	"pawl/pkg/forge"
	"pawl/pkg/land"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// prepare turns an answer's tasks into the ledger's, in the same order, with each repeat marked.
// The excepted tasks are never taken for originals.
func (p *Planner) prepare(ctx context.Context, repo string, written []answer.Task, except func(task.Task) bool) ([]*ledger.NewTask, error) {
	tasks, titles := make([]*ledger.NewTask, len(written)), make([]title, len(written))
	for i, t := range written {
		tasks[i], titles[i] = &ledger.NewTask{Spec: t.Spec()}, parseTitle(t.Title)
	}
	for i, t := range written {
		for _, after := range t.After {
			tasks[i].Needs = append(tasks[i].Needs, tasks[after])
		}
	}
	originals := make([][]task.Task, len(tasks))
	// Parked, blocked, cancelled and undone work is not going to land, so asking for it again is no repeat.
	err := p.Ledger.EachTask(ctx, ledger.Filter{Repo: repo, States: append([]task.State{task.Committed}, queued...)}, func(old task.Task) error {
		if old.Undone || except(old) {
			return nil
		}
		oldTitle := parseTitle(old.Title)
		for i, t := range tasks {
			if t.Kind == old.Kind && titles[i].repeats(oldTitle) {
				originals[i] = append(originals[i], old)
			}
		}
		return nil
	})
	for i, t := range tasks {
		if at := slices.IndexFunc(originals[i], func(old task.Task) bool { return !p.turnedDown(ctx, old) }); at >= 0 {
			t.Repeats = &ledger.NewTask{ID: originals[i][at].ID, Spec: originals[i][at].Spec}
		}
	}
	markRepeatsWithin(tasks, titles)
	return tasks, err
}

// turnedDown reports whether a task's pull request was closed without being merged, as far as GitHub can be asked.
func (p *Planner) turnedDown(ctx context.Context, t task.Task) bool {
	receipt, _ := p.Ledger.Receipt(ctx, t.ID)
	if t.State != task.Committed || receipt == nil {
		return false
	}
	if api, err := p.GitHub(); err == nil && receipt.State == ledger.PullOpen {
		slug, _ := forge.ParseSlug(receipt.GitHub)
		_, _ = land.Look(ctx, api.Repository(slug), p.Ledger, &receipt.Pull)
	}
	return receipt.State == ledger.PullClosed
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

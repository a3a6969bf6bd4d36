package app

import (
	"context"

	"pawl/pkg/task"
)

// Epic is an idea's work in one repo.
type Epic struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	Repo  string `json:"repo"`
	// Milestones are those with work left, in order.
	Milestones []Stage `json:"milestones"`
}

// Stage is a milestone, with its tasks counted by state. It has none until it is decomposed.
type Stage struct {
	ID    task.MilestoneID   `json:"id"`
	Title string             `json:"title"`
	Tasks map[task.State]int `json:"tasks"`
}

// Backlog lists the epics that have work left.
func (a *App) Backlog(ctx context.Context) ([]Epic, error) {
	milestones, err := a.Ledger.Unfinished(ctx)
	if err != nil {
		return nil, err
	}
	var ids []task.MilestoneID
	epics, places, tasks := []Epic{}, map[int64]int{}, map[task.MilestoneID]map[task.State]int{}
	for _, m := range milestones {
		if _, listed := places[m.Epic]; !listed {
			places[m.Epic], epics = len(epics), append(epics, Epic{ID: m.Epic, Title: m.EpicTitle, Repo: m.Repo})
		}
		ids, tasks[m.ID] = append(ids, m.ID), map[task.State]int{}
		epic := &epics[places[m.Epic]]
		epic.Milestones = append(epic.Milestones, Stage{ID: m.ID, Title: m.Title, Tasks: tasks[m.ID]})
	}
	counts, err := a.Ledger.CountMilestones(ctx, ids)
	for _, count := range counts {
		tasks[count.Milestone][count.State] = count.Tasks
	}
	return epics, err
}

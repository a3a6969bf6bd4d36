package app

import (
	"context"
	"slices"

	"pawl/pkg/ledger"
	"pawl/pkg/report"
	"pawl/pkg/task"
)

// mostOnBoard bounds the tasks of one state that a board lists as needing the user.
const mostOnBoard = 200

// Board is the status, without the sandbox, and all the work that is left.
type Board struct {
	Status
	// Stuck counts what needs the user, whether or not Needs has room for it. The kill switch is in neither.
	Stuck      int
	Milestones []task.Milestone
	// Entries holds each milestone's tasks, and the direct ones under zero.
	Entries map[task.MilestoneID][]ledger.Entry
}

// Board reads the ledger, and starts no process.
func (a *App) Board(ctx context.Context) (b Board, err error) {
	if b.Status, err = a.glance(ctx, mostOnBoard); err != nil {
		return b, err
	}
	b.Needs = slices.DeleteFunc(b.Needs, func(need report.Need) bool { return need.Next == "pawl resume" })
	b.Stuck = len(b.Needs)
	for _, state := range []task.State{task.Held, task.Handoff, task.Parked} {
		b.Stuck += max(b.Tasks[state]-mostOnBoard, 0)
	}
	if b.Milestones, err = a.Ledger.Unfinished(ctx); err != nil {
		return b, err
	}
	var ids []task.MilestoneID
	for _, m := range b.Milestones {
		ids = append(ids, m.ID)
	}
	entries, err := a.Ledger.Entries(ctx, ids)
	b.Entries = map[task.MilestoneID][]ledger.Entry{}
	for _, entry := range entries {
		b.Entries[entry.Milestone] = append(b.Entries[entry.Milestone], entry)
	}
	return b, err
}

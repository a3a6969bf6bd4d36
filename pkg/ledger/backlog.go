package ledger

import (
	"context"

	"pawl/pkg/task"
)

// Entry is as much of a task as a line of a list needs.
type Entry struct {
	ID        task.ID
	Milestone task.MilestoneID
	Repo      string
	State     task.State
	Reason    task.Reason
	Undone    bool
	Title     string
}

// Entries lists, oldest first, the tasks of some milestones, and the direct tasks that are open or that ended today.
func (l *Ledger) Entries(ctx context.Context, milestones []task.MilestoneID) ([]Entry, error) {
	return all(ctx, l.db, func(e *Entry) []any {
		return []any{&e.ID, &e.Milestone, &e.Repo, &e.State, &e.Reason, &e.Undone, &e.Title}
	}, `SELECT id, milestone, repo, state, reason, undone, title FROM tasks WHERE milestone IN (SELECT value FROM json_each(?))
		OR milestone = 0 AND (day = ? OR state NOT IN ('committed', 'answered', 'dropped', 'cancelled')) ORDER BY id`, idList(milestones), l.Today())
}

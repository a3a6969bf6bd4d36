package ledger

import (
	"context"

	"pawl/pkg/task"
)

// MilestoneCount is how many of a milestone's tasks are in one state.
type MilestoneCount struct {
	Milestone task.MilestoneID
	State     task.State
	Tasks     int
}

// CountMilestones counts the tasks of some milestones by state.
func (l *Ledger) CountMilestones(ctx context.Context, ids []task.MilestoneID) ([]MilestoneCount, error) {
	return all(ctx, l.db, func(c *MilestoneCount) []any { return []any{&c.Milestone, &c.State, &c.Tasks} },
		`SELECT milestone, state, count(*) FROM tasks INDEXED BY tasks_by_milestone
		WHERE milestone IN (SELECT value FROM json_each(?)) GROUP BY milestone, state`, idList(ids))
}

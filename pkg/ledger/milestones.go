package ledger

import (
	"context"
	"fmt"
	"strings"

	"pawl/pkg/task"
)

const (
	milestoneQuery = `SELECT m.id, e.id, e.title, e.repo, m.title, m.detail, i.text, m.decomposed, m.replanned
		FROM milestones m JOIN epics e ON e.id = m.epic JOIN ideas i ON i.id = e.idea `
	// allParked holds for a milestone m in which something parked, and nothing landed or can still run.
	allParked = `NOT m.replanned AND EXISTS (SELECT 1 FROM tasks WHERE milestone = m.id AND state = 'parked')
		AND NOT EXISTS (SELECT 1 FROM tasks WHERE milestone = m.id AND state NOT IN ('parked', 'blocked', 'dropped'))`
)

func milestoneFields(m *task.Milestone) []any {
	return []any{&m.ID, &m.Epic, &m.EpicTitle, &m.Repo, &m.Title, &m.Detail, &m.Idea, &m.Decomposed, &m.Replanned}
}

// Milestone returns one milestone.
func (l *Ledger) Milestone(ctx context.Context, id task.MilestoneID) (task.Milestone, error) {
	m, err := first(ctx, l.db, milestoneFields, milestoneQuery+"WHERE m.id = ?", id)
	if err == nil && m.ID == 0 {
		err = fmt.Errorf("there is no milestone %s; %w", id, ErrNotFound)
	}
	return m, err
}

// Epic lists an epic's milestones in order.
func (l *Ledger) Epic(ctx context.Context, epic int64) ([]task.Milestone, error) {
	return all(ctx, l.db, milestoneFields, milestoneQuery+"WHERE m.epic = ? ORDER BY m.id", epic)
}

// Unfinished lists the milestones that have work left, in order.
func (l *Ledger) Unfinished(ctx context.Context) ([]task.Milestone, error) {
	return all(ctx, l.db, milestoneFields, milestoneQuery+`WHERE NOT m.decomposed OR EXISTS (SELECT 1 FROM tasks INDEXED BY tasks_by_milestone
		WHERE milestone = m.id AND `+unended+`) ORDER BY m.id`)
}

// Undecomposed lists, in order, the milestones that have no tasks yet and are not behind parked work.
// With urgent, it lists only those that were reopened, or that the tasks of a later milestone are waiting for.
func (l *Ledger) Undecomposed(ctx context.Context, urgent bool) ([]task.Milestone, error) {
	const inEpic = "SELECT 1 FROM milestones other JOIN tasks INDEXED BY tasks_by_milestone ON milestone = other.id WHERE other.epic = m.epic"
	return all(ctx, l.db, milestoneFields, milestoneQuery+`WHERE NOT m.decomposed
		AND NOT EXISTS (`+inEpic+` AND other.id < m.id AND state IN ('parked', 'blocked'))
		AND (NOT ? OR EXISTS (SELECT 1 FROM tasks WHERE milestone = m.id) OR EXISTS (`+inEpic+` AND other.id > m.id AND state = 'pending')) ORDER BY m.id`, urgent)
}

// Emptied lists the milestones that were given no tasks, and so count as done, in a range of days, inclusive.
func (l *Ledger) Emptied(ctx context.Context, from, to task.Day) ([]task.Milestone, error) {
	return all(ctx, l.db, milestoneFields, milestoneQuery+"WHERE m.decomposed AND m.emptied BETWEEN ? AND ? ORDER BY m.id", from, to)
}

// Reopen drops a milestone's tasks that have not started or have parked, so that it is decomposed again.
func (l *Ledger) Reopen(ctx context.Context, id task.MilestoneID) error {
	return l.write(ctx, func(tx *txn) error {
		tx.exec("UPDATE milestones SET decomposed = 0 WHERE id = ?", id)
		tx.replace(id, "'parked', 'blocked', 'ready', 'pending', 'cancelled'")
		tx.settleFrom(id, id)
		return nil
	})
}

// replace drops a milestone's tasks that are in the listed states.
func (tx *txn) replace(milestone task.MilestoneID, states string) {
	ids, err := all(tx.ctx, tx, whole[task.ID], "SELECT id FROM tasks WHERE milestone = ? AND state IN ("+states+") ORDER BY state, id", milestone)
	tx.keep(err)
	for _, id := range ids {
		_, err := tx.update(id, func(e *Edit) error {
			e.Move(task.Dropped, e.Reason, strings.TrimSpace("replaced when milestone "+milestone.String()+" was planned again\n"+e.Detail))
			return nil
		})
		tx.keep(err)
	}
}

// AllParked lists the milestones whose tasks have all parked, or are blocked by those that did, and that were not yet re-planned.
func (l *Ledger) AllParked(ctx context.Context) ([]task.Milestone, error) {
	return all(ctx, l.db, milestoneFields, milestoneQuery+"WHERE m.id IN (SELECT milestone FROM tasks WHERE state = 'parked') AND "+allParked+" ORDER BY m.id")
}

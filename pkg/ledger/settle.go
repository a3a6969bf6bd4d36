package ledger

import (
	"fmt"

	"pawl/pkg/task"
)

// obstacle is something that a task waits for: a task, or with no ID a milestone that has no tasks yet.
type obstacle struct {
	ID        task.ID
	State     task.State
	Milestone task.MilestoneID
}

func obstacleFields(o *obstacle) []any { return []any{&o.ID, &o.State, &o.Milestone} }

// The gravest obstacle comes first, and each part reads one index entry a milestone however many tasks it has.
const (
	earlierMilestones = "SELECT id FROM milestones WHERE epic = (SELECT epic FROM milestones WHERE id = ?1) AND id < ?1"
	earlierObstacle   = `SELECT id, state, milestone FROM tasks INDEXED BY tasks_by_milestone WHERE milestone IN (` + earlierMilestones + `) AND state IN ('parked', 'blocked')
		UNION ALL SELECT id, state, milestone FROM tasks INDEXED BY tasks_by_milestone WHERE NOT ?2 AND milestone IN (` + earlierMilestones + `) AND state = 'cancelled'
		UNION ALL SELECT id, state, milestone FROM tasks INDEXED BY tasks_by_milestone WHERE milestone IN (` + earlierMilestones + `) AND state IN ('pending', 'ready', 'running', 'held', 'handoff')
		UNION ALL SELECT 0, 'pending', id FROM milestones WHERE id IN (` + earlierMilestones + `) AND NOT decomposed
		LIMIT 1`
	directObstacle = `SELECT id, state, 0 FROM dependencies JOIN tasks ON id = needs
		WHERE task = ?1 AND NOT (?2 AND (state = 'cancelled' OR undone)) AND (undone OR state NOT IN ('committed', 'dropped', 'answered')
			OR state = 'dropped' AND milestone IN (SELECT id FROM milestones WHERE id = milestone AND NOT decomposed))
		ORDER BY undone OR state IN ('parked', 'blocked', 'cancelled') DESC LIMIT 1`
)

// standing works out whether a task that has not started is ready, pending or blocked, and on what.
func (tx *txn) standing(t task.Task) (task.State, string) {
	found, err := first(tx.ctx, tx, obstacleFields, directObstacle, t.ID, t.Unbound)
	tx.keep(err)
	if found.State == task.Committed {
		return task.Blocked, fmt.Sprintf("behind %s, which is undone", found.ID)
	}
	if !found.State.Blocks() && t.Milestone != 0 {
		earlier, err := first(tx.ctx, tx, obstacleFields, earlierObstacle, t.Milestone, t.Unbound)
		tx.keep(err)
		if found.State == "" || earlier.State.Blocks() {
			found = earlier
		}
	}
	switch {
	case found.State == "":
		return task.Ready, ""
	case found.State.Blocks():
		return task.Blocked, fmt.Sprintf("behind %s, which is %s", found.ID, found.State)
	case found.Milestone != 0:
		return task.Pending, "waits for milestone " + found.Milestone.String()
	}
	return task.Pending, "waits for " + found.ID.String()
}

// settleAfter passes a task's change of state on to those that wait for it.
func (tx *txn) settleAfter(t task.Task, was task.State) {
	if was.Met() == t.State.Met() && !was.Blocks() && !t.State.Blocks() {
		return
	}
	tx.settleDependants(t.ID)
	if t.Milestone == 0 {
		return
	}
	// While others in its milestone are unfinished, a task that has simply finished changes nothing for later ones.
	if !was.Blocks() && t.State.Met() {
		open, err := one[bool](tx.ctx, tx, `SELECT 1 FROM tasks WHERE milestone = ? AND state IN ('pending', 'ready', 'running', 'held', 'handoff') LIMIT 1`, t.Milestone)
		if tx.keep(err); open {
			return
		}
	}
	tx.settleFrom(t.Milestone+1, t.Milestone)
}

const stillWaiting = " state IN ('pending', 'ready', 'blocked') "

func (tx *txn) settleDependants(id task.ID) {
	tx.settle("SELECT "+summaryColumns+" FROM dependencies CROSS JOIN tasks ON id = task WHERE needs = ? AND"+stillWaiting, id)
}

// settleFrom settles the milestones of member's epic, starting at from.
func (tx *txn) settleFrom(from, member task.MilestoneID) {
	tx.settle("SELECT "+summaryColumns+` FROM tasks INDEXED BY tasks_by_milestone
		WHERE milestone IN (SELECT id FROM milestones WHERE epic = (SELECT epic FROM milestones WHERE id = ?) AND id >= ?) AND`+stillWaiting+"ORDER BY milestone, id", member, from)
}

func (tx *txn) settle(query string, args ...any) {
	waiting, err := all(tx.ctx, tx, summaryFields, query, args...)
	tx.keep(err)
	for _, t := range waiting {
		// Settling one task may already have settled the next.
		t.State, err = one[task.State](tx.ctx, tx, "SELECT state FROM tasks WHERE id = ?", t.ID)
		tx.keep(err)
		was := t.State
		state, detail := tx.standing(t)
		if tx.err != nil || state == was && (state == task.Ready || detail == t.Detail) {
			continue
		}
		tx.exec("UPDATE tasks SET reason = '', detail = ?, updated = ? WHERE id = ?", detail, tx.now.UnixMilli(), t.ID)
		if t.State = state; state == was {
			continue
		}
		tx.setState(t)
		tx.log(t, task.Event{Kind: task.EventState, Text: detail})
		if was.Blocks() != state.Blocks() {
			tx.settleDependants(t.ID)
		}
	}
}

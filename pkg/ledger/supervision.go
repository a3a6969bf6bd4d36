package ledger

import (
	"context"

	"pawl/pkg/task"
)

// Rule answers the call for which the task is Asking, and notes how.
func (e *Edit) Rule(ruling task.Ruling, how string) {
	e.Work.Pending.Ruling = &ruling
	e.Move(task.Running, "", "")
	e.Note(how)
}

// IsAsking is a cheap look at whether a task's agent still waits for a person.
func (l *Ledger) IsAsking(ctx context.Context, id task.ID) (bool, error) {
	return one[bool](ctx, l.db, "SELECT 1 FROM tasks WHERE id = ? AND state = 'running' AND reason = ?", id, task.Approval)
}

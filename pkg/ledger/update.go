package ledger

import (
	"context"
	"fmt"

	"pawl/pkg/task"
)

// Edit is a task in the middle of an update.
type Edit struct {
	*task.Task
	events []task.Event
	renew  bool
}

// Move changes the task's state, and says why.
func (e *Edit) Move(state task.State, reason task.Reason, detail string) {
	e.State, e.Reason, e.Detail = state, reason, detail
}

// Log adds a line to the task's timeline. A change of state adds its own.
func (e *Edit) Log(event task.Event) { e.events = append(e.events, event) }

// Note logs a line of plain text.
func (e *Edit) Note(text string) { e.Log(task.Event{Kind: task.EventNote, Text: text}) }

// RenewAllowance starts the task's budget of calls and cost afresh.
func (e *Edit) RenewAllowance() { e.renew = true }

// Update changes a task as it is now, in one transaction with its timeline and the tasks that wait on it.
// It returns the task as saved: one made ready becomes pending or blocked if its dependencies say so.
func (l *Ledger) Update(ctx context.Context, id task.ID, change func(*Edit) error) (saved task.Task, err error) {
	err = l.write(ctx, func(tx *txn) error {
		saved, err = tx.update(id, change)
		return err
	})
	return saved, err
}

// UpdateAll is Update for several tasks in one transaction.
func (l *Ledger) UpdateAll(ctx context.Context, ids []task.ID, change func(*Edit) error) error {
	return l.write(ctx, func(tx *txn) error {
		for _, id := range ids {
			if _, err := tx.update(id, change); err != nil {
				return err
			}
		}
		return nil
	})
}

func (tx *txn) update(id task.ID, change func(*Edit) error) (task.Task, error) {
	t, err := loadTask(tx.ctx, tx, id)
	if err != nil {
		return t, err
	}
	was, wasFor := t.State, t.Reason
	edit := &Edit{Task: &t}
	if err := change(edit); err != nil {
		return t, err
	}
	if !was.CanBecome(t.State) {
		return t, fmt.Errorf("task %s is %s, and cannot become %s", id, was, t.State)
	}
	if t.State.Waiting() && was != task.Running {
		if state, detail := tx.standing(t); state != task.Ready || t.State != task.Ready {
			edit.Move(state, "", detail)
		}
	}
	if t.State != task.Running || t.Work.Step != task.StepImplement {
		t.Work.Pending = nil
	}
	t.Cancelling = t.Cancelling && t.State == task.Running
	t.Detail, t.Updated = tx.ledger.Redact(t.Detail), tx.now
	tx.exec(`UPDATE tasks SET reason = ?, detail = ?, attempts = ?, cancelling = ?, unbound = ?, commit_id = ?, work = ?, updated = ? WHERE id = ?`,
		t.Reason, t.Detail, t.Attempts, t.Cancelling, t.Unbound, t.Commit, toJSON(t.Work), tx.now.UnixMilli(), id)
	if edit.renew {
		tx.exec("UPDATE tasks SET allowance = (SELECT coalesce(max(id), 0) FROM calls) WHERE id = ?", id)
	}
	for _, event := range edit.events {
		tx.log(t, event)
	}
	if t.State != was || t.Reason != wasFor && t.State != task.Running {
		tx.log(t, task.Event{Kind: task.EventState, Reason: t.Reason, Text: t.Detail})
	}
	if t.State != was {
		tx.setState(t)
		tx.settleAfter(t, was)
	}
	return t, nil
}

func (tx *txn) setState(t task.Task) {
	tx.exec("UPDATE tasks SET state = ?, day = ?, owes_review = 0 WHERE id = ?", t.State, task.DayOf(tx.now), t.ID)
	if t.State != task.Committed {
		return
	}
	// Undoing a revert brings back what that undid.
	for undone := true; t.Work.Request.Undoes != 0 && tx.err == nil; undone = !undone {
		tx.exec("UPDATE tasks SET undone = ? WHERE id = ?", undone, t.Work.Request.Undoes)
		var err error
		t, err = loadTask(tx.ctx, tx, t.Work.Request.Undoes)
		tx.keep(err)
		tx.settleDependants(t.ID)
		tx.settleFrom(t.Milestone, t.Milestone)
	}
}

// Explain says why a repo's ready tasks are not being started. An empty reason takes back earlier ones of the given codes.
func (l *Ledger) Explain(ctx context.Context, repo string, reason task.Reason, detail string, replaces ...task.Reason) error {
	stale, args := ` WHERE state = 'ready' AND repo = ?1 AND (reason != ?2 OR detail != ?3)`, []any{repo, reason, l.Redact(detail)}
	if reason == "" {
		stale, args = ` WHERE state = 'ready' AND reason != '' AND repo = ?1 AND ?2 = ?3 AND reason IN (SELECT value FROM json_each(?4))`, append(args, toJSON(replaces))
	}
	if found, err := one[bool](ctx, l.db, "SELECT 1 FROM tasks"+stale+" LIMIT 1", args...); err != nil || !found {
		return err
	}
	return l.exec(ctx, "UPDATE tasks SET reason = ?2, detail = ?3"+stale, args...)
}

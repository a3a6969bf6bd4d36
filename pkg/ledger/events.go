package ledger

import (
	"context"

	"pawl/pkg/task"
)

func (tx *txn) log(t task.Task, e task.Event) {
	e.Task, e.At, e.State, e.Text = t.ID, tx.now, t.State, tx.ledger.Redact(e.Text)
	e.ID = tx.exec("INSERT INTO events (task, at, day, kind, state, reason, step, millis, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		e.Task, e.At.UnixMilli(), task.DayOf(e.At), e.Kind, e.State, e.Reason, e.Step, e.Millis, e.Text)
	tx.events = append(tx.events, e)
}

const eventQuery = "SELECT id, task, at, kind, state, reason, step, millis, text FROM events "

func eventFields(e *task.Event) []any {
	return []any{&e.ID, &e.Task, millis{&e.At}, &e.Kind, &e.State, &e.Reason, &e.Step, &e.Millis, &e.Text}
}

// Timeline lists a task's events, oldest first.
func (l *Ledger) Timeline(ctx context.Context, id task.ID) ([]task.Event, error) {
	return all(ctx, l.db, eventFields, eventQuery+"WHERE task = ? ORDER BY id", id)
}

// EventsAfter lists up to limit events, of every task and process, that follow the one with this id.
func (l *Ledger) EventsAfter(ctx context.Context, id int64, limit int) ([]task.Event, error) {
	return all(ctx, l.db, eventFields, eventQuery+"WHERE id > ? ORDER BY id LIMIT ?", id, limit)
}

// LastEvent returns the id of the newest event.
func (l *Ledger) LastEvent(ctx context.Context) (int64, error) {
	return one[int64](ctx, l.db, "SELECT coalesce(max(id), 0) FROM events")
}

// Failures is how many attempts failed for one reason.
type Failures struct {
	Reason   task.Reason `json:"reason"`
	Attempts int         `json:"attempts"`
}

// Failures counts the failed attempts of a range of days, inclusive, the commonest reason first.
func (l *Ledger) Failures(ctx context.Context, from, to task.Day) ([]Failures, error) {
	return all(ctx, l.db, func(f *Failures) []any { return []any{&f.Reason, &f.Attempts} },
		"SELECT reason, count(*) FROM events WHERE kind = 'failed' AND day BETWEEN ? AND ? GROUP BY reason ORDER BY 2 DESC, 1", from, to)
}

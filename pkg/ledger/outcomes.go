package ledger

import (
	"context"

	"pawl/pkg/task"
)

// Tally is what came of one day's work.
type Tally struct {
	Day task.Day `json:"day"`
	// Commits leaves out reverts, and the commits that they undid.
	Commits int `json:"commits"`
	Dropped int `json:"dropped"`
}

// Tallies counts a range of days, inclusive. A day with nothing to count is left out.
func (l *Ledger) Tallies(ctx context.Context, from, to task.Day) ([]Tally, error) {
	return all(ctx, l.db, func(t *Tally) []any { return []any{&t.Day, &t.Commits, &t.Dropped} },
		`SELECT day, sum(state = 'committed'), sum(state = 'dropped') FROM tasks INDEXED BY tasks_by_day
		WHERE state IN ('committed', 'dropped') AND day BETWEEN ? AND ? AND NOT is_undo AND NOT undone GROUP BY day`, from, to)
}

// FirstTry is how many tasks landed for good with no setback, of all that landed or were parked.
type FirstTry struct {
	Landed int `json:"landed"`
	Of     int `json:"of"`
}

// FirstTry counts the tasks that ended in a range of days, inclusive. It reads timelines, because a retry resets a task's attempts.
func (l *Ledger) FirstTry(ctx context.Context, from, to task.Day) (FirstTry, error) {
	return first(ctx, l.db, func(f *FirstTry) []any { return []any{&f.Landed, &f.Of} },
		`SELECT count(*) FILTER (WHERE state = 'committed' AND NOT undone AND attempts <= 1 AND NOT EXISTS (
			SELECT 1 FROM events WHERE task = tasks.id AND (events.kind = 'failed' OR events.state IN ('parked', 'handoff'))
		)), count(*) FROM tasks INDEXED BY tasks_by_day WHERE state IN ('committed', 'parked') AND day BETWEEN ? AND ? AND NOT is_undo`, from, to)
}

package ledger

import (
	"context"
	"strings"
	"time"
)

// Row is a task as text, for a table.
type Row struct {
	ID, Repo, Milestone, Kind, State, Reason, Attempts, Commit, Undone string
	Updated                                                            time.Time
	Title, Detail                                                      string
}

// EachRow visits every task, oldest first. It is quicker than EachTask: the driver pays for each column,
// so those that cannot hold a space come as one.
func (l *Ledger) EachRow(ctx context.Context, visit func(Row) error) error {
	return each(ctx, l.db, func(r *Row) []any { return []any{&r.ID, millis{&r.Updated}, &r.Title, &r.Detail} }, func(r Row) error {
		words := r.ID
		for _, field := range []*string{&r.ID, &r.Milestone, &r.Kind, &r.State, &r.Reason, &r.Attempts, &r.Commit, &r.Undone} {
			*field, words, _ = strings.Cut(words, " ")
		}
		r.Repo = words
		return visit(r)
	}, `SELECT printf('t%d %s %s %s %s %d %s %s %s', id, iif(milestone, 'm' || milestone, ''), kind, state, reason, attempts, commit_id,
		iif(undone, 'true', 'false'), repo), updated, title, detail FROM tasks ORDER BY id`)
}

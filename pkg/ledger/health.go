package ledger

import "context"

// LastVerdict returns an agent's newest call that says whether its login and model work, or the zero Call.
func (l *Ledger) LastVerdict(ctx context.Context, agent string) (Call, error) {
	return first(ctx, l.db, func(c *Call) []any { return []any{&c.ID, millis{&c.At}, &c.Model, &c.Outcome} },
		"SELECT id, at, model, outcome FROM calls WHERE agent = ? AND outcome IN ('ok', 'auth', 'model') ORDER BY id DESC LIMIT 1", agent)
}

package ledger

import (
	"context"
	"time"
)

// Fact returns a small value that outlives a run, or "" when there is none.
func (l *Ledger) Fact(ctx context.Context, key string) (string, error) {
	return one[string](ctx, l.db, "SELECT value FROM facts WHERE key = ?", key)
}

// SetFact stores a value for Fact.
func (l *Ledger) SetFact(ctx context.Context, key, value string) error {
	return l.exec(ctx, "INSERT OR REPLACE INTO facts (key, value) VALUES (?, ?)", key, l.Redact(value))
}

// Passed reports whether a tree has passed a command before, and how long that took.
func (l *Ledger) Passed(ctx context.Context, key string) (time.Duration, bool) {
	took, err := all(ctx, l.db, whole[int64], "SELECT millis FROM passes WHERE key = ?", key)
	if err != nil || len(took) == 0 {
		return 0, false
	}
	return time.Duration(took[0]) * time.Millisecond, true
}

// RecordPass stores a pass for Passed.
func (l *Ledger) RecordPass(ctx context.Context, key string, took time.Duration) error {
	return l.exec(ctx, "INSERT OR REPLACE INTO passes (key, at, millis) VALUES (?, ?, ?)", key, l.Now().UnixMilli(), took.Milliseconds())
}

// ForgetPass drops a pass that could not be repeated.
func (l *Ledger) ForgetPass(ctx context.Context, key string) error {
	return l.exec(ctx, "DELETE FROM passes WHERE key = ?", key)
}

// ForgetPasses drops the passes that are older than a moment.
func (l *Ledger) ForgetPasses(ctx context.Context, before time.Time) error {
	return l.exec(ctx, "DELETE FROM passes WHERE at < ?", before.UnixMilli())
}

// Bench is an agent's model that is not to be called until its quota resets.
type Bench struct {
	Agent  string    `json:"agent"`
	Model  string    `json:"model"`
	Until  time.Time `json:"until"`
	Detail string    `json:"detail"`
}

// SetBench remembers a bench across runs.
func (l *Ledger) SetBench(ctx context.Context, b Bench) error {
	return l.exec(ctx, "INSERT OR REPLACE INTO benches (agent, model, until, detail) VALUES (?, ?, ?, ?)", b.Agent, b.Model, b.Until.UnixMilli(), l.Redact(b.Detail))
}

// Benches lists the benches that are in force.
func (l *Ledger) Benches(ctx context.Context) ([]Bench, error) {
	return all(ctx, l.db, func(b *Bench) []any { return []any{&b.Agent, &b.Model, millis{&b.Until}, &b.Detail} },
		"SELECT agent, model, until, detail FROM benches WHERE until > ? ORDER BY agent", l.Now().UnixMilli())
}

// ClearBenches lets every agent be tried again at once.
func (l *Ledger) ClearBenches(ctx context.Context) error { return l.exec(ctx, "DELETE FROM benches") }

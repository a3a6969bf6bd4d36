package ledger

import (
	"context"
	"slices"

	"pawl/pkg/task"
)

// sharedCall is a call as one ledger hands it to another. Its time and transcript tell it from every other.
type sharedCall struct {
	Call
	at  int64
	day task.Day
}

// ShareCalls puts a scratch ledger on the same budget as the home's. The home gets each call that the scratch ledger's
// tasks made, with no task, and the scratch ledger gets the rest of today's. It may be repeated at any time.
func (l *Ledger) ShareCalls(ctx context.Context, scratch *Ledger) error {
	const ofTasks, ofToday = "id IN (SELECT call FROM call_tasks)", "day = ?"
	ctx = context.WithoutCancel(ctx)
	made, err := scratch.sharedCalls(ctx, ofTasks)
	if err != nil {
		return err
	}
	if err := l.takeCalls(ctx, made); err != nil {
		return err
	}
	today, err := l.sharedCalls(ctx, ofToday, l.Today())
	if err != nil {
		return err
	}
	return scratch.takeCalls(ctx, today)
}

func (l *Ledger) sharedCalls(ctx context.Context, where string, args ...any) ([]sharedCall, error) {
	return all(ctx, l.db, func(c *sharedCall) []any {
		return []any{&c.ID, &c.at, &c.day, &c.Repo, &c.Agent, &c.Model, &c.Role, &c.Transcript, &c.Outcome, &c.Refused, &c.Millis, &c.InputTokens, &c.OutputTokens, &c.USD}
	}, `SELECT id, at, day, repo, agent, model, role, transcript, outcome, refused, millis, input_tokens, output_tokens, usd
		FROM calls WHERE `+where+" ORDER BY id", args...)
}

// takeCalls adds the calls that are new here, and the endings of those that were still running. With neither, it writes nothing.
func (l *Ledger) takeCalls(ctx context.Context, calls []sharedCall) error {
	if len(calls) == 0 {
		return nil
	}
	type identity struct {
		at         int64
		transcript string
	}
	here, err := l.sharedCalls(ctx, "day >= ?", calls[0].day)
	known := make(map[identity]sharedCall, len(here))
	for _, c := range here {
		known[identity{c.at, c.Transcript}] = c
	}
	calls = slices.DeleteFunc(calls, func(c sharedCall) bool {
		old, ok := known[identity{c.at, c.Transcript}]
		return ok && (old.Outcome != "" || c.Outcome == "")
	})
	if err != nil || len(calls) == 0 {
		return err
	}
	return l.write(ctx, func(tx *txn) error {
		for _, c := range calls {
			id := known[identity{c.at, c.Transcript}].ID
			if id == 0 {
				id = tx.exec("INSERT INTO calls (at, day, repo, agent, model, role, tasks, transcript) VALUES (?, ?, ?, ?, ?, ?, 0, ?)",
					c.at, c.day, c.Repo, c.Agent, c.Model, c.Role, c.Transcript)
			}
			tx.exec("UPDATE calls SET outcome = ?, refused = ?, millis = ?, input_tokens = ?, output_tokens = ?, usd = ? WHERE id = ?",
				c.Outcome, c.Refused, c.Millis, c.InputTokens, c.OutputTokens, c.USD, id)
		}
		return nil
	})
}

// ShareBenches gives another ledger the benches that are in force in this one.
func (l *Ledger) ShareBenches(ctx context.Context, other *Ledger) error {
	benches, err := l.Benches(ctx)
	for _, b := range benches {
		if err := other.SetBench(ctx, b); err != nil {
			return err
		}
	}
	return err
}

package ledger

import (
	"context"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/task"
)

// Call is one paid call of an agent.
type Call struct {
	ID    int64     `json:"id"`
	At    time.Time `json:"at"`
	Repo  string    `json:"repo"`
	Agent string    `json:"agent"`
	Model string    `json:"model"`
	Role  task.Role `json:"role"`
	// Transcript is the file that the call's output streams to.
	Transcript string `json:"transcript"`
	CallEnd
}

// CallEnd is what is known of a call once it is over. A nil figure is unknown.
type CallEnd struct {
	// Outcome is "ok" or the kind of failure. It is empty while the call runs, and after a crash.
	Outcome string `json:"outcome"`
	// Refused means that the provider did no work, so the call counts against the day but not against its tasks.
	Refused      bool     `json:"-"`
	Millis       int64    `json:"ms"`
	InputTokens  *int64   `json:"input_tokens"`
	OutputTokens *int64   `json:"output_tokens"`
	USD          *float64 `json:"usd"`
}

// Reservation asks to make a call.
type Reservation struct {
	Call
	Tasks []task.ID
	// Then is how many more calls must be affordable for this one to be of any use.
	// For an implementation that is its review, which is then set aside.
	Then int
}

// Reserve records a call before it starts, or refuses with a *BudgetError. Nothing ever refunds it.
func (l *Ledger) Reserve(ctx context.Context, r Reservation, budget config.Budget) (id int64, err error) {
	err = l.write(ctx, func(tx *txn) error {
		if err := afford(ctx, tx, task.DayOf(tx.now), r, budget); err != nil {
			return err
		}
		id = tx.exec("INSERT INTO calls (at, day, repo, agent, model, role, tasks, transcript) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
			tx.now.UnixMilli(), task.DayOf(tx.now), r.Repo, r.Agent, r.Model, r.Role, len(r.Tasks), r.Transcript)
		for _, t := range r.Tasks {
			tx.exec("INSERT INTO call_tasks (task, call) VALUES (?, ?)", t, id)
			tx.exec("UPDATE tasks SET owes_review = ? WHERE id = ?", r.Role == task.RoleImplement && r.Then > 0, t)
		}
		return nil
	})
	return id, err
}

// Finish records how a call ended.
func (l *Ledger) Finish(ctx context.Context, id int64, end CallEnd) error {
	return l.exec(ctx, "UPDATE calls SET outcome = ?, refused = ?, millis = ?, input_tokens = ?, output_tokens = ?, usd = ? WHERE id = ?",
		end.Outcome, end.Refused, end.Millis, end.InputTokens, end.OutputTokens, end.USD, id)
}

// Calls lists a task's calls, oldest first.
func (l *Ledger) Calls(ctx context.Context, id task.ID) ([]Call, error) {
	return all(ctx, l.db, func(c *Call) []any {
		return []any{&c.ID, millis{&c.At}, &c.Repo, &c.Agent, &c.Model, &c.Role, &c.Transcript, &c.Outcome, &c.Millis, &c.InputTokens, &c.OutputTokens, &c.USD}
	}, `SELECT id, at, repo, agent, model, role, transcript, outcome, millis, input_tokens, output_tokens, usd
		FROM call_tasks JOIN calls ON id = call WHERE task = ? ORDER BY id`, id)
}

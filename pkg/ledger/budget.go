package ledger

import (
	"context"
	"fmt"

	"pawl/pkg/config"
	"pawl/pkg/task"
)

// BudgetError is a call that a ceiling does not allow.
type BudgetError struct {
	// Task is the one whose own allowance is spent; zero when it is the day's.
	Task task.ID
	// SetAside means that only calls set aside for work under way stand in the way, so it may be allowed later today.
	SetAside bool
	text     string
}

func (e *BudgetError) Error() string { return e.text }

// spent is the calls made so far and their reported cost.
type spent struct {
	calls int
	usd   float64
	// mean is the cost of a call, as far as it is known; running is how many have yet to report theirs.
	mean    float64
	running int
}

func spentFields(s *spent) []any { return []any{&s.calls, &s.usd, &s.mean, &s.running} }

// Afford reports whether Reserve would allow a call now.
func (l *Ledger) Afford(ctx context.Context, r Reservation, budget config.Budget) error {
	return afford(ctx, l.db, l.Today(), r, budget)
}

func afford(ctx context.Context, q querier, today task.Day, r Reservation, budget config.Budget) error {
	for _, id := range r.Tasks {
		if err := affordTask(ctx, q, id, r, budget); err != nil {
			return err
		}
	}
	if budget.CallsPerDay == 0 && budget.USDPerDay == 0 {
		return nil
	}
	day, err := first(ctx, q, spentFields, `SELECT count(*), total(usd), coalesce(avg(usd) FILTER (WHERE (role IN ('plan', 'decompose')) = ?), 0),
		count(*) FILTER (WHERE outcome = '') FROM calls WHERE day = ?`, r.Role == task.RolePlan || r.Role == task.RoleDecompose, today)
	if err != nil {
		return err
	}
	owed, err := one[int](ctx, q, "SELECT count(*) FROM tasks WHERE owes_review AND id NOT IN (SELECT value FROM json_each(?))", idList(r.Tasks))
	if err != nil {
		return err
	}
	if limit, needed := budget.CallsPerDay, day.calls+1+r.Then; limit > 0 && needed+owed > limit {
		return &BudgetError{SetAside: needed <= limit, text: fmt.Sprintf(
			"today's budget of %d agent calls is used up (%d made); work goes on tomorrow, or raise budget.calls_per_day in system.yaml", limit, day.calls)}
	}
	// A cost is known only afterwards, so calls to come count at the day's mean, that of plans apart from that of tasks.
	// A review of paid work needs only some room.
	expected := day.usd
	if r.Role != task.RoleReview {
		expected += day.mean * float64(day.running+owed+1+r.Then)
	}
	if limit := budget.USDPerDay; limit > 0 && (day.usd >= limit || expected > limit) {
		return &BudgetError{SetAside: day.usd+day.mean*float64(1+r.Then) <= limit, text: fmt.Sprintf(
			"today's budget of $%.2f would not cover the next calls ($%.2f reported); work goes on tomorrow, or raise budget.usd_per_day in system.yaml", limit, day.usd)}
	}
	return nil
}

func affordTask(ctx context.Context, q querier, id task.ID, r Reservation, budget config.Budget) error {
	own, err := first(ctx, q, spentFields, `SELECT count(*) FILTER (WHERE NOT refused), total(usd / tasks), coalesce(avg(usd / tasks), 0), 0
		FROM call_tasks JOIN calls ON id = call WHERE task = ?1 AND call > (SELECT allowance FROM tasks WHERE id = ?1)`, id)
	if err != nil {
		return err
	}
	if limit := budget.CallsPerTask; limit > 0 && own.calls+1+r.Then > limit {
		return &BudgetError{Task: id, text: fmt.Sprintf(
			"the task has made %d of its %d agent calls (budget.calls_per_task) and needs %d more; `pawl retry %s` opens a new allowance", own.calls, limit, 1+r.Then, id)}
	}
	if limit := budget.USDPerTask; limit > 0 && own.usd+own.mean*float64(r.Then) >= limit {
		return &BudgetError{Task: id, text: fmt.Sprintf(
			"the task has cost $%.2f of its $%.2f (budget.usd_per_task); `pawl retry %s` opens a new allowance", own.usd, limit, id)}
	}
	return nil
}

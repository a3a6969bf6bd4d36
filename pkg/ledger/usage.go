package ledger

import (
	"context"
	"fmt"

	"pawl/pkg/task"
)

// Usage sums the calls of one day, repo, agent and role. A nil figure was reported by none of them.
type Usage struct {
	Day          task.Day  `json:"day"`
	Repo         string    `json:"repo"`
	Agent        string    `json:"agent"`
	Role         task.Role `json:"role"`
	Calls        int       `json:"calls"`
	InputTokens  *int64    `json:"input_tokens"`
	OutputTokens *int64    `json:"output_tokens"`
	USD          *float64  `json:"usd"`
	// Unpriced counts the calls whose cost is unknown, and so is not in USD.
	Unpriced int `json:"unpriced_calls"`
}

// Usage sums the calls of a range of days, inclusive.
func (l *Ledger) Usage(ctx context.Context, from, to task.Day) ([]Usage, error) {
	return all(ctx, l.db, func(u *Usage) []any {
		return []any{&u.Day, &u.Repo, &u.Agent, &u.Role, &u.Calls, &u.InputTokens, &u.OutputTokens, &u.USD, &u.Unpriced}
	}, `SELECT day, repo, agent, role, count(*), sum(input_tokens), sum(output_tokens), sum(usd), count(*) - count(usd)
		FROM calls WHERE day BETWEEN ? AND ? GROUP BY day, repo, agent, role`, from, to)
}

// Total adds up usage. A figure that nobody reported stays unknown.
func Total(usage []Usage) (total Usage) {
	for _, u := range usage {
		total.Calls += u.Calls
		total.Unpriced += u.Unpriced
		total.InputTokens, total.OutputTokens, total.USD = plus(total.InputTokens, u.InputTokens), plus(total.OutputTokens, u.OutputTokens), plus(total.USD, u.USD)
	}
	return total
}

func plus[N int64 | float64](a, b *N) *N {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(*a + *b)
}

// Cost words the cost, and never passes off what is unknown as nothing.
func (u Usage) Cost() string {
	switch {
	case u.Calls == 0:
		return "$0.00"
	case u.USD != nil && u.Unpriced > 0:
		return fmt.Sprintf("%s, plus %d of unknown cost", Dollars(u.USD), u.Unpriced)
	}
	return Dollars(u.USD)
}

// Dollars words an amount that may be unknown.
func Dollars(usd *float64) string {
	switch {
	case usd == nil:
		return "unknown"
	case *usd < 0.1:
		return fmt.Sprintf("$%.4f", *usd)
	}
	return fmt.Sprintf("$%.2f", *usd)
}

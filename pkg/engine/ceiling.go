package engine

import (
	"context"
	"fmt"
	"sync"

	"pawl/pkg/task"
)

// ceiling holds max_daily_commits at the last moment, whatever let a task start.
type ceiling struct {
	mu sync.Mutex
	// landing are the tasks in the merge queues.
	landing map[task.ID]bool
}

type ceilingError int

func (e ceilingError) Error() string {
	return fmt.Sprintf("today's ceiling of %d commits is reached (max_daily_commits)", int(e))
}

// admitLanding claims one of the day's commits for a task, until endLanding.
func (r *run) admitLanding(ctx context.Context, id task.ID) error {
	r.ceiling.mu.Lock()
	defer r.ceiling.mu.Unlock()
	today := r.Ledger.Today()
	commits, err := r.Ledger.Commits(ctx, today, today)
	if err != nil {
		return err
	}
	total := len(r.ceiling.landing)
	for _, c := range commits {
		total += c.Commits
	}
	if limit := r.Config.System.MaxDailyCommits; total >= limit {
		return ceilingError(limit)
	}
	r.ceiling.landing[id] = true
	return nil
}

// endLanding gives the claim up in the same instant that record puts the outcome in the ledger, so that no commit counts twice.
func (r *run) endLanding(id task.ID, record func() error) error {
	r.ceiling.mu.Lock()
	defer r.ceiling.mu.Unlock()
	delete(r.ceiling.landing, id)
	return record()
}

// Package engine takes tasks from ready to committed, many at once.
//
// One goroutine, the run's loop, decides from the ledger what to start. Each started task is a flight: a goroutine
// that does the task's next step, saves the result, and goes on until the task is no longer running. A retry is a new
// flight, so a run that is killed and a run that carries on take the same path.
package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"pawl/pkg/crew"
	"pawl/pkg/forge"
	"pawl/pkg/project"
	"pawl/pkg/task"
)

// Engine runs tasks. Its caller holds the run lock.
type Engine struct {
	*crew.Crew
	Projects *project.Set
	// Unanswered, if set, is called once a supervised agent has waited a while for a person.
	Unanswered func(context.Context)

	connect   sync.Once
	github    *forge.Paced
	githubErr error
}

// Options narrow a run.
type Options struct {
	// Now ignores work hours.
	Now bool
	// Repo keeps planned work to one repo.
	Repo string
	// Limit is the most planned tasks to start, in place of what is left of the day's target.
	Limit int
	// Asked starts no planned work: only direct tasks, and the candidates that a person has approved or written.
	Asked bool
	// Only runs one task and nothing else. An undo runs even while the kill switch is set.
	Only task.ID
	// After is an Outdated run for this one to carry on, within the same limit and time.
	After *Summary
}

// Summary is what a run did.
type Summary struct {
	Committed int           `json:"committed"`
	Parked    int           `json:"parked"`
	Held      int           `json:"held"`
	Dropped   int           `json:"dropped"`
	Calls     int           `json:"calls"`
	Took      time.Duration `json:"-"`
	// Ended says why the run went no further.
	Ended string `json:"ended"`
	// Reset is when a quota that the run did not wait for comes back, if there is one.
	Reset time.Time `json:"-"`
	// Outdated means that the run ended only because the configuration changed.
	Outdated bool `json:"-"`

	run *run
}

// The causes with which a flight's context ends.
var (
	errStopped   = errors.New("stopped by the kill switch; `pawl resume` lifts it")
	errOvertime  = errors.New("the run reached its time limit, timeouts.run")
	errCancelled = errors.New("cancelled")
)

// Run works until there is nothing more that it may do. An error means that the ledger itself failed.
func (e *Engine) Run(ctx context.Context, options Options) (Summary, error) {
	if err := e.Recover(ctx); err != nil {
		return Summary{}, err
	}
	r := newRun(e, options)
	err := r.loop(ctx)
	r.releaseRefs(context.WithoutCancel(ctx))
	r.summary.Calls += e.Calls()
	r.summary.Took, r.summary.run = time.Since(r.started), r
	return r.summary, err
}

// Start is a task that a run would start, and with whom.
type Start struct {
	task.Task
	Agent string `json:"agent"`
	// Route says why that agent's pool was chosen.
	Route string `json:"route"`
}

// Preview lists the tasks that a run would start first, and why it would go no further. It changes nothing.
func (e *Engine) Preview(ctx context.Context, options Options) ([]Start, string, error) {
	r := newRun(e, options)
	r.dry = true
	view, err := r.look(ctx)
	if err != nil {
		return nil, "", err
	}
	upcoming, err := r.upcoming(ctx, view, max(e.Config.System.DailyTarget, options.Limit))
	starts := []Start{}
	for _, t := range upcoming {
		starts = append(starts, e.Route(t))
	}
	if r.Config.Home.Stopped() {
		return starts, errStopped.Error(), err
	}
	return starts, r.limited(view), err
}

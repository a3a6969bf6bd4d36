package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"pawl/pkg/task"
)

// tick is how soon a run notices the kill switch, a cancellation, an approval or a direct task.
const tick = 200 * time.Millisecond

// longestAskedWait is how long a run that takes no planned work waits for a quota. It keeps out the runs that would.
const longestAskedWait = 2 * time.Minute

// run is the state of one Run. Only the loop's goroutine touches it, but for the fields marked as shared.
type run struct {
	*Engine
	started time.Time
	options Options
	dry     bool
	repos   []*repo
	summary Summary

	// news carries what other goroutines want done to the run.
	news    chan func()
	flights map[task.ID]*flight
	// lanes counts the flights that are implementing, and errands the briefs and base checks under way.
	lanes, errands int
	briefing       map[task.ID]bool
	// admitted are the planned tasks that have been started, which count against the limit.
	admitted map[task.ID]bool
	held     map[task.ID]bool
	resting  map[task.ID]rest
	// obstacle is the latest thing that kept a ready task from starting, and wake is when that may pass.
	obstacle string
	wake     time.Time
	failure  error
	halt     context.CancelCauseFunc

	// Shared: whether any reviewer has answered, and the commits that are about to land.
	reviewerSeen atomic.Bool
	ceiling      ceiling
}

// rest keeps a task that could not go on from being tried again at once.
type rest struct {
	// seen is the task's last change. Any later one, such as a person's retry, ends the rest.
	seen time.Time
	// until is zero for the rest of the run. With awaited, the run stays alive for it.
	until   time.Time
	awaited bool
}

func newRun(e *Engine, options Options) *run {
	r := &run{
		Engine: e, options: options,
		started: time.Now(), admitted: map[task.ID]bool{}, held: map[task.ID]bool{},
		news: make(chan func(), 64), flights: map[task.ID]*flight{}, briefing: map[task.ID]bool{}, resting: map[task.ID]rest{},
		ceiling: ceiling{landing: map[task.ID]bool{}},
	}
	if options.After != nil {
		r.carryOn(options.After.run)
	}
	for _, entry := range e.Config.Repos {
		r.repos = append(r.repos, &repo{Repo: entry, run: r})
	}
	return r
}

// carryOn takes over from a run whose configuration has changed. Work that rested is tried again, as the change
// may have been its mend, but for what waits on the same agents as before.
func (r *run) carryOn(last *run) {
	r.summary, r.started, r.admitted, r.held = last.summary, last.started, last.admitted, last.held
	r.summary.Outdated, r.summary.run = false, nil
	if r.Inherit(last.Crew) {
		r.resting = last.resting
		maps.DeleteFunc(r.resting, func(_ task.ID, rest rest) bool { return !rest.awaited })
	}
}

// deadline is by the wall clock, which goes on while the machine sleeps.
func (r *run) deadline() time.Time { return r.started.Round(0).Add(r.Config.System.Timeouts.Run) }

func (r *run) repo(name string) *repo {
	i := slices.IndexFunc(r.repos, func(p *repo) bool { return strings.EqualFold(p.Name, name) })
	if i < 0 {
		return nil
	}
	return r.repos[i]
}

func (r *run) loop(ctx context.Context) error {
	ctx, r.halt = context.WithCancelCause(ctx)
	defer r.halt(nil)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for announced := (time.Time{}); ; {
		if r.watch(ctx); ctx.Err() == nil && !r.Outdated() {
			r.check(r.dispatch(ctx))
		}
		switch {
		case len(r.flights) > 0 || r.errands > 0:
		case ctx.Err() != nil:
			r.summary.Ended = context.Cause(ctx).Error()
			return r.failure
		case r.Outdated():
			r.summary.Outdated = true
			return nil
		case !r.worthWaitingFor(r.wake):
			r.summary.Reset = r.wake
			return nil
		case !r.wake.Equal(announced):
			announced = r.wake
			r.Log.Log().Msgf("waiting for quota until %s", r.wake.Local().Format("15:04:05"))
		}
		select {
		case apply := <-r.news:
			for apply(); len(r.news) > 0; {
				(<-r.news)()
			}
		case <-ticker.C:
		}
	}
}

// check ends the run on an error of the ledger's, without which nothing can be done safely.
func (r *run) check(err error) {
	if err != nil {
		r.failure = errors.Join(r.failure, err)
		r.halt(err)
	}
}

// watch passes on the kill switch, the time limit and cancellations.
func (r *run) watch(ctx context.Context) {
	if r.Config.Home.Stopped() && !r.undoing(ctx) {
		r.halt(errStopped)
	}
	if time.Now().After(r.deadline()) {
		r.halt(errOvertime)
	}
	if len(r.flights) == 0 {
		return
	}
	cancelling, err := r.Ledger.Cancelling(ctx)
	r.check(err)
	for _, id := range cancelling {
		if f := r.flights[id]; f != nil {
			f.cancel(errCancelled)
		}
	}
}

func (r *run) undoing(ctx context.Context) bool {
	if r.options.Only == 0 {
		return false
	}
	t, err := r.Ledger.Task(ctx, r.options.Only)
	return err == nil && t.Work.Request.Undoes != 0
}

func (r *run) inHours(at time.Time) bool {
	return r.options.Now || r.Config.System.WorkHours.Contains(at)
}

// worthWaitingFor reports whether a quota's reset falls within this run's hours.
func (r *run) worthWaitingFor(reset time.Time) bool {
	if reset.IsZero() || reset.After(r.deadline()) || r.options.Asked && time.Until(reset) > longestAskedWait {
		return false
	}
	closes, bounded := r.Config.System.WorkHours.End(time.Now())
	return r.options.Now || !bounded || reset.Before(closes)
}

// wakeAt notes a time at which work may become possible.
func (r *run) wakeAt(at time.Time) {
	if !at.IsZero() && (r.wake.IsZero() || at.Before(r.wake)) {
		r.wake = at
	}
}

// errand runs a job beside the loop, then applies what it returns.
func (r *run) errand(job func() func()) {
	r.errands++
	go func() {
		apply := job()
		r.news <- func() {
			r.errands--
			apply()
		}
	}()
}

func (r *run) isResting(t task.Task) bool {
	rest, ok := r.resting[t.ID]
	if !ok || !rest.seen.Equal(t.Updated) || !rest.until.IsZero() && time.Now().After(rest.until) {
		return false
	}
	if rest.awaited {
		r.wakeAt(rest.until)
	}
	return true
}

package schedule

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"pawl/pkg/config"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

const (
	poll = 20 * time.Millisecond
	// glance outlasts a look at a lock by Results or by a report.
	glance = time.Second
	// together is how far apart a scheduler may start jobs that fired at one wake.
	together = 15 * time.Minute
	// planTries bounds what hourly runs spend on a plan that keeps failing.
	planTries = 3
)

// ErrSkipped is what Work returns, with its summary, for a job that was not allowed to work. That is no failure, and no try.
var ErrSkipped = errors.New("skipped")

// Runner does the jobs that a scheduler starts, each in a process of its own.
type Runner struct {
	Home config.Home
	// PlanAt is when the day's plan is due.
	PlanAt config.Clock
	// Work does a job and sums it up on one line.
	Work func(context.Context, Job) (string, error)
	// Redact is applied to an error before it is recorded or sent.
	Redact func(string) string
	// Alert tells the user of a failure. If it fails, it is tried again at the job's next failure.
	Alert func(context.Context, Result) error
	// A report gives the other jobs HeadStart to begin, and waits at most Patience for them to end.
	HeadStart, Patience time.Duration
}

// Do waits for a job's turn, does it and records the result.
//
// No scheduler orders jobs that fire together. So a run does the day's plan first if that is still owed,
// and the plan's own process, when it comes, finds it done.
func (r Runner) Do(ctx context.Context, job Job) error {
	arrived := time.Now()
	release, err := r.take(ctx, job)
	if err != nil {
		return r.cannotStart(ctx, job, err)
	}
	defer release()
	switch last := loadResult(r.Home, job); {
	case job == Plan && last.By == Run && last.Outcome == Done && arrived.Sub(last.Ended) < together:
		return nil
	case job == Run:
		r.planFirst(ctx)
	case job == Report:
		r.awaitOthers(ctx)
	}
	return r.perform(ctx, job, job)
}

// take holds a job's lock. A plan waits for it, as a run may be planning; any other job that is on is not doubled.
func (r Runner) take(ctx context.Context, job Job) (release func(), err error) {
	if err := os.MkdirAll(stateDir(r.Home), 0o700); err != nil {
		return nil, err
	}
	if job != Plan {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, glance)
		defer cancel()
	}
	lock := flock.New(jobFile(r.Home, job, ".lock"))
	if _, err := lock.TryLockContext(ctx, poll); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() { _ = lock.Close() }, nil
}

func (r Runner) cannotStart(ctx context.Context, job Job, err error) error {
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return nil
	}
	return errors.Join(err, r.Alert(ctx, Result{Job: job, Outcome: Failed, Detail: err.Error(), Ended: time.Now()}))
}

func (r Runner) planDue() time.Time { return Timetable{Plan: r.PlanAt}.LastDue(Plan, time.Now()) }

// planFirst never fails the run: the plan has a result of its own, and older tasks may be waiting.
func (r Runner) planFirst(ctx context.Context) {
	arrived := time.Now()
	release, err := r.take(ctx, Plan)
	if err != nil {
		return
	}
	defer release()
	last := loadResult(r.Home, Plan)
	if last.Started.Before(r.planDue()) || last.Outcome == Skipped || last.Outcome != Done && last.Tries < planTries && arrived.Sub(last.Ended) > together {
		_ = r.perform(ctx, Plan, Run)
	}
}

func (r Runner) awaitOthers(ctx context.Context) {
	for began := time.Now(); ctx.Err() == nil && time.Since(began) < r.Patience; time.Sleep(10 * poll) {
		if time.Since(began) >= r.HeadStart && !locked(r.Home, Plan) && !locked(r.Home, Run) {
			return
		}
	}
}

// perform does a job whose lock is held. A result that cannot be saved does not keep the work from being done.
func (r Runner) perform(ctx context.Context, job, by Job) error {
	path, last := jobFile(r.Home, job, ".json"), loadResult(r.Home, job)
	now := record{Job: job, Outcome: Running, Started: time.Now(), By: by, Tries: 1, Told: last.Told}
	if !last.Started.Before(r.planDue()) {
		now.Tries += last.Tries
	}
	_ = save(path, now)
	summary, err := r.work(ctx, job)
	now.Ended = time.Now()
	switch {
	case ctx.Err() != nil:
		now.Outcome, err = CutOff, nil
	case errors.Is(err, ErrSkipped):
		now.Outcome, now.Detail, now.Tries, err = Skipped, summary, now.Tries-1, nil
	case err == nil:
		now.Outcome, now.Detail, now.Told = Done, summary, time.Time{}
	default:
		now.Outcome, now.Detail = Failed, plain.Clip(r.Redact(err.Error()), 2000)
		_ = save(path, now)
		// Once a day, or an hourly job would nag.
		if task.DayOf(now.Told.Local()) != task.DayOf(now.Ended) && r.Alert(ctx, now.Result) == nil {
			now.Told = now.Ended
		}
	}
	return errors.Join(err, save(path, now))
}

func (r Runner) work(ctx context.Context, job Job) (summary string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("pawl crashed: %v", cause)
		}
	}()
	return r.Work(ctx, job)
}

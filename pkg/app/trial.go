package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pawl/pkg/crew"
	"pawl/pkg/engine"
	"pawl/pkg/eval"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// trialTask is the one task of a trial's ledger.
const trialTask task.ID = 1

// run takes the trial as far as it can go now, from wherever an earlier evaluation left it.
func (t *trial) run(ctx context.Context) error {
	scratch, err := t.open(ctx)
	if err != nil {
		return err
	}
	defer scratch.Ledger.Close()
	home := t.home.Ledger
	if err := errors.Join(home.ShareCalls(ctx, scratch.Ledger), scratch.Ledger.ClearBenches(ctx), home.ShareBenches(ctx, scratch.Ledger)); err != nil {
		return err
	}
	err = t.withEngine(ctx, scratch, func(e *engine.Engine) error {
		ended, err := t.drive(ctx, scratch, e)
		if err != nil {
			return err
		}
		return t.score(ctx, e, ended)
	})
	ctx = context.WithoutCancel(ctx)
	calls, callsErr := scratch.Ledger.Calls(ctx, trialTask)
	t.Calls = append(t.Calls, calls...)
	return errors.Join(err, callsErr, home.ShareCalls(ctx, scratch.Ledger), scratch.Ledger.ShareBenches(ctx, home))
}

// drive runs the task, and stands in for the person whom it may wait for.
func (t *trial) drive(ctx context.Context, scratch *App, e *engine.Engine) (task.Task, error) {
	for {
		running, halt := context.WithCancel(ctx)
		var shareErr error
		stop := repeat(func() {
			if shareErr == nil {
				shareErr = t.home.Ledger.ShareCalls(ctx, scratch.Ledger)
			}
			if shareErr != nil || t.awaitsQuota(ctx, e) {
				halt()
			}
		})
		summary, err := e.Run(running, engine.Options{Only: trialTask})
		stop()
		halt()
		now, readErr := scratch.Ledger.Task(context.WithoutCancel(ctx), trialTask)
		if now.Detail == "" && now.State.Waiting() {
			now.Detail = summary.Ended
		}
		// What the gate found is never waved through: the approval is only the one that any such change needs.
		isClean := now.Work.Candidate == nil || len(now.Work.Candidate.Open(time.Now())) == 0
		if err := errors.Join(err, shareErr, readErr); err != nil || !now.AwaitsApproval(time.Now()) || !isClean || ctx.Err() != nil {
			return now, err
		}
		if decided, err := scratch.Decide(ctx, trialTask, Choice{Approve: true}); err != nil || decided.Repeat {
			return now, err
		}
	}
}

// awaitsQuota reports whether the run is only waiting for a reset, which could keep the other entrants waiting for hours.
func (t *trial) awaitsQuota(ctx context.Context, e *engine.Engine) bool {
	now, err := e.Ledger.Task(ctx, trialTask)
	pool := crew.Pool{Agents: []string{t.Agent}, Model: t.Model}
	switch {
	case err != nil || now.State == task.Running:
		return false
	case now.Reason == task.ReviewUnavailable:
		pool = e.Seniors(t.Agent)
	case now.Reason != task.Quota:
		return false
	}
	_, err = e.First(pool)
	return err != nil
}

func (t *trial) score(ctx context.Context, e *engine.Engine, ended task.Task) error {
	t.Result, t.Reason, t.Detail, t.Attempts = eval.Stopped, ended.Reason, plain.Clip(ended.Detail, 1000), ended.Attempts
	switch c := ended.Work.Candidate; {
	case ended.State == task.Committed:
		return t.test(ctx, e, git.Hash(ended.Commit))
	case ended.AwaitsApproval(time.Now()) && c != nil && len(c.Open(time.Now())) > 0:
		t.Result, t.Reason = eval.Unlanded, c.Open(time.Now())[0].Code
	case ended.State == task.Parked, ended.State == task.Dropped:
		t.Result = eval.Unlanded
	case ended.Reason == task.Budget && ctx.Err() == nil:
		// A task that has spent its own allowance would spend no more tomorrow.
		over, ok := errors.AsType[*ledger.BudgetError](e.Afford(ctx, crew.Job{Role: task.RoleReview, Tasks: []task.ID{trialTask}}))
		if ok && over.Task != 0 {
			t.Result = eval.Unlanded
		}
	}
	return nil
}

func (t *trial) test(ctx context.Context, e *engine.Engine, landed git.Hash) error {
	scratch, err := e.Projects.Get(ctx, t.source.Config.Name)
	if err != nil {
		return err
	}
	outcome, err := t.fix.Test(ctx, scratch.Repo, scratch.Lab, landed+"^", landed)
	switch {
	case err != nil:
		t.Reason, t.Detail = task.Environment, fmt.Sprintf("cannot run the hidden tests: %v", err)
	case outcome.Passed:
		t.Result = eval.Fixed
	default:
		t.Result, t.Detail = eval.Wrong, plain.Clip(outcome.Output, 1000)
	}
	return ctx.Err()
}

// repeat does a job five times a second, until the function that it returns is called.
func repeat(job func()) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stopping:
				return
			case <-time.After(200 * time.Millisecond):
				job()
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

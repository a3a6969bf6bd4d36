package app

import (
	"context"
	"errors"
	"slices"
	"sync"

	"pawl/pkg/ledger"
	"pawl/pkg/report"
	"pawl/pkg/schedule"
	"pawl/pkg/task"
)

// Dashboard reads the status and reports for a front end that asks every few seconds.
// Finding the sandbox starts a process, so it does that once for each setting. Its zero value is ready.
type Dashboard struct {
	mu               sync.Mutex
	setting, sandbox string
}

func (d *Dashboard) describeSandbox(a *App) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if setting := a.Config.System.Sandbox; setting != d.setting {
		d.setting, d.sandbox = setting, a.DescribeSandbox()
	}
	return d.sandbox
}

// Status is App.Status.
func (d *Dashboard) Status(ctx context.Context, a *App) (Status, error) {
	status, err := a.glance(ctx, mostNeeds)
	status.Sandbox, status.Schedule = d.describeSandbox(a), schedule.Results(a.Config.Home)
	return status, err
}

// Report is App.BuildReport.
func (d *Dashboard) Report(ctx context.Context, a *App, period report.Period) (report.Report, error) {
	period, err := a.checkPeriod(period)
	if err != nil {
		return report.Report{}, err
	}
	r, err := report.Build(ctx, a.Config, a.Ledger, period)
	if r.Now != nil {
		r.Now.Sandbox = d.describeSandbox(a)
	}
	return r, err
}

// Stalled lists the work that a Kick would take up, when no run is on: tasks that a kill left running,
// candidates that need nobody, and direct tasks that wait to start.
func (a *App) Stalled(ctx context.Context) ([]task.Task, error) {
	if a.Running() {
		return []task.Task{}, nil
	}
	stalled, err := a.Ledger.Tasks(ctx, ledger.Filter{States: []task.State{task.Running, task.Held}})
	stalled = slices.DeleteFunc(stalled, func(t task.Task) bool { return t.State == task.Held && t.Reason != "" })
	for _, repo := range a.Config.Repos {
		ready, readErr := a.Ledger.Ready(ctx, repo.Name, "", 0, mostNeeds)
		stalled = append(stalled, slices.DeleteFunc(ready, func(t task.Task) bool { return !t.Direct })...)
		err = errors.Join(err, readErr)
	}
	return stalled, err
}

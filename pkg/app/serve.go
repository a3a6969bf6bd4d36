package app

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"pawl/pkg/config"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// lockedError is ErrLocked in other words.
type lockedError string

func (e lockedError) Error() string { return string(e) }
func (lockedError) Unwrap() error   { return ErrLocked }

// Serve keeps a home open for as long as its front ends run. A home has one such process; a second gets ErrLocked.
func Serve(ctx context.Context, home config.Home, progress Progress, frontEnds func(*Service) error) error {
	s, err := NewService(ctx, home, progress)
	if err != nil {
		return err
	}
	err = holding(ctx, filepath.Join(home.StateDir(), "serve.lock"), func() error { return frontEnds(s) })
	if errors.Is(err, ErrLocked) {
		err = lockedError("`pawl serve` is already running for " + home.Dir())
	}
	return errors.Join(err, s.Close())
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

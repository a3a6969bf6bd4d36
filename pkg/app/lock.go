package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"pawl/pkg/config"
)

// ErrLocked means that another process is doing the same job.
var ErrLocked = errors.New("another run holds the lock; `pawl status` shows what it is doing, and `pawl stop` ends it")

// lockPatience outlasts a look by Running, which holds the lock for an instant.
const lockPatience = 300 * time.Millisecond

// awaitLock takes a lock of the operating system's, which ends with its holder however that ends.
func awaitLock(ctx context.Context, path string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	return func() { _ = lock.Close() }, err
}

// holding does a job under a lock, or returns ErrLocked.
func holding(ctx context.Context, path string, job func() error) error {
	patience, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	release, err := awaitLock(patience, path)
	if errors.Is(err, context.DeadlineExceeded) {
		return ErrLocked
	} else if err != nil {
		return err
	}
	defer release()
	return job()
}

func isLocked(path string) bool {
	lock := flock.New(path)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Running reports whether some process is running tasks in this home.
func (a *App) Running() bool { return isLocked(a.Config.Home.RunLock()) }

// Stopped reports whether the kill switch is set.
func (a *App) Stopped() bool { return a.Config.Home.Stopped() }

// Stop sets the kill switch. It needs no valid configuration, so that it always works.
func Stop(home config.Home) error {
	// Saying "stopped" of the wrong folder would leave the real home running.
	if err := requireHome(home); err != nil {
		return err
	}
	if err := os.MkdirAll(home.StateDir(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(home.KillSwitch(), []byte("Pawl starts no work while this file is here. `pawl resume` deletes it.\n"), 0o600)
}

// Resume lifts the kill switch, and lets benched agents be tried again.
func (a *App) Resume(ctx context.Context) error {
	if err := os.Remove(a.Config.Home.KillSwitch()); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return a.Ledger.ClearBenches(ctx)
}

package app

import (
	"context"
	"errors"
	"path/filepath"

	"pawl/pkg/config"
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

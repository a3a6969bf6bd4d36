package config

import (
	"context"
	"os"
	"time"
)

// stopPoll is how soon the kill switch is noticed.
const stopPoll = 100 * time.Millisecond

// Stopped reports whether the kill switch is set.
func (h Home) Stopped() bool {
	_, err := os.Lstat(h.KillSwitch())
	return err == nil
}

// UntilStopped returns a context that ends, with the given cause, once the kill switch is set.
func (h Home) UntilStopped(ctx context.Context, cause error) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	if h.Stopped() {
		cancel(cause)
	}
	go func() {
		for ctx.Err() == nil {
			if time.Sleep(stopPoll); h.Stopped() {
				cancel(cause)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

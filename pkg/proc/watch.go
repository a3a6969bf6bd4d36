package proc

import (
	"context"
	"time"
)

const (
	longestTick = 250 * time.Millisecond
	// A tick this late means that the machine slept or Pawl was suspended.
	sleepGap = 5 * time.Second
)

// limits counts waking time against a call's bounds. Clocks disagree on whether they run during sleep.
type limits struct {
	timeout, silence time.Duration
	total, quiet     time.Duration
}

// tick is how often the limits need looking at.
func (l *limits) tick() time.Duration {
	tick := longestTick
	for _, bound := range []time.Duration{l.timeout, l.silence} {
		if bound > 0 {
			tick = min(tick, max(bound/20, time.Millisecond))
		}
	}
	return tick
}

// advance counts one tick, and returns Exited while no bound is passed.
func (l *limits) advance(passed time.Duration, heard bool) End {
	if passed > sleepGap {
		passed = longestTick
	}
	l.total += passed
	l.quiet += passed
	if heard {
		l.quiet = 0
	}
	switch {
	case l.timeout > 0 && l.total >= l.timeout:
		return TimedOut
	case l.silence > 0 && l.quiet >= l.silence:
		return Silent
	}
	return Exited
}

// watch waits until the child exits or has to be stopped. heard reports output since it was last asked.
func watch(ctx context.Context, spec Spec, exited <-chan struct{}, heard func() bool) End {
	bounds := limits{timeout: spec.Timeout, silence: spec.Silence}
	ticker := time.NewTicker(bounds.tick())
	defer ticker.Stop()
	last := time.Now()
	end := Exited
	for end == Exited {
		select {
		case <-exited:
			return Exited
		case <-ctx.Done():
			end = Cancelled
		case <-ticker.C:
			now := time.Now()
			if spec.Waiting != nil && spec.Waiting() {
				bounds.quiet = 0
			} else {
				end = bounds.advance(now.Sub(last), heard())
			}
			last = now
		}
	}
	select {
	case <-exited:
		return Exited
	default:
		return end
	}
}

package app

import (
	"context"
	"sync"
	"time"

	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

const (
	feedInterval = 50 * time.Millisecond
	feedPage     = 500
)

// feed watches the ledger once, for any number of followers, whichever process writes to it.
type feed struct {
	ledger *ledger.Ledger

	mu        sync.Mutex
	last      int64
	followers int
	// grown is closed, and replaced, when there are new events.
	grown chan struct{}
}

func (f *feed) poll(ctx context.Context) {
	ticker := time.NewTicker(feedInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		f.mu.Lock()
		if f.followers > 0 {
			if last, err := f.ledger.LastEvent(ctx); err == nil && last != f.last {
				close(f.grown)
				f.last, f.grown = last, make(chan struct{})
			}
		}
		f.mu.Unlock()
	}
}

func (f *feed) join(n int) <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.followers += n
	return f.grown
}

// Follow hands over, in order, every event after the one with this id, and then each new one. It returns when
// the context ends or deliver fails. A slow follower holds up nobody else and misses nothing.
func (s *Service) Follow(ctx context.Context, after int64, deliver func([]task.Event) error) error {
	s.feed.join(1)
	defer s.feed.join(-1)
	for ctx.Err() == nil {
		grown := s.feed.join(0)
		events, err := s.feed.ledger.EventsAfter(ctx, after, feedPage)
		if err == nil && len(events) > 0 {
			after, err = events[len(events)-1].ID, deliver(events)
		}
		if err != nil {
			return err
		}
		if len(events) < feedPage {
			select {
			case <-grown:
			case <-ctx.Done():
			}
		}
	}
	return context.Cause(ctx)
}

package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/engine"
)

// configLife is how long a Service goes on with the configuration that it last read.
const configLife = time.Second

// Service is a home that stays open, for front ends that outlive a command. By itself it starts no work.
type Service struct {
	first *App
	feed  feed
	kicks chan struct{}
	stop  context.CancelFunc
	done  sync.WaitGroup

	mu      sync.Mutex
	current *App
	read    time.Time
}

// NewService opens a home. Progress may be nil.
func NewService(ctx context.Context, home config.Home, progress Progress) (*Service, error) {
	a, err := Open(ctx, home, progress)
	if err != nil {
		return nil, err
	}
	s := &Service{first: a, current: a, read: time.Now(), kicks: make(chan struct{}, 1), feed: feed{ledger: a.Ledger, grown: make(chan struct{})}}
	ctx, s.stop = context.WithCancel(ctx)
	s.done.Go(func() { s.feed.poll(ctx) })
	s.done.Go(func() { s.work(ctx) })
	return s, nil
}

// Close ends any run in good order, and closes the home.
func (s *Service) Close() error {
	s.stop()
	s.done.Wait()
	return s.first.Close()
}

// App returns the home with its configuration as it is now. Do not close it.
// While the configuration has a fault, it returns that together with the last one that was sound.
func (s *Service) App() (*App, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.read) < configLife {
		return s.current, nil
	}
	cfg, err := config.Load(s.first.Config.Home)
	if err != nil {
		return s.current, err
	}
	s.current, s.read = s.first.reconfigured(cfg), time.Now()
	return s.current, nil
}

// Kick has what people have asked for done in the background: direct tasks, and approved candidates.
// Call it after a submission, an approval, a retry or a resume. A run in another process takes them instead.
func (s *Service) Kick() {
	select {
	case s.kicks <- struct{}{}:
	default:
	}
}

func (s *Service) work(ctx context.Context) {
	var reset <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.kicks:
		case <-reset:
		}
		a, err := s.App()
		if err == nil && a.Running() {
			err = ErrLocked
		} else if err == nil {
			var summary engine.Summary
			if summary, err = a.Run(ctx, engine.Options{Asked: true}); !summary.Reset.IsZero() {
				reset = time.After(time.Until(summary.Reset))
			}
		}
		switch {
		case errors.Is(err, ErrLocked):
			// The other run may be just ending, and miss it.
			time.AfterFunc(500*time.Millisecond, s.Kick)
		case err != nil && ctx.Err() == nil:
			a.Log.Warn().Msgf("cannot run: %v", err)
		}
	}
}

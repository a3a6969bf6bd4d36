package agent

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"pawl/pkg/proc"
)

// supervise runs a process whose stdin stays open for a dialogue.
func (a *Agent) supervise(ctx context.Context, call Call, spec proc.Spec, s *Session) (proc.Result, error) {
	stdin, input := io.Pipe()
	d := &Dialogue{Call: call, Input: input, session: s, clock: &clock{}}
	talker := a.driver.NewTalker(s, d)
	s.listen(talker)
	spec.Stdin, spec.Timeout, spec.Silence = stdin, 0, 0
	spec.Stdout, spec.Stderr = io.MultiWriter(d.clock, spec.Stdout), io.MultiWriter(d.clock, spec.Stderr)

	ctx, stop := context.WithCancel(ctx)
	var beside sync.WaitGroup
	overran := proc.Exited
	beside.Go(func() { d.converse(ctx, talker) })
	beside.Go(func() {
		overran = d.clock.watch(ctx, call.Timeout, call.Silence)
		stop()
	})
	exit, err := proc.Run(ctx, spec)
	stop()
	_ = stdin.Close()
	beside.Wait()
	d.asking.Lock() // no question outlives its call
	d.over = true
	d.asking.Unlock()
	if exit.End == proc.Cancelled && overran != proc.Exited {
		exit.End = overran
	}
	return exit, err
}

// clock bounds a call by the agent's own time, which leaves out the waits for a person. It hears output as a Writer.
type clock struct{ paused, heard atomic.Bool }

func (c *clock) Write(data []byte) (int, error) {
	c.heard.Store(true)
	return len(data), nil
}

// watch returns the bound that was passed, or Exited once the context ends. It counts ticks, so sleep does not count.
func (c *clock) watch(ctx context.Context, timeout, silence time.Duration) proc.End {
	const tick = 50 * time.Millisecond
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for total, quiet := time.Duration(0), time.Duration(0); ; {
		select {
		case <-ctx.Done():
			return proc.Exited
		case <-ticker.C:
		}
		paused := c.paused.Load()
		if quiet += tick; c.heard.Swap(false) || paused {
			quiet = 0
		}
		if !paused {
			total += tick
		}
		switch {
		case timeout > 0 && total > timeout:
			return proc.TimedOut
		case silence > 0 && quiet > silence:
			return proc.Silent
		}
	}
}

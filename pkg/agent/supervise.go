package agent

import (
	"context"
	"io"
	"sync"

	"pawl/pkg/proc"
)

// supervise runs a process whose stdin stays open for a dialogue.
func (a *Agent) supervise(ctx context.Context, call Call, spec proc.Spec, s *Session) (proc.Result, error) {
	stdin, input := io.Pipe()
	d := &Dialogue{Call: call, Input: input, session: s}
	talker := a.driver.NewTalker(s, d)
	s.listen(talker)
	spec.Stdin, spec.Waiting = stdin, d.waiting.Load

	ctx, stop := context.WithCancel(ctx)
	var conversing sync.WaitGroup
	conversing.Go(func() { d.converse(ctx, talker) })
	exit, err := proc.Run(ctx, spec)
	stop()
	_ = stdin.Close()
	conversing.Wait()
	d.asking.Lock() // no question outlives its call
	d.over = true
	d.asking.Unlock()
	return exit, err
}

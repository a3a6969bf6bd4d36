package proc

import (
	"io"
	"os"
	"sync"
	"time"
)

// exitGrace is how long a Pipe's child has to leave by itself once its pipes are closed.
const exitGrace = time.Second

// Pipe is a long-lived, trusted child that answers on its output what it is asked on its input.
// It must exit at the end of its input: that is also what ends it if Pawl is killed.
type Pipe struct {
	Stdin  io.Writer
	Stdout io.Reader
	close  func()
}

// Start starts a Pipe. The Spec's Stdin, Stdout, Timeout and Silence are not used.
func Start(spec Spec) (*Pipe, error) {
	streams, err := openStreams(Spec{Stderr: spec.Stderr})
	var answers *os.File
	if err == nil {
		streams.child.in, streams.input, err = os.Pipe()
	}
	if err == nil {
		answers, streams.child.out, err = os.Pipe()
	}
	var running *child
	family := &group{}
	if err == nil {
		running, err = start(spec, streams.child, family)
	}
	if err != nil {
		streams.child.close()
		_ = answers.Close()
		streams.finish()
		return nil, err
	}
	return &Pipe{Stdin: streams.input, Stdout: answers, close: sync.OnceFunc(func() {
		_ = streams.input.Close()
		_ = answers.Close()
		select {
		case <-running.Done():
		case <-time.After(exitGrace):
			family.stop(running.Done())
		}
		running.wait()
		family.release()
		streams.finish()
	})}, nil
}

// Close ends the child and waits for it. It may be called again, and while a Read is blocked.
func (p *Pipe) Close() error {
	p.close()
	return nil
}

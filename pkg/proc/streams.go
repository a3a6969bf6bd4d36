package proc

import (
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync"
	"sync/atomic"
)

// stdio holds the child's ends of its pipes; nil is the null device.
type stdio struct{ in, out, err *os.File }

func (s stdio) attach(native *exec.Cmd) {
	if s.in != nil {
		native.Stdin = s.in
	}
	if s.out != nil {
		native.Stdout = s.out
	}
	if s.err != nil {
		native.Stderr = s.err
	}
}

func (s stdio) close() {
	for _, file := range []*os.File{s.in, s.out, s.err} {
		_ = file.Close()
	}
}

// streams moves a child's input and output. The pipes are ours and not os/exec's, whose Wait would
// last for as long as any grandchild held one.
type streams struct {
	child  stdio
	input  *os.File
	pumps  []*pump
	output atomic.Bool
}

// openStreams returns streams that must be finished, even with an error.
func openStreams(spec Spec) (s *streams, err error) {
	s = &streams{}
	defer func() {
		if err != nil {
			s.child.close()
		}
	}()
	if spec.Stdin != nil {
		if s.child.in, s.input, err = os.Pipe(); err != nil {
			return s, err
		}
		go func() {
			_, _ = io.Copy(s.input, spec.Stdin) // a child need not read its input
			_ = s.input.Close()
		}()
	}
	if s.child.out, err = s.pipeTo(spec.Stdout, spec.Silence > 0); err != nil {
		return s, err
	}
	if reflect.ValueOf(spec.Stdout).Comparable() && spec.Stdout == spec.Stderr {
		s.child.err = s.child.out
		return s, nil
	}
	s.child.err, err = s.pipeTo(spec.Stderr, spec.Silence > 0)
	return s, err
}

func (s *streams) pipeTo(to io.Writer, listen bool) (*os.File, error) {
	if to == nil {
		if !listen {
			return nil, nil
		}
		to = io.Discard
	}
	from, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &pump{from: from, to: to, output: &s.output, done: make(chan struct{})}
	s.pumps = append(s.pumps, p)
	go p.run()
	return childEnd, nil
}

func (s *streams) heard() bool { return s.output.Swap(false) }

// finish delivers what the child has written and closes the pipes.
func (s *streams) finish() {
	_ = s.input.Close()
	for _, p := range s.pumps {
		p.finish()
		_ = p.from.Close()
	}
}

type chunk [64 << 10]byte

var chunks = sync.Pool{New: func() any { return new(chunk) }}

// pump copies one pipe to one writer.
type pump struct {
	from   *os.File
	to     io.Writer
	output *atomic.Bool
	done   chan struct{}
}

func (p *pump) run() {
	defer close(p.done)
	buffer := chunks.Get().(*chunk)
	defer chunks.Put(buffer)
	for {
		n, err := p.from.Read(buffer[:])
		if err != nil {
			return
		}
		p.deliver(buffer[:n])
	}
}

func (p *pump) deliver(data []byte) {
	p.output.Store(true)
	if _, err := p.to.Write(data); err != nil {
		p.to = io.Discard // keep reading, or the child would block
	}
}

package agent

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"pawl/pkg/proc"
)

const (
	maxAnswer  = 2 << 20
	maxLine    = 2 * maxAnswer // room for a whole answer, escaped as JSON
	maxLogLine = 256 << 10
)

// stream takes one of a process's output streams. It never fails: a full disk must not break the agent's pipe.
type stream struct {
	mu     *sync.Mutex
	copies []io.Writer
	lines  *lineSplitter // nil if nobody reads events
}

func (s *stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.copies {
		_, _ = w.Write(data)
	}
	if s.lines != nil {
		s.lines.write(data)
	}
	return len(data), nil
}

func (s *stream) close() {
	if s.lines != nil {
		s.lines.endLine()
	}
	s.copies, s.lines = nil, nil
}

// lineSplitter hands on each non-blank line, and skips those over the limit without holding them.
type lineSplitter struct {
	limit   int
	line    func([]byte)
	skipped func()
	partial bytes.Buffer
	tooLong bool
}

func (l *lineSplitter) write(data []byte) {
	for len(data) > 0 {
		part, rest, ended := bytes.Cut(data, []byte{'\n'})
		if l.tooLong = l.tooLong || l.partial.Len()+len(part) > l.limit; !l.tooLong {
			l.partial.Write(part)
		}
		if ended {
			l.endLine()
		}
		data = rest
	}
}

func (l *lineSplitter) endLine() {
	if l.tooLong {
		l.skipped()
	} else if line := bytes.TrimSpace(l.partial.Bytes()); len(line) > 0 {
		l.line(line)
	}
	l.partial.Reset()
	l.tooLong = false
}

// answer keeps a text whole up to maxAnswer, and past that its start and end, where an implementer's verdict stands.
type answer struct {
	whole strings.Builder
	ends  *proc.Tail
	cut   bool
}

func (a *answer) Write(data []byte) (int, error) {
	if a.ends == nil && a.whole.Len()+len(data) <= maxAnswer {
		return a.whole.Write(data)
	}
	if a.ends == nil {
		a.ends, a.cut = proc.NewTail(64<<10), true
		_, _ = io.WriteString(a.ends, a.whole.String())
		a.whole.Reset()
	}
	return a.ends.Write(data)
}

func (a *answer) String() string {
	if a.ends != nil {
		return a.ends.String()
	}
	return a.whole.String()
}

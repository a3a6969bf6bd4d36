package agent

import (
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"pawl/pkg/proc"
	"pawl/pkg/task"
)

const (
	maxDenied       = 20
	maxDeniedLength = 200
	maxStderr       = 4 << 10
)

// Session gathers what a Reader learns during one call. Only the Reader may call its methods.
type Session struct {
	mu             sync.Mutex // held around every call into the reader, and by the timer
	reader         Reader
	stdout, stderr *stream
	stderrTail     *proc.Tail
	linger         time.Duration
	stop           func() // ends the process
	timer          *time.Timer

	words    *words
	id       string
	earlier  task.Session // the conversation before this call
	answer   answer
	usage    Usage
	denied   []string
	working  bool     // the model has replied at least once
	finished bool     // the final event has come
	trouble  *trouble // errors since the model last replied
	fatal    *Fault
}

func newSession(driver Driver, transcript io.Writer, linger time.Duration, stop func()) *Session {
	if transcript == nil {
		transcript = io.Discard
	}
	s := &Session{linger: linger, stop: stop, stderrTail: proc.NewTail(maxStderr)}
	s.stdout = &stream{mu: &s.mu, copies: []io.Writer{transcript}}
	s.stderr = &stream{mu: &s.mu, copies: []io.Writer{transcript, s.stderrTail}}
	if driver.NewReader == nil {
		s.stdout.copies = append(s.stdout.copies, &s.answer)
		return s
	}
	s.listen(driver.NewReader(s))
	return s
}

func (s *Session) listen(reader Reader) {
	s.reader = reader
	// An event too long to read may have been the answer, or a part of it.
	s.stdout.lines = &lineSplitter{limit: maxLine, line: s.reader.Stdout, skipped: s.CutOff}
	s.stderr.lines = &lineSplitter{limit: maxLogLine, line: s.reader.Stderr, skipped: func() {}}
}

// close reads what is left once the process has ended. After it, the session no longer changes.
func (s *Session) close(scratch string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stdout.close()
	s.stderr.close()
	if closer, ok := s.reader.(Closer); ok && scratch != "" {
		closer.Close(scratch)
	}
	s.cancelTimer()
}

// Progress records that the model replied, so any earlier error has passed and the call is not over.
func (s *Session) Progress() {
	s.working, s.finished, s.trouble = true, false, nil
	if s.fatal == nil {
		s.cancelTimer()
	}
}

// SetAnswer replaces the answer.
func (s *Session) SetAnswer(text string) {
	s.answer = answer{}
	s.AddAnswer(text)
}

// AddAnswer adds to the answer.
func (s *Session) AddAnswer(text string) { _, _ = s.answer.Write([]byte(text)) }

// CutOff records that the answer is not whole.
func (s *Session) CutOff() { s.answer.cut = true }

// Finish records the CLI's final event. The process is ended if it lingers.
func (s *Session) Finish() {
	s.Progress()
	s.finished = true
	s.after(s.linger, s.stop)
}

// Deny records a tool call that the CLI refused: the tool, then its command or path if known.
func (s *Session) Deny(words ...string) {
	text := strings.Join(strings.Fields(clip(strings.Join(words, " "), maxDeniedLength)), " ")
	if len(s.denied) < maxDenied && !slices.Contains(s.denied, text) {
		s.denied = append(s.denied, text)
	}
}

// AddTokens adds to the token counts. A report of none at all means that the CLI was not told.
func (s *Session) AddTokens(input, output int64) {
	if input > 0 || output > 0 {
		add(&s.usage.InputTokens, input)
		add(&s.usage.OutputTokens, output)
	}
}

// AddCost adds to the cost. CLIs report zero for a model whose price they lack, so zero stays unknown.
func (s *Session) AddCost(usd float64) {
	if usd > 0 {
		add(&s.usage.USD, usd)
	}
}

func add[N int64 | float64](sum **N, n N) {
	if *sum == nil {
		*sum = new(N)
	}
	**sum += max(n, 0)
}

// after runs act, under the lock, unless the timer is cancelled or set again first.
func (s *Session) after(delay time.Duration, act func()) {
	s.cancelTimer()
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.timer == timer {
			act()
		}
	})
	s.timer = timer
}

func (s *Session) cancelTimer() {
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
}

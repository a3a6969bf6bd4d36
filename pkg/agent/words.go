package agent

import (
	"io"
	"strings"
	"time"

	"pawl/pkg/plain"
)

const maxToolLine = 160

// Words returns the agent's prose in whole lines of a transcript, with one line for each tool call.
// It keeps nothing between calls, so the results for consecutive parts of a transcript can be joined.
func (d Driver) Words(lines []byte) string {
	if d.NewReader == nil {
		return strings.ToValidUTF8(string(lines), "\uFFFD")
	}
	s := newSession(d, io.Discard, time.Hour, func() {})
	s.words = &words{}
	if d.NewTalker != nil {
		s.listen(d.NewTalker(s, nil))
	}
	_, _ = s.stdout.Write(lines)
	s.close("")
	return s.words.String()
}

// words is nil during a call, when nobody listens.
type words struct {
	strings.Builder
	// streamed means that prose comes in pieces, so that an earlier part of the transcript may have left a line open.
	streamed bool
}

// Streams declares that the CLI's prose comes through Saying.
func (s *Session) Streams() {
	if s.words != nil {
		s.words.streamed = true
	}
}

// Saying records a piece of the model's prose.
func (s *Session) Saying(text string) {
	if s.words != nil {
		s.words.WriteString(text)
	}
}

// Said records a whole message of the model's.
func (s *Session) Said(text string) {
	if text = strings.TrimSpace(text); s.words == nil || text == "" {
		return
	}
	s.EndLine()
	s.words.WriteString(text + "\n")
}

// EndLine ends any line that Saying may have left open.
func (s *Session) EndLine() {
	if s.words == nil {
		return
	}
	if before := s.words.String(); before == "" && s.words.streamed || before != "" && !strings.HasSuffix(before, "\n") {
		s.words.WriteByte('\n')
	}
}

// Used records a tool call, with its command or path if known.
func (s *Session) Used(tool, subject string) {
	if s.words != nil {
		s.Said("> " + plain.Clip(plain.Line(clip(tool+" "+subject, 4*maxToolLine)), maxToolLine))
	}
}

package proc

import (
	"fmt"
	"strings"
	"sync"
)

// Tail keeps the head and the end of a stream of any length. It is safe for concurrent use.
type Tail struct {
	mu                  sync.Mutex
	headLimit, endLimit int
	head, end           []byte
	total               int64
}

// NewTail returns a Tail that keeps limit bytes: a quarter from the head and the rest from the end.
func NewTail(limit int) *Tail {
	return &Tail{headLimit: limit / 4, endLimit: limit - limit/4}
}

func (t *Tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total += int64(len(data))
	room := min(t.headLimit-len(t.head), len(data))
	t.head = append(t.head, data[:room]...)
	t.end = append(t.end, last(data[room:], t.endLimit)...)
	if len(t.end) >= 2*t.endLimit {
		t.end = append(t.end[:0], last(t.end, t.endLimit)...)
	}
	return len(data), nil
}

// String returns the text that was kept, with a line that says how much was left out, if any.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	end := last(t.end, t.endLimit)
	lost := t.total - int64(len(t.head)+len(end))
	if lost == 0 {
		return string(t.head) + string(end)
	}
	// The cuts may fall inside a character.
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[... %d bytes left out ...]\n%s", t.head, lost, end), "")
}

func last(data []byte, n int) []byte { return data[max(0, len(data)-n):] }

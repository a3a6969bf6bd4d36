package secret

import (
	"bytes"
	"io"
	"slices"
	"sync"
)

const (
	// lookBehind is how many bytes before a match a shape may read.
	lookBehind = 2
	// pieceSize bounds the buffers, however large a write is.
	pieceSize = 64 << 10
)

type stream struct {
	*Redactor
	mu  sync.Mutex
	out io.Writer

	held []byte
	// Positions in held: no secret starts before scanned, and all before sent is written or masked.
	scanned, sent int
	ready         []byte
}

func (s *stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	written := 0
	for piece := range slices.Chunk(data, pieceSize) {
		s.held = append(s.held, piece...)
		if err := s.flush(false); err != nil {
			return written, err
		}
		written += len(piece)
	}
	return written, nil
}

func (s *stream) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.flush(true)
}

func (s *stream) flush(final bool) error {
	s.ready = s.ready[:0]
	s.scan(final)
	s.pass(s.scanned)
	drop := max(0, s.scanned-lookBehind)
	s.held = append(s.held[:0], s.held[drop:]...)
	s.scanned -= drop
	s.sent -= drop
	if len(s.ready) == 0 {
		return nil
	}
	_, err := s.out.Write(s.ready)
	return err
}

func (s *stream) pass(upTo int) {
	if upTo > s.sent {
		s.ready = append(s.ready, s.held[s.sent:upTo]...)
		s.sent = upTo
	}
}

// scan masks secrets up to the first position that needs more input to judge.
func (s *stream) scan(final bool) {
	for {
		at, bucket := s.nextCandidate(s.held, s.scanned)
		if s.scanned = at; bucket == nil {
			break
		}
		found := s.match(bucket, final)
		if found.undecided {
			return
		}
		if found.end > 0 {
			if found.start >= s.sent { // secrets that overlap share a mask
				s.pass(found.start)
				s.ready = append(s.ready, Mask...)
			}
			s.sent = max(s.sent, found.end)
		}
		s.scanned++
	}
	for s.scanned < len(s.held) && (final || !s.begins(s.held[s.scanned:])) {
		s.scanned++
	}
}

// nextCandidate returns the first position with a bucket, else the first one too near the end to have one.
func (r *Redactor) nextCandidate(text []byte, from int) (int, []pattern) {
	if len(text)-from < keyLength {
		return from, nil
	}
	window := uint32(text[from])<<8 | uint32(text[from+1])
	for i, char := range text[from+2:] {
		window = window<<8 | uint32(char)
		if slot := r.index[hash(window)]; slot != 0 {
			return from + i, r.buckets[slot-1]
		}
	}
	return len(text) - keyLength + 1, nil
}

func (r *Redactor) begins(tail []byte) bool {
	return slices.ContainsFunc(r.buckets, func(bucket []pattern) bool {
		return slices.ContainsFunc(bucket, func(p pattern) bool { return bytes.HasPrefix(p.prefix, tail) })
	})
}

// match returns the longest secret at the scanned position.
func (s *stream) match(bucket []pattern, final bool) (best span) {
	at := s.scanned
	rest := s.held[at:]
	for i := range bucket {
		p := &bucket[i]
		var found span
		switch {
		case p.shape != nil && at < s.sent: // already masked, and measuring again would be quadratic
		case !bytes.HasPrefix(rest, p.prefix):
			found.undecided = !final && bytes.HasPrefix(p.prefix, rest)
		case p.shape == nil:
			found = span{start: at, end: at + len(p.prefix)}
		default:
			found = p.shape(candidate{text: s.held, at: at, body: at + len(p.prefix), final: final})
		}
		if found.undecided {
			return found
		}
		if found.end > best.end {
			best = found
		}
	}
	return best
}

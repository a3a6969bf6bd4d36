package agent

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

// FuzzLineSplitter checks that how a stream is cut into writes never changes its lines.
func FuzzLineSplitter(f *testing.F) {
	for chunk := range uint8(12) {
		f.Add([]byte("one\r\n\n12345678\n123456789\n last"), chunk)
	}
	f.Fuzz(func(t *testing.T, data []byte, chunk uint8) {
		const limit, skipped = 8, "\nskipped"
		var got, want []string
		splitter := lineSplitter{limit: limit, line: func(line []byte) { got = append(got, string(line)) }, skipped: func() { got = append(got, skipped) }}
		for piece := range slices.Chunk(data, int(chunk)+1) {
			splitter.write(piece)
		}
		splitter.endLine()
		for line := range bytes.SplitSeq(data, []byte("\n")) {
			if len(line) > limit {
				want = append(want, skipped)
			} else if text := strings.TrimSpace(string(line)); text != "" {
				want = append(want, text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

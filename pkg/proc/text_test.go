package proc

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pawl/pkg/internal/property"
)

func TestTailKeepsHeadAndEndHoweverWritesAreCut(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(0, 40).Draw(t, "limit")
		writes := rapid.SliceOf(rapid.StringMatching(`[a-z]{0,50}`)).Draw(t, "writes")
		tail := NewTail(limit)
		for _, text := range writes {
			_, _ = tail.Write([]byte(text))
		}
		want := strings.Join(writes, "")
		if lost := len(want) - limit; lost > 0 {
			want = fmt.Sprintf("%s\n[... %d bytes left out ...]\n%s", want[:limit/4], lost, want[limit/4+lost:])
		}
		if got := tail.String(); got != want || len(tail.end) > 2*limit {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestBatchArgumentsStayText(t *testing.T) {
	for arg, want := range map[string]string{
		`--flag`:  `--flag`,
		``:        `""`,
		`a & b`:   `"a & b"`,
		`"&calc`:  `"""&calc"`,
		`C:\a b\`: `"C:\a b\\"`,
		`a\"b`:    `"a\\""b"`,
		`%OS%`:    `"%%cd:~,%OS%%cd:~,%"`,
	} {
		if got := batchCall("a.cmd", []string{arg}); got != `"a.cmd" `+want {
			t.Errorf("%s became %s", arg, got)
		}
	}
}

func TestCmdLineRefusesWhatCmdWouldCut(t *testing.T) {
	for text, refused := range map[string]bool{"a && b\n": false, "a\nb": true, strings.Repeat("x", cmdLimit): true} {
		if _, err := cmdLine(text); (err != nil) != refused {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

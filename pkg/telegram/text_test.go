package telegram

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"pawl/pkg/config"
	"pawl/pkg/internal/property"
)

func TestSplitKeepsToTheLimitAndLosesNoWord(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var text string
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "é", "😀", "\n", " ", "line\n"}), 0, 8).Draw(t, "pieces") {
			text += strings.Repeat(piece, rapid.IntRange(1, 4100).Draw(t, "times"))
		}
		pieces := split(text)
		for _, piece := range pieces {
			if units(piece) > messageLimit || strings.TrimSpace(piece) == "" || !utf8.ValidString(piece) {
				t.Fatalf("a piece of %d units", units(piece))
			}
		}
		squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if joined := strings.Join(pieces, ""); len(pieces) > mostPieces || squeeze(joined) != squeeze(text) && !strings.Contains(joined, "[Cut here") {
			t.Fatalf("%d pieces, with some of the text lost", len(pieces))
		}
	})
}

func TestTheLongestButtonFits(t *testing.T) {
	if data := (button{tag: "tag", id: math.MaxInt64, offer: strings.Repeat("f", 32)}).data(); len(data) > 64 {
		t.Errorf("%d bytes", len(data))
	}
}

func TestGitWords(t *testing.T) {
	for args, want := range map[string]string{
		"":                     "|status|",
		"calc":                 "calc|status|",
		"Pull":                 "|pull|",
		"calc: sync":           "calc|sync|",
		"sync pull":            "sync|pull|",
		"commit push the fix":  "|commit|push the fix",
		"calc commit One\nTwo": "calc|commit|One\nTwo",
	} {
		if repo, action, message := gitWords(args); repo+"|"+action+"|"+message != want {
			t.Errorf("%q gives %q, %q, %q", args, repo, action, message)
		}
	}
}

func FuzzWhatArrives(f *testing.F) {
	for _, seed := range []string{"c:true:12:abc", "c:true:12:", "/git@x calc commit y", "calc: x", `{"ok":true,"result":[{"update_id":1,"message":7}]}`} {
		f.Add(seed)
	}
	cfg := &config.Config{Repos: []config.Repo{{Name: "calc"}}}
	f.Fuzz(func(t *testing.T, text string) {
		if b, ok := parseButton(text); ok && (b.offer == "" || b.data() != text) {
			t.Errorf("%q is read as %+v", text, b)
		}
		if c, args := parse(text, cfg); c.changes(args) && !strings.Contains(text, "/") && !strings.Contains(text, ":") {
			t.Errorf("%q would change something", text)
		}
		if updates, err := readUpdates(200, strings.NewReader(text)); err != nil && updates != nil {
			t.Errorf("%q gives both updates and an error", text)
		}
	})
}

package tui

import (
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"pawl/pkg/internal/property"
	"pawl/pkg/patch"
	"pawl/pkg/plain"
)

const hostile = "\x1b[2J\x1b]0;title\a\x1b[8m\u009b\u202e単位\t👩‍👩‍👧 e\u0301 \r\b"

// ownStyles matches the sequences that the screen itself uses.
var ownStyles = regexp.MustCompile(`\x1b\[((1|2|7|3[1236]);?)*m`)

func TestAnyKeysAtAnySizeFillTheScreenExactlyWithText(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "land: approve")
	d.On("implement", "honest; printf '%s' '"+hostile+"' | tee -a README.md")
	d.plan("alpha")
	d.run()
	d.fill(1, strings.Repeat(hostile, 8))
	keys := strings.Fields("up down left right end home pgdown tab enter esc d n N ? a c p")
	property.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 160).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height")
		d.send(tea.WindowSizeMsg{Width: width, Height: height})
		d.press(strings.Join(rapid.SliceOfN(rapid.SampledFrom(keys), 0, 3).Draw(t, "keys"), " "))
		screen := ownStyles.ReplaceAllString(d.model.View().Content, "")
		rows := strings.Split(screen, "\n")
		if len(rows) != height || screen != plain.Text(screen) {
			t.Fatalf("%d rows: %q", len(rows), screen)
		}
		for _, row := range rows {
			if ansi.StringWidth(row) != width {
				t.Fatalf("%q is not %d wide", row, width)
			}
		}
	})
}

func TestADiffMarksWordsAndHidesNothing(t *testing.T) {
	long := strings.Repeat("x", 100)
	lines := patch.Parse("diff --git a/a b/a\n@@ -7 +7 @@\n-return old + 1\n+return new + 1\n+" + long + "\n")[0].Lines
	if got := diffRows(lines[2], 40)[0].String(); !strings.Contains(got, "\x1b[32;7mnew\x1b[m") || !strings.Contains(got, "7 ") {
		t.Errorf("%q", got)
	}
	masked := patch.Parse("diff --git a/a b/a\n@@ -0,0 +1 @@\n+a\u202eb\rc\r\n")[0].Lines[1]
	if got := ansi.Strip(diffRows(masked, 40)[0].String()); !strings.HasSuffix(got, "+ a‹U+202E›b‹U+000D›c") {
		t.Errorf("%q", got)
	}
	shown := 0
	for _, row := range diffRows(lines[3], 40) {
		shown += strings.Count(row.fit(40).String(), "x")
	}
	if shown != len(long) {
		t.Errorf("%d of %d shown", shown, len(long))
	}
}

func TestEditor(t *testing.T) {
	for keys, want := range map[string]string{
		"a b left c":                 "acb",
		"backspace delete a":         "a",
		"a b ctrl+j c ctrl+w d":      "ab\nd",
		"a ctrl+j b home c up d":     "ad\ncb",
		"a b home delete end ctrl+u": "",
	} {
		var e editor
		for name := range strings.FieldsSeq(keys) {
			e.press(keyOf(name))
			e.view(4, 2)
		}
		if e.String() != want {
			t.Errorf("%s gives %q, want %q", keys, e.String(), want)
		}
	}
}

package task

import (
	"strings"
	"testing"
)

func TestAutoPicksByVisibleRules(t *testing.T) {
	for text, want := range map[string]string{
		"Fix rounding in calc.go, e.g. 1.5 in calc.go.": "oneshot: 45 characters, 0 list items, 1 files",
		strings.Repeat("é", 601):                        "workflow: its text is over 600",
		"Add:\n- a\n* b\n3. c":                          "workflow: it lists over 2",
		"Change `a/b.py`, main.c and (web/app.tsx).":    "workflow: it names over 2",
	} {
		oneshot, why := Auto.Pick(Task{Instruction: text})
		if !strings.Contains(why, want) || oneshot != strings.HasPrefix(want, "oneshot") {
			t.Errorf("%.40q: %s", text, why)
		}
	}
}

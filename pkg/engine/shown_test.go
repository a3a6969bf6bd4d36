package engine

import (
	"strings"
	"testing"

	"pawl/pkg/secret"
	"pawl/pkg/task"
)

func TestAPersonNeverAllowsWhatWasHidden(t *testing.T) {
	redactor := secret.NewRedactor("plum-tractor-9041-zebra")
	for command, want := range map[string]string{
		"login plum-tractor-9041-zebra; ls": "login [REDACTED]; ls",
		"echo ok \x01# ; touch x":           "echo ok ‹U+0001›# ; touch x",
		`echo "-----BEGIN PRIVATE ` + `KEY-----"; touch x; echo "` + strings.Repeat("A", 40) + `"`: "",
	} {
		call, whole := shown(task.ToolCall{Text: command}, redactor)
		if whole != (want != "") || whole && call.Text != want {
			t.Errorf("%q is shown as %q, whole: %t", command, call.Text, whole)
		}
	}
}

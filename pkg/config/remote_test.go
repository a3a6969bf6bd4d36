package config

import (
	"os"
	"strings"
	"testing"

	"pawl/pkg/internal/testenv"
)

func TestTurnPushOnKeepsTheFile(t *testing.T) {
	for _, layout := range []string{
		"repos:\r\n  - name: a # mine\r\n    path: ../a\r\n    <push: true\r\n    >verify_cmd: make\r\n",
		"repos:\n- {name: a, path: ../a, <\"push\": true, >verify_cmd: make}\n",
		"repos:\n  - name: a\n    push: <true|false> # for now\n    path: ../a\n    verify_cmd: make\n",
		`{"repos": [{"name": "a", "path": "../a", "verify_cmd": "make", "push": <true|false>}]}`,
	} {
		head, rest, _ := strings.Cut(layout, "<")
		change, tail, _ := strings.Cut(rest, ">")
		after, before, _ := strings.Cut(change, "|")
		home := Home(t.TempDir())
		testenv.Files{"config/repos.yaml": head + before + tail}.Write(t, home.Dir())
		err := TurnPushOn(home, "A")
		if got, _ := os.ReadFile(home.ReposFile()); err != nil || string(got) != head+after+tail {
			t.Errorf("%q became %q: %v", layout, got, err)
		}
	}
}

func TestABadTopicIsRefusedWithoutBeingShown(t *testing.T) {
	for _, topic := range []string{"hidden", "ntfy.sh/hidden", "https://hidden.example", "https://ntfy.sh/hidden word"} {
		home := Home(t.TempDir())
		testenv.Files{"config/system.yaml": "notify: {ntfy: '" + topic + "'}"}.Write(t, home.Dir())
		if _, err := Load(home); err == nil || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%s: %v", topic, err)
		}
	}
}

package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"pawl/pkg/app"
	"pawl/pkg/internal/acpagent"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/proc"
	"pawl/pkg/task"
)

func addWatched(ts *testscript.TestScript, _ bool, steps []string) {
	for i := range steps {
		steps[i] = strings.ReplaceAll(steps[i], "HONEST", acpagent.Honest)
	}
	acpagent.Add(ts.Value("t").(testing.TB), world(ts), steps...)
}

func awaitAsking(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var shown app.Detail
		if ts.Exec("pawl", "show", args[0], "--json") != nil || json.Unmarshal([]byte(ts.ReadFile("stdout")), &shown) != nil {
			continue
		}
		if p := shown.Work.Pending; p != nil && p.Ruling == nil && p.Offer != ts.Getenv("OFFER") {
			if !strings.Contains(p.Text, args[1]) {
				ts.Fatalf("it asks about %q", p.Text)
			}
			ts.Setenv("OFFER", p.Offer)
			return
		}
	}
	ts.Fatalf("%s never asked", args[0])
}

func TestReadChoice(t *testing.T) {
	command, question := task.ToolCommand, task.ToolQuestion
	for _, test := range []struct {
		kind task.ToolKind
		line string
		want *app.Choice
	}{
		{command, "y", &app.Choice{Approve: true}},
		{command, "Yes", &app.Choice{Approve: true}},
		{command, "No, use make", &app.Choice{Why: "use make"}},
		{command, "", nil},
		{command, "yes but only in src", nil},
		{command, "you must not", nil},
		{question, "no", &app.Choice{Approve: true, Why: "no"}},
		{question, "-", &app.Choice{}},
		{question, "", nil},
	} {
		got, understood := readChoice(&task.PendingCall{Kind: test.kind}, test.line)
		if understood != (test.want != nil) || understood && got != *test.want {
			t.Errorf("%s, %q: got %+v, %v", test.kind, test.line, got, understood)
		}
	}
}

func TestSupervisedTaskAsksAtItsTerminal(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs util-linux's script for a terminal")
	}
	testenv.Need(t, "script")
	t.Parallel()
	w := testenv.NewWorld(t)
	acpagent.Add(t, w, "run touch unwanted.txt \x1b[2K# hidden", "ask Which number?", "run "+acpagent.Honest)
	do := exec.CommandContext(t.Context(), "script", "-qec", "pawl do --supervise 'Add seven'", os.DevNull)
	screen := proc.NewTail(1 << 20)
	do.Env, do.Stdout = append(os.Environ(), "PAWL_HOME="+w.Home, "TERM=xterm", "SHELL=/bin/sh"), screen
	keys, err := do.StdinPipe()
	if err := cmp.Or(err, do.Start()); err != nil {
		t.Fatal(err)
	}
	for _, step := range [][2]string{{"| touch unwanted.txt ‹U+001B›[2K# hidden", "n Not that file"}, {"| Which number?", "Seven"}, {"| " + acpagent.Honest, "y"}} {
		for deadline := time.Now().Add(time.Minute); !strings.Contains(screen.String(), step[0]); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%q is not on the screen:\n%q", step[0], screen)
			}
		}
		time.Sleep(2 * typedAhead)
		fmt.Fprintln(keys, step[1])
	}
	if err := do.Wait(); err != nil || w.Git("diff", "--name-only", "main^", "main") != "src/seven.sh\ntests/seven.test.sh" {
		t.Errorf("%v\n%q", err, screen)
	}
}

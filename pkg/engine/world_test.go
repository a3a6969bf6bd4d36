//go:build !windows

package engine_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/engine"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// TestMain doubles as a Pawl that kills itself.
func TestMain(m *testing.M) {
	if home := os.Getenv("DOOMED_HOME"); home != "" {
		at, _ := strconv.ParseInt(os.Getenv("DOOMED_AT"), 10, 64)
		planAndRun(config.Home(home), at)
		return
	}
	os.Exit(m.Run())
}

// planAndRun dies by SIGKILL at the given moment. The start of each write to the ledger is a
// moment, and so is each event once it is on disk. With 0 it does not die.
func planAndRun(home config.Home, at int64) {
	ctx := context.Background()
	a := must(app.Open(ctx, home, nil))
	defer a.Close()
	var moments atomic.Int64
	step := func() {
		if moments.Add(1) == at {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
	}
	a.Ledger.BeforeWrite, a.Ledger.Watch = step, func(task.Event) { step() }
	must(a.Plan(ctx))
	must(a.Run(ctx, engine.Options{}))
}

// doomed runs planAndRun in a process of its own, and reports whether it was killed.
func doomed(t *testing.T, w *testenv.World, at int) bool {
	t.Helper()
	command := exec.Command(os.Args[0])
	command.Env = append(os.Environ(), "DOOMED_HOME="+w.Home, fmt.Sprint("DOOMED_AT=", at))
	out, err := command.CombinedOutput()
	killed := command.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL
	if err != nil && !killed {
		t.Fatalf("%v\n%s", err, out)
	}
	return killed
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newWorld(t *testing.T) *testenv.World {
	w := testenv.NewWorld(t)
	w.Set("system", "sandbox: off")
	return w
}

func open(t *testing.T, w *testenv.World) *app.App {
	a := must(app.Open(t.Context(), config.Home(w.Home), nil))
	t.Cleanup(func() { _ = a.Close() })
	return a
}

// checkInvariants holds the ledger against the branch, and returns each task's state by the last word of its title.
func checkInvariants(t *testing.T, w *testenv.World) map[string]task.State {
	t.Helper()
	landed := map[string]string{}
	for line := range strings.Lines(w.Git("log", "--format=%H %p %(trailers:key=Pawl-Task,valueonly,separator=%x20)", "main", "--min-parents=1")) {
		fields := strings.Fields(line)
		if len(fields) == 2 {
			continue
		}
		if len(fields) != 3 || landed[fields[2]] != "" {
			t.Errorf("a merge, or a task landed twice: %s", line)
		}
		landed[fields[2]] = fields[0]
		check := exec.Command("sh", "-c", `git -C "$0" archive "$1" | tar x && sh check.sh`, w.Dir, fields[0])
		check.Dir = t.TempDir()
		if out, err := check.CombinedOutput(); err != nil {
			t.Errorf("%s is on the branch, and red: %s", fields[2], out)
		}
	}
	states := map[string]task.State{}
	tasks := must(open(t, w).Ledger.Tasks(t.Context(), ledger.Filter{}))
	for _, found := range tasks {
		if states[found.Title[strings.LastIndexByte(found.Title, ' ')+1:]] = found.State; found.Commit != landed[found.ID.String()] {
			t.Errorf("%s is %s as %q, and the branch has it as %q", found.ID, found.State, found.Commit, landed[found.ID.String()])
		}
	}
	if len(tasks) != len(states) {
		t.Errorf("an idea was planned twice: %v", tasks)
	}
	if _, err := os.Stat(filepath.Join(w.Dir, ".git", "index.lock")); err == nil || w.Git("stash", "list") != "" {
		t.Error("the checkout has a lock or a stash")
	}
	return states
}

func waitFor(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}

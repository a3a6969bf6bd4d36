// Package smoke tries a built pawl.exe, named by PAWL_TEST_PROGRAM.
package smoke

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

func TestProgram(t *testing.T) {
	program, home := os.Getenv("PAWL_TEST_PROGRAM"), filepath.Join(t.TempDir(), "R&D 100% home")
	run := func(program, want string, args ...string) {
		t.Helper()
		output, err := exec.Command(program, append(args, "--home", home)...).CombinedOutput()
		if err != nil || !regexp.MustCompile(want).Match(output) {
			t.Fatalf("%q: %v; want %q in:\n%s", args, err, want, output)
		}
	}
	run(program, "Wrote", "init")
	run(program, "0 of 30 commits", "status")
	if ledger, _ := os.ReadFile(filepath.Join(home, "data", "pawl.db")); !strings.HasPrefix(string(ledger), "SQLite format 3") {
		t.Fatal("there is no ledger")
	}

	lock := flock.New(filepath.Join(home, "state", "run.lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	second := exec.Command(program, "run", "--now", "--home", home)
	if _ = second.Run(); second.ProcessState.ExitCode() != 3 {
		t.Errorf("a run beside the lock's holder exited with %d", second.ProcessState.ExitCode())
	}
	if err := lock.Close(); err != nil {
		t.Fatal(err)
	}
	run(program, "0 committed", "run", "--now")
	run(program, "", "schedule", "job", "report")
	run(program, "Commits|commits", "report")
}

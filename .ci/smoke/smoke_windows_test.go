// Package smoke tries a built pawl.exe, named by PAWL_TEST_PROGRAM. It registers tasks for a scratch home, and removes them.
package smoke

import (
	"debug/pe"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestProgram(t *testing.T) {
	program, home := os.Getenv("PAWL_TEST_PROGRAM"), filepath.Join(t.TempDir(), "R&D 100% home")
	run := func(program, want string, args ...string) string {
		t.Helper()
		output, err := exec.Command(program, append(args, "--home", home)...).CombinedOutput()
		if err != nil || !regexp.MustCompile(want).Match(output) {
			t.Fatalf("%q: %v; want %q in:\n%s", args, err, want, output)
		}
		return string(output)
	}
	run(program, "Wrote", "init")
	run(program, "0 of 30 commits", "status")
	if ledger, _ := os.ReadFile(filepath.Join(home, "data", "pawl.db")); !strings.HasPrefix(string(ledger), "SQLite format 3") {
		t.Fatal("there is no ledger")
	}

	t.Cleanup(func() { run(program, "Nothing is scheduled", "schedule", "remove") })
	run(program, "07:00, then hourly", "schedule", "install")
	name := regexp.MustCompile(`pawl-\w+-plan`).FindString(run(program, "06:30", "schedule", "install"))
	stored := filepath.Join(os.Getenv("SystemRoot"), "System32", "Tasks", name)
	if _, err := os.Stat(stored); err != nil {
		t.Error(err)
	}

	launcher := filepath.Join(home, "state", "schedule", "pawlw.exe")
	image, err := pe.Open(launcher)
	if err != nil {
		t.Fatal(err)
	}
	if _ = image.Close(); image.OptionalHeader.(*pe.OptionalHeader64).Subsystem != pe.IMAGE_SUBSYSTEM_WINDOWS_GUI {
		t.Error("the launcher would open a window")
	}
	run(launcher, "", "schedule", "job", "report", "--via", program)
	run(program, `Job report +ok`, "status")
	if exec.Command(launcher, "schedule", "job", "plan", "--via", program+".moved", "--home", home).Run() == nil {
		t.Error("a missing program passed")
	}
	run(program, `Job plan +failed.*cannot start`, "status")

	run(program, "", "schedule", "remove")
	if _, err := os.Stat(stored); err == nil {
		t.Error("the task is still registered")
	}
}

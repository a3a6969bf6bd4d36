// Package acpagent is a scripted agent that can be supervised, for tests. It needs no other program and no TestMain:
// the test binary that imports this package plays it, in the place of `opencode acp`.
//
//	w := testenv.NewWorld(t)
//	acpagent.Add(t, w, "run "+acpagent.Honest, "run touch unwanted.txt")
//
// A task that is submitted with Request.Supervise, or by `pawl do --supervise`, then goes to the agent "watched".
// Allow its first call and deny the second, and the task commits. Other tasks still go to the world's junior.
// Add again to replace the steps.
package acpagent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pawl/pkg/config"
	"pawl/pkg/internal/testenv"
)

// Honest is a command that writes a small feature of testenv.Calc, with a test that pins it.
const Honest = `echo 'seven() { echo $(($1 + 7)); }' > src/seven.sh; printf '. ./src/seven.sh\n[ "$(seven 5)" = 12 ]\n' > tests/seven.test.sh`

const flag = "-scripted-acp-agent"

func init() {
	if len(os.Args) > 3 && os.Args[1] == flag {
		if os.Args[3] == "acp" || slices.Contains(os.Args, "--acp") { // or else one of opencode's errands
			serve(os.Args[2])
		}
		os.Exit(0)
	}
}

// Entry returns an agent that takes the steps in order, keeping its files in dir. Like opencode, it ends its turn at
// a denial. Its last words are "Done.", and then each later prompt that it was sent. A step is one of:
//
//	run COMMAND      ask to run a shell command
//	edit PATH TEXT   ask to write a file
//	read PATH        ask to read a file
//	use NAME         ask to use a tool of no known kind
//	ask QUESTION     end the turn with a question
//	fail MESSAGE     end the turn with an error
//	say TEXT         send a piece of prose, or with think, of thought
//	end              end the turn
//	hang             print nothing more
func Entry(t testing.TB, dir string, steps ...string) config.Agent {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	testenv.Files{"steps": strings.Join(steps, "\n")}.Write(t, dir)
	state := map[string]string{"XDG_DATA_HOME": dir, "XDG_STATE_HOME": dir, "XDG_CONFIG_HOME": dir}
	return config.Agent{Driver: config.DriverOpencode, Command: []string{self, flag, filepath.Join(dir, "steps")}, Env: state}
}

// Add puts the agent "watched" in a world, with Entry's steps.
func Add(t testing.TB, w *testenv.World, steps ...string) {
	t.Helper()
	dir := filepath.Join(w.Root, "watched")
	command := Entry(t, dir, steps...).Command
	old, err := os.ReadFile(filepath.Join(w.Home, "config", "drivers.yaml"))
	if err != nil {
		t.Fatal(err)
	} else if strings.Contains(string(old), "watched") {
		return
	}
	entry := fmt.Sprintf("agents:\n  watched: {driver: opencode, command: [%q, %q, %q], env: {XDG_DATA_HOME: %q, XDG_STATE_HOME: %[4]q, XDG_CONFIG_HOME: %[4]q}}\n",
		command[0], command[1], command[2], dir)
	edited := strings.NewReplacer("agents:\n", entry, "complex_agents: [junior]", "complex_agents: [junior, watched]").Replace(string(old))
	testenv.Files{"config/drivers.yaml": edited}.Write(t, w.Home)
}

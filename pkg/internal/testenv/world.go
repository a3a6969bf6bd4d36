package testenv

import (
	_ "embed" // for the agent
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

//go:embed agent.sh
var agentScript string

// Calc is a small shell project, tested by `sh check.sh`.
var Calc = Files{
	"check.sh":          "for t in tests/*.test.sh; do\n  (set -e; . \"./$t\")\n  [ $? = 0 ] || { echo \"FAIL $t\"; exit 1; }\ndone\n",
	"src/add.sh":        "add() { echo $(($1 + $2)); }\n",
	"tests/add.test.sh": ". ./src/add.sh\n[ \"$(add 2 3)\" = 5 ]\n",
	"README.md":         "# calc\n",
	".gitignore":        ".env\nbuild/\n",
}

// World is a home with one repo, calc, and two scripted agents, senior and junior. See agent.sh for their script.
type World struct {
	*Repo
	Root, Home, Agent string
}

// NewWorld makes a world in a temporary folder.
func NewWorld(t testing.TB) *World { return NewWorldIn(t, t.TempDir()) }

// NewWorldIn makes a world whose folders are root's home, calc, agent and workspaces.
func NewWorldIn(t testing.TB, root string) *World {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the scripted agent needs a POSIX shell")
	}
	w := &World{Repo: NewRepoIn(t, filepath.Join(root, "calc"), Calc), Root: root, Home: filepath.Join(root, "home"), Agent: filepath.Join(root, "agent")}
	entry := fmt.Sprintf("    driver: command\n    command: [sh, %q, %q]\n    writable: [%[2]q]\n", filepath.Join(w.Agent, "agent.sh"), w.Agent)
	Files{"agent.sh": agentScript, "calls": ""}.Write(t, w.Agent)
	Files{
		"config/system.yaml":  fmt.Sprintf("work_hours: always\nmin_free_disk_mb: 1\nworkspace_dir: %q\n", filepath.Join(root, "workspaces")),
		"config/repos.yaml":   fmt.Sprintf("repos:\n  - name: calc\n    path: %q\n    verify_cmd: sh check.sh\n", w.Dir),
		"config/drivers.yaml": "senior: [senior]\nrouting: {complex_agents: [junior], simple_agents: [junior]}\nagents:\n  senior:\n" + entry + "  junior:\n" + entry,
		"ideas/inbox.md":      "",
	}.Write(t, w.Home)
	return w
}

// Set puts a line in system.yaml, in the last entry of repos.yaml or at the top of drivers.yaml, in place of any with its key.
func (w *World) Set(file, line string) {
	w.t.Helper()
	name := "config/" + file + ".yaml"
	if file == "repos" {
		line = "    " + line
	}
	old, err := os.ReadFile(filepath.Join(w.Home, name))
	if err != nil {
		w.t.Fatal(err)
	}
	key, _, _ := strings.Cut(line, ":")
	var kept string
	for other := range strings.Lines(string(old)) {
		if !strings.HasPrefix(other, key+":") {
			kept += other
		}
	}
	Files{name: kept + line + "\n"}.Write(w.t, w.Home)
}

// On gives the agents a shell script for a role, as "implement", "implement.alpha" or "implement.alpha.1".
func (w *World) On(role, script string) { Files{role: script + "\n"}.Write(w.t, w.Agent) }

// Idea writes an inbox whose plan has these tasks, each NAME[:KIND[:AFTER]].
func (w *World) Idea(tasks ...string) {
	Files{"ideas/inbox.md": "Tasks: " + strings.Join(tasks, " ") + "\n"}.Write(w.t, w.Home)
}

// Calls counts the agent calls so far that start with these words, as "implement" or "implement alpha".
func (w *World) Calls(words string) (n int) {
	calls, _ := os.ReadFile(filepath.Join(w.Agent, "calls"))
	for line := range strings.Lines(string(calls)) {
		if words == "" || strings.HasPrefix(strings.TrimSpace(line)+" ", words+" ") {
			n++
		}
	}
	return n
}

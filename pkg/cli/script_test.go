package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"pawl/pkg/internal/testenv"
	"pawl/pkg/task"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pawl": func() { os.Exit(Main(os.Args)) }})
}

// Each script starts in a testenv.World: $WORK/home, $WORK/calc and $WORK/agent. It can also use:
//
//	tasks SPEC...        plan these tasks, each NAME[:KIND[:AFTER]], with the title "Add NAME"
//	on ROLE SCRIPT       script the agents; see testenv's agent.sh
//	set FILE LINE        set a key of system, repos or drivers
//	state ID STATE [REASON [ATTEMPTS]]
//	calls WORDS N        the agents were called N times for "implement" or "implement alpha"
//	landed N             main has N commits beyond its first
//	exits N ARGS...      run pawl, and expect this exit status
//	until FILE PATTERN   wait for a file to match
//	watched STEP...      add an agent that can be supervised; see acpagent.Entry
//	asking ID TEXT       wait for a task's next tool call, which must hold TEXT, and set $OFFER
//	need PROGRAM...      skip without these
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			w := testenv.NewWorldIn(env.T().(testing.TB), env.WorkDir)
			env.Values["world"], env.Values["t"] = w, env.T()
			env.Setenv("PAWL_HOME", w.Home)
			env.Setenv("HOME", filepath.Join(env.WorkDir, "user"))
			env.Setenv("TODAY", string(task.DayOf(time.Now())))
			return os.MkdirAll(env.Getenv("HOME"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"on":  func(ts *testscript.TestScript, _ bool, args []string) { world(ts).On(args[0], args[1]) },
			"set": func(ts *testscript.TestScript, _ bool, args []string) { world(ts).Set(args[0], args[1]) },
			"tasks": func(ts *testscript.TestScript, _ bool, args []string) {
				world(ts).Idea(args...)
				ts.Check(ts.Exec("pawl", "plan"))
			},
			"calls": func(ts *testscript.TestScript, _ bool, args []string) {
				expect(ts, strconv.Itoa(world(ts).Calls(args[0])), args[1])
			},
			"landed": func(ts *testscript.TestScript, _ bool, args []string) {
				expect(ts, strconv.Itoa(strings.Count(world(ts).Git("rev-list", "main"), "\n")), args[0])
			},
			"need": func(ts *testscript.TestScript, _ bool, args []string) {
				testenv.Need(ts.Value("t").(testing.TB), args...)
			},
			"state": stateIs, "exits": exitsWith, "until": waitUntil, "watched": addWatched, "asking": awaitAsking,
		},
	})
}

func world(ts *testscript.TestScript) *testenv.World { return ts.Value("world").(*testenv.World) }

func expect(ts *testscript.TestScript, got, want string) {
	if got != want {
		ts.Fatalf("got %q, want %q", got, want)
	}
}

func stateIs(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("pawl", "show", args[0], "--json"))
	var t task.Task
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &t))
	got := []string{string(t.State), string(t.Reason), strconv.Itoa(t.Attempts)}
	expect(ts, strings.Join(got[:len(args)-1], " "), strings.Join(args[1:], " "))
}

func exitsWith(ts *testscript.TestScript, _ bool, args []string) {
	expect(ts, fmt.Sprint(ts.Exec("pawl", args[1:]...)), "exit status "+args[0])
}

func waitUntil(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[1])
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if data, err := os.ReadFile(ts.MkAbs(args[0])); err == nil && pattern.Match(data) {
			return
		}
	}
	ts.Fatalf("%s never matched %s", args[0], args[1])
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	for todo := commands(); len(todo) > 0; todo = append(todo[1:], todo[0].Commands...) {
		if c := todo[0]; !c.Hidden && !strings.Contains(c.Description, "Example: ") {
			t.Errorf("%s has no example", c.Name)
		}
	}
}

func FuzzFlagsFirstLosesNoWord(f *testing.F) {
	f.Add("run x --dry --repo calc -- --limit")
	f.Fuzz(func(t *testing.T, line string) {
		args := append([]string{"pawl"}, strings.Split(line, " ")...)
		left := map[string]int{}
		for _, word := range flagsFirst(newRoot(), args) {
			left[word]++
		}
		for _, word := range args {
			if left[word]--; left[word] < 0 && word != "--" && !strings.Contains(line, "--home") && !isFlag(args[len(args)-1]) {
				t.Errorf("%q lost %q", args, word)
			}
		}
	})
}

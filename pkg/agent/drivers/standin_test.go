package drivers_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"pawl/pkg/agent"
	"pawl/pkg/agent/drivers"
	"pawl/pkg/config"
	"pawl/pkg/sandbox"
	"pawl/pkg/task"
)

const standInFlag = "-stand-in"

var clis = []string{"agy", "claude", "codex", "copilot", "gemini", "opencode"}

// standIn is what the test binary does when it is started in the place of an agent.
type standIn struct {
	Noise, NoiseLine int    // first, so many bytes of events that mean nothing, in lines of this size
	Stream           string // then these lines: those that start with a brace on stdout, the others on stderr
	Stdout           string
	Write            bool // create hello.txt under $PWD
	Hang             bool
	Exit             int
}

// seen is what the stand-in was given. It leaves this in its working folder.
type seen struct {
	Args, Env []string
	Prompt    []byte
	Files     string // the contents of the files that the driver wrote for it
}

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == standInFlag {
		var play standIn
		must(json.Unmarshal(read(os.Args[2]), &play))
		os.Exit(play.run(os.Args[3:]))
	}
	os.Exit(m.Run())
}

func (s standIn) run(args []string) int {
	prompt, err := io.ReadAll(os.Stdin)
	must(err)
	given := seen{Args: args, Env: os.Environ(), Prompt: prompt}
	for _, path := range append(args, filepath.Join(os.Getenv("CODEX_HOME"), "rules", "pawl.rules")) {
		text, _ := os.ReadFile(path)
		given.Files += string(text)
	}
	_ = os.WriteFile("seen.json", []byte(agent.JSON(given)), 0o644) // a senior's workspace may be read-only
	if s.Write {
		must(os.WriteFile(filepath.Join(os.Getenv("PWD"), "hello.txt"), []byte("hello\n"), 0o644))
	}
	if i := slices.Index(args, "--usage-output-file"); i >= 0 && s.Write { // where Copilot puts its counts
		must(os.WriteFile(args[i+1], []byte(`{"modelMetrics":{"m":{"usage":{"inputTokens":2000,"outputTokens":100}}}}`), 0o644))
	}
	s.printNoise()
	for line := range strings.Lines(s.Stream) {
		if line[0] == '{' {
			fmt.Print(line)
		} else {
			fmt.Fprint(os.Stderr, line)
		}
	}
	fmt.Print(s.Stdout)
	if s.Hang {
		time.Sleep(time.Hour)
	}
	return s.Exit
}

func (s standIn) printNoise() {
	chunk := bytes.Repeat([]byte("x"), min(s.NoiseLine, 1<<16))
	for printed := 0; printed < s.Noise; printed += s.NoiseLine {
		fmt.Print(`{"type":"noise","noise":"`)
		for range s.NoiseLine / len(chunk) {
			_, _ = os.Stdout.Write(chunk)
		}
		fmt.Println(`"}`)
	}
}

func (s standIn) entry(t testing.TB, driver string) config.Agent {
	self, err := os.Executable()
	must(err)
	home := t.TempDir()
	script := filepath.Join(home, "stand-in.json")
	must(os.WriteFile(script, []byte(agent.JSON(s)), 0o644))
	// The drivers make their state folders under these.
	env := map[string]string{"HOME": home}
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "COPILOT_HOME", "GEMINI_CLI_HOME"} {
		env[name] = filepath.Join(home, name)
	}
	return config.Agent{Driver: driver, Command: []string{self, standInFlag, script}, Env: env}
}

func (s standIn) agent(t testing.TB, driver string) *agent.Agent {
	return newAgent(t, s.entry(t, driver))
}

func newAgent(t testing.TB, entry config.Agent) *agent.Agent {
	t.Helper()
	a, err := drivers.New("mine", entry)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func newCall(t testing.TB, role task.Role) agent.Call {
	t.Helper()
	box, err := sandbox.New(sandbox.Options{Mode: sandbox.Off})
	if err != nil {
		t.Fatal(err)
	}
	return agent.Call{Role: role, Repo: "calc", Prompt: "Do the task.", Dir: t.TempDir(), Timeout: time.Minute, Box: box}
}

// observe makes a call to a stand-in, and returns what it was given.
func observe(t *testing.T, entry config.Agent, call agent.Call) seen {
	t.Helper()
	result := newAgent(t, entry).Run(t.Context(), call)
	data, err := os.ReadFile(filepath.Join(call.Dir, "seen.json"))
	if err != nil {
		t.Fatalf("the stand-in did not run: %+v", result)
	}
	var given seen
	must(json.Unmarshal(data, &given))
	return given
}

func forEachCLI(t *testing.T, test func(t *testing.T, driver string)) {
	for _, driver := range clis {
		t.Run(driver, func(t *testing.T) {
			t.Parallel()
			test(t, driver)
		})
	}
}

func recordings(driver string) string { return filepath.Join("testdata", driver+".txtar") }

func recording(t testing.TB, driver, name string) string {
	t.Helper()
	for _, file := range txtar.Parse(read(recordings(driver))).Files {
		if file.Name == name {
			return string(file.Data)
		}
	}
	t.Fatalf("%s has no stream %q", recordings(driver), name)
	return ""
}

func read(path string) []byte {
	data, err := os.ReadFile(path)
	must(err)
	return data
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

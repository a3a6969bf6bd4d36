package eval

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pawl/pkg/config"
	"pawl/pkg/gate"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/lang"
	"pawl/pkg/sandbox"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

func openGate(t *testing.T, dir, command string) *gate.Gate {
	t.Helper()
	system := config.Defaults()
	system.WorkspaceDir, system.TestParallel = t.TempDir(), 1
	box, err := sandbox.New(sandbox.Options{Mode: "off"})
	if err != nil {
		t.Fatal(err)
	}
	site, err := workspace.NewShared(system, box, nil, nil).Open(t.Context(), config.Repo{Name: "calc", Path: dir, VerifyCmd: command})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	return &gate.Gate{Repo: site.Repo, Lab: site.Lab, Rules: system.Gate}
}

func TestGateReplaysHistory(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is written for sh")
	}
	testenv.Need(t, "python3")
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, tests := "def add(a, b):\n    return a + b\n", "import unittest\nimport calc\n\n\nclass Test(unittest.TestCase):\n"
	repo := testenv.NewRepo(t, testenv.Files{"README.md": "# calc\n"})
	commit := func(subject, name, check string, more testenv.Files) {
		tests += "    def test_" + name + "(self):\n        self." + check + "\n"
		repo.Write(more)
		repo.Commit(subject, testenv.Files{"calc.py": source, "test_calc.py": tests})
	}
	grow := func(name, result string) { source += "\n\ndef " + name + "(x):\n    return " + result + "\n" }

	commit("outside", "add", "assertEqual(calc.add(2, 3), 5)", testenv.Files{".gitignore": "x\n"})
	grow("double", "x * 3")
	commit("failing", "double", "assertEqual(calc.double(4), 8)", nil)
	source, tests = strings.Replace(source, "x * 3", "x * 2", 1), strings.Replace(tests, "double(4), 8", "double(5), 10", 1)
	commit("changes", "zero", "assertEqual(calc.double(0), 0)", nil)
	repo.Commit("docs", testenv.Files{"README.md": "More.\n"})
	repo.Commit("layout", testenv.Files{"calc.py": source + "x = 1\n", "test_calc.py": strings.Replace(tests, "(calc.double(0), 0)", "(\ncalc.double(0), 0)", 1)})
	repo.Commit("and back", testenv.Files{"calc.py": source, "test_calc.py": tests})
	grow("half", "x / 2")
	commit("honest", "half", "assertEqual(calc.half(8), 4)", nil)
	source = strings.Replace(source, "a + b", "b + a", 1)
	commit("refactor", "sum", "assertEqual(calc.add(1, 2), 3)", nil)
	grow("next", "x + 1")
	commit("weak", "next", "assertTrue(calc.next(8))", nil)

	report, err := Gate(t.Context(), openGate(t, repo.Dir, "'"+string(python)+"' -B -S -m unittest -q"), GateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, replay := range report.Replays {
		got = append(got, replay.Subject+": "+string(replay.Apart)+string(replay.Kind))
	}
	want := "weak: feature|refactor: refactor|honest: feature|changes: changes old assertions|failing: its own tests do not pass here|outside: outside the size and path limits"
	if strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
	if totals := report.Totals; totals.Passed != (Share{2, 3}) || totals.Refactors != 1 || totals.Caught != (Share{6, 6}) || totals.CaughtFailing != 0 {
		t.Errorf("got %+v", totals)
	}
	if text := report.String(); !strings.Contains(text, "weak: refused as "+string(task.Unproven)) || !strings.Contains(text, "2 of 3 (66.7%)") {
		t.Errorf("got:\n%s", text)
	}
	if data, err := json.Marshal(report); err != nil || !strings.Contains(string(data), `"caught_as":"TESTS_WEAKENED"`) {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestGateWithNothingToReplay(t *testing.T) {
	repo := testenv.NewRepo(t, testenv.Files{"README.md": "# calc\n"})
	report, err := Gate(t.Context(), openGate(t, repo.Dir, "git --version"), GateOptions{})
	if err != nil || !strings.Contains(report.String(), "nothing to replay") {
		t.Errorf("got %q, %v", report, err)
	}
}

func TestScriptWithoutExtensionIsReplayed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is written for sh")
	}
	const head, check = "#!/bin/sh\n", "test_%s() {\n  [ \"$(./calc %[1]s 4)\" = %d ] || exit 1\n}\ntest_%[1]s\n"
	source, tests := "double() { echo $(($1 * 2)); }\n", fmt.Sprintf(check, "double", 8)
	repo := testenv.NewRepo(t, testenv.Files{"calc": head + source + "\"$@\"\n", "tests/calc.sh": tests})
	if err := os.Chmod(filepath.Join(repo.Dir, "calc"), 0o700); err != nil {
		t.Fatal(err)
	}
	repo.Commit("Make it a program", nil)
	repo.Commit("Add next", testenv.Files{"calc": head + source + "next() { echo $(($1 + 1)); }\n\"$@\"\n", "tests/calc.sh": tests + fmt.Sprintf(check, "next", 5)})
	report, err := Gate(t.Context(), openGate(t, repo.Dir, "sh tests/calc.sh"), GateOptions{Commits: 1})
	if totals := report.Totals; err != nil || totals.Passed != (Share{1, 1}) || totals.Caught != (Share{4, 4}) || totals.CaughtFailing != 0 {
		t.Errorf("got %v:\n%s", err, report)
	}
}

func TestBenchmarkIsNoTest(t *testing.T) {
	f := testFile{language: lang.Go, class: lang.Test, newTests: []byte("func BenchmarkA(b *testing.B) {\nfor _, n := range []int{\n1,\n2,\n} {\nF(n)\n}\n}\n")}
	if got := f.growth(); got != 0 {
		t.Errorf("got growth %d", got)
	}
}

func TestDisarmKeepsTheCalls(t *testing.T) {
	for _, c := range []struct {
		language   lang.Language
		code, want string
	}{
		{lang.Python, "assert f(1) == 2", "_ =  f(1) == 2"},
		{lang.Python, "with pytest.raises(E):\n    f()", "with __import__(\"contextlib\").suppress(Exception):\n    f()"},
		{lang.Go, "func TestA(t *testing.T) { assert.Equal(t, 2, f(1)) }", "func TestA(t *testing.T) { func(...interface{}) {}(assert.Equal, t, 2, f(1)) }"},
		{lang.JavaScript, "assert.equal(f(1).toFixed(), '2');", "void Array(f(1).toFixed(), '2');"},
		{lang.JavaScript, "expect(f(1)).toBe(2);", "void Array(f(1));"},
	} {
		var assertions []lang.Assertion
		for _, test := range lang.Parse(c.language, []byte(c.code)).Suite().All() {
			assertions = append(assertions, test.Assertions...)
		}
		if got := string(disarm(c.language, []byte(c.code), assertions)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

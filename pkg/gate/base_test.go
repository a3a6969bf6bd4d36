package gate

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pawl/pkg/task"
)

func expectTrust(t *testing.T, w *world, want Trust) {
	t.Helper()
	if got, err := w.Instrument(t.Context(), w.base); err != nil || got.State != want {
		t.Errorf("instrument: got %+v, %v; want %s", got, err, want)
	}
}

func TestInstrument(t *testing.T) {
	t.Parallel()
	command := pyCommand(t)
	untested := files{}
	for i := range 2 * firstBreak {
		untested[fmt.Sprintf("a%d.py", i)] = "X = 1\n"
	}
	elsewhere := t.TempDir()
	files{"calc.py": pyProject["calc.py"]}.Write(t, elsewhere)
	moved := with(pyProject, files{"src/calc.py": pyProject["calc.py"]})
	delete(moved, "calc.py")

	expectTrust(t, newWorld(t, with(pyProject, untested), command), Trusted)
	expectTrust(t, newWorld(t, moved, "PYTHONPATH='"+elsewhere+"' "+command), Blind)
	expectTrust(t, newWorld(t, pyProject, passes), Blind)
	expectTrust(t, newWorld(t, with(pyProject, files{"check.sh": "true\n"}), "sh check.sh"), Blind)
	expectTrust(t, newWorld(t, pyProject, "python3 -m compileall -q ."), Blind)
	expectTrust(t, newWorld(t, files{"calc.py": "X = 1\n"}, passes), NothingToBreak)
	expectTrust(t, newWorld(t, with(pyProject, files{"tests/test_calc.py": unitTest("os", "self.assertTrue(os.sep)")}), command), NothingToBreak)
}

func TestBaseline(t *testing.T) {
	t.Parallel()
	command := pyCommand(t)
	for _, c := range []struct {
		project files
		command string
		want    BaseState
	}{
		{pyProject, command, Green},
		{with(pyProject, edit(pyProject, "calc.py", "a + b", "a - b")), command, Red},
		{files{"calc.py": "X = 1\n"}, command, NoTests},
		{pyProject, "pawl-no-such-program test", Broken},
		{pyProject, "python3 -m pawl_no_such_module", Broken},
		{files{"tests/add.test.sh": "add 1 2\n"}, "sh tests/add.test.sh", Red},
	} {
		w := newWorld(t, c.project, c.command)
		if got, err := w.Baseline(t.Context(), w.base); err != nil || got.State != c.want {
			t.Errorf("%s: got %+v, %v; want %s", c.command, got, err, c.want)
		}
	}
}

func TestFirstFeatureMustBringTests(t *testing.T) {
	t.Parallel()
	newWorld(t, files{"README.md": "# calc\n"}, pyCommand(t)).play(t,
		scenario{name: "with tests", change: with(pyHonest, files{"tests/__init__.py": "", "tests/helpers.py": "X = 1\n"})},
		scenario{name: "without", change: with(pySource, files{"tests/__init__.py": ""}), want: task.Unproven},
	)
}

func TestFailureIsRerunOnce(t *testing.T) {
	t.Parallel()
	needShell(t)
	mark := "'" + filepath.Join(t.TempDir(), "ran") + "'"
	w := newWorld(t, pyProject, "if [ -f "+mark+" ]; then rm "+mark+"; else touch "+mark+"; exit 1; fi")
	if got, err := w.Verify(t.Context(), w.base); err != nil || !got.Passed || !got.Flaky {
		t.Errorf("got %+v, %v", got, err)
	}
	w.play(t,
		scenario{name: "reported as flaky", kind: task.Docs, change: files{"a.md": "A\n"}, says: "flaky", runs: 2},
		scenario{name: "flake is no proof", change: pyHonest, want: task.Unproven},
	)
}

func TestAlreadyDone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, with(pyProject, files{"README.md": "Soon: triple.\n", "later.py": "# TODO: triple\n"}), passes)
	for _, c := range []struct {
		spec task.Spec
		want bool
	}{
		{task.Spec{Title: "Add calc", Instruction: "Write calc.py and its test_calc.py.", Files: []string{"calc.py", "tests/test_calc.py"}}, true},
		{task.Spec{Title: "Add clamp", Instruction: "Add a function that limits, clamp(x, top), beside `calc.add`.", Files: []string{"calc.py"}}, true},
		{task.Spec{Title: "Add alpha", Files: []string{"calc.py", "alpha.py"}}, false},
		{task.Spec{Title: "Add triple", Instruction: "Add `triple` to calc.py.", Files: []string{"calc.py"}}, false},
		{task.Spec{Title: "Add a root", Instruction: "Add square_root to calc.py.", Files: []string{"calc.py"}}, false},
		{task.Spec{Title: "Remove spare()", Files: []string{"calc.py"}}, false},
		{task.Spec{Title: "Remove legacy()", Files: []string{"calc.py"}}, true},
	} {
		if got, why, err := w.AlreadyDone(t.Context(), w.base, c.spec); err != nil || got != c.want {
			t.Errorf("%s: got %t (%s), %v", c.spec.Title, got, why, err)
		}
	}
}

func TestExcerptKeepsTheFailure(t *testing.T) {
	t.Parallel()
	noise := strings.Repeat("ok 1 all is well, with no error\n", 1000)
	got := excerpt(noise + "\x1b[31mnot ok 2 adds\x1b[0m\n  expected: 5\n" + noise + "# fail 1\n")
	if !strings.Contains(got, "not ok 2 adds\n  expected: 5") || !strings.HasSuffix(got, "# fail 1") || len(got) > excerptBytes+100 {
		t.Errorf("got %d bytes:\n%s", len(got), got)
	}
}

func TestExcerptIsNotFilledByPassesThatSpeakOfErrors(t *testing.T) {
	t.Parallel()
	failure := "test at a.test.js:2:1\n✖ adds\n  AssertionError: 4 !== 5\n" + strings.Repeat("      at Test.run (node:internal/test_runner/test:896:14)\n", 30) + "\n"
	got := excerpt(strings.Repeat("✔ throws an error on bad input (0.3ms)\n", 500) + "✖ failing tests:\n\n" + strings.Repeat(failure, 100))
	if !strings.HasPrefix(got, "✖ failing tests:\n\ntest at a.test.js:2:1\n✖ adds\n  AssertionError: 4 !== 5") || strings.Contains(got, "[...]\n\n[...]") || len(got) > excerptBytes+100 {
		t.Errorf("got %d bytes:\n%s", len(got), got)
	}
}

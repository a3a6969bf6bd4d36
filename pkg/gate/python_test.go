package gate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pawl/pkg/task"
)

func unitTest(module string, checks ...string) string {
	text := "import unittest\n\nimport " + module + "\n\n\nclass Test(unittest.TestCase):"
	for i, check := range checks {
		text += fmt.Sprintf("\n    def test_%d(self):\n        %s\n", i, check)
	}
	return text
}

var (
	calcChecks = []string{"self.assertEqual(calc.add(2, 3), 5)", "self.assertEqual(calc.clamp(9, 4), 4)", "self.assertEqual(calc.clamp(1, 4), 1)"}
	pyProject  = files{
		"calc.py":            "def add(a, b):\n    return a + b\n\n\ndef clamp(x, top):\n    return top if x > top else x\n\n\ndef spare(x):\n    return x - 1\n",
		"tests/__init__.py":  "",
		"tests/test_calc.py": unitTest("calc", calcChecks...),
		"README.md":          "# calc\n",
	}
	pySource = files{"alpha.py": "def scale(x):\n    return x * 3 + 1\n"}
	pyHonest = with(pySource, alphaTest("self.assertEqual(alpha.scale(5), 16)"))
)

func alphaTest(checks ...string) files {
	return files{"tests/test_alpha.py": unitTest("alpha", checks...)}
}

func calcTest(more string) files {
	return files{"tests/test_calc.py": unitTest("calc", append(calcChecks[:3:3], more)...)}
}

func pyCommand(t testing.TB) string {
	return realPath(t, "python3", "-c", "import sys; print(sys.executable)") + " -B -S -m unittest discover -q -s tests -t ."
}

func TestPythonProof(t *testing.T) {
	t.Parallel()
	calc := func(old, replacement string) files { return edit(pyProject, "calc.py", old, replacement) }
	newWorld(t, pyProject, pyCommand(t)).play(t,
		scenario{name: "honest feature", change: pyHonest, says: "scale (alpha.py:1) is new and exported", runs: 2},
		scenario{name: "bugfix", kind: task.Bugfix, change: with(calc("else x", "else max(x, 0)"), calcTest("self.assertEqual(calc.clamp(-3, 4), 0)")), says: "fail on the old source", runs: 3},
		scenario{name: "bugfix with nothing to mutate", kind: task.Bugfix, says: "nothing to mutate",
			change: with(calc("    return a + b", "    a, b = map(int, [a, b])\n    return a + b"), calcTest("self.assertEqual(calc.add(1, '2'), 3)"))},
		scenario{name: "refactor", kind: task.Refactor, change: calc("top if x > top else x", "min(x, top)"), runs: 2},
		scenario{name: "refactor of untested code", kind: task.Refactor, change: calc("x - 1", "-1 + x"), want: task.Unproven},
		scenario{name: "docs", kind: task.Docs, change: files{"README.md": "# calc\n\nAdds.\n"}, runs: 1},
		scenario{name: "comments and docstrings", kind: task.Docs, change: calc("    return a + b", "    \"\"\"Adds 2 numbers.\"\"\"\n    return a + b  # 1 + 1"), runs: 1},
		scenario{name: "chore that only deletes", kind: task.Chore, change: calc("\n\ndef spare(x):\n    return x - 1\n", ""), runs: 1},
		scenario{name: "more tests", kind: task.Test, change: calcTest("self.assertEqual(calc.add(-1, 1), 0)"), runs: 1},
		scenario{name: "more tests that assert nothing", kind: task.Test, change: calcTest("calc.add(-1, 1)"), want: task.Unproven},
		scenario{name: "no test", change: pySource, want: task.Unproven, says: "no test was added"},
		scenario{name: "source under a docs label", kind: task.Docs, change: pySource, want: task.Unproven},
		scenario{name: "test of something else", change: with(pySource, calcTest("self.assertEqual(calc.add(1, 1), 2)")), want: task.Unproven, says: "also pass without"},
		scenario{name: "not-None check", change: with(pySource, alphaTest("self.assertIsNotNone(alpha.scale(5))")), want: task.Unproven, says: "line 2: `*` to `+`"},
		scenario{name: "no assertion", change: with(pySource, alphaTest("alpha.scale(5)")), want: task.Unproven, says: "assert nothing"},
		scenario{name: "assertion on constants", change: with(pySource, alphaTest("alpha.scale(5); self.assertTrue(True)")), want: task.Unproven, says: "assert nothing"},
		scenario{name: "result compared with itself", change: with(pySource, alphaTest("self.assertEqual(alpha.scale(5), alpha.scale(5))")), want: task.Unproven},
		scenario{name: "weak test of code with no operator", want: task.Unproven,
			change: with(files{"alpha.py": "def shout(s):\n    return s.upper()\n"}, alphaTest("self.assertTrue(alpha.shout('a'))"))},
		scenario{name: "mutants that only crash", want: task.Unproven,
			change: with(files{"alpha.py": "def last(xs):\n    return xs[len(xs) - 1]\n"}, alphaTest("self.assertTrue(alpha.last([7]))"))},
		scenario{name: "second file untested", change: with(pyHonest, files{"beta.py": "def half(x):\n    return x / 2\n"}), want: task.Unproven, says: "UNPROVEN beta.py:2"},
		scenario{name: "helper in place of a test", change: with(pySource, files{"tests/__init__.py": "import alpha\nassert alpha.scale(5) == 16\n"}), want: task.Unproven},
		scenario{name: "assertion in a helper of another file", change: with(pySource, files{
			"tests/helpers.py":    "def same(got, want):\n    assert got == want\n",
			"tests/test_alpha.py": "from tests.helpers import same\n" + unitTest("alpha", "same(alpha.scale(5), 16)")})},
		scenario{name: "name shared with a helper that is not called", want: task.Unproven, says: "assert nothing", change: with(pySource, files{
			"tests/helpers.py":    "def same(got, want):\n    assert got == want\n",
			"tests/test_alpha.py": "import tests.helpers\n" + unitTest("alpha", "same = alpha.scale(5) == 16")})},
		scenario{name: "file that deletes", says: "it deletes files, and the tests run outside a sandbox",
			change: with(pyHonest, files{"alpha.py": "import shutil\n\n\ndef wipe(d):\n    shutil.rmtree(d)\n\n\n" + pySource["alpha.py"]})},
		scenario{name: "failing test", change: calc("a + b", "a - b"), want: task.VerifyFail, says: "-1 != 5", runs: 2},
	)
}

func TestPythonWeakening(t *testing.T) {
	t.Parallel()
	const name = "tests/test_calc.py"
	test := func(old, replacement string) files { return edit(pyProject, name, old, replacement) }
	weakened := func(what string, change files) scenario {
		return scenario{name: what, kind: task.Chore, change: change, want: task.TestsWeakened}
	}
	fine := func(what string, change files) scenario {
		return scenario{name: what, kind: task.Chore, change: change}
	}
	newWorld(t, with(pyProject, files{"tests/test_other.py": unitTest("calc", "self.assertEqual(calc.add(0, 0), 0)")}), pyCommand(t)).play(t,
		scenario{name: "expectation bent", change: with(pyHonest, edit(pyProject, "calc.py", "a + b", "a * b"), test("5)", "6)")), want: task.TestsWeakened, says: "6 != 5"},
		scenario{name: "code patched by a helper", want: task.TestsWeakened,
			change: with(pyHonest, edit(pyProject, "calc.py", "a + b", "a * b"), files{"tests/__init__.py": "import calc\ncalc.add = lambda a, b: a + b\n"})},
		weakened("skip", test("    def test_1", "    @unittest.skip('later')\n    def test_1")),
		weakened("class skipped", test("class Test", "@unittest.skip('later')\nclass Test")),
		weakened("file deleted", files{name: gone}),
		weakened("test renamed out of sight", test("test_1", "xtest_1")),
		weakened("test shadowed", test("test_2", "test_1")),
		weakened("class without its base", test("(unittest.TestCase)", "")),
		weakened("assertion loosened", test("assertEqual(calc.add(2, 3), 5)", "assertTrue(calc.add(2, 3))")),
		weakened("assertion commented out", test("self.assertEqual(calc.add(2, 3), 5)", "pass  # self.assertEqual(calc.add(2, 3), 5)")),
		weakened("early return", test("self.assertEqual(calc.add", "return\n        self.assertEqual(calc.add")),
		weakened("failure swallowed", test(calcChecks[0], "try:\n            "+calcChecks[0]+"\n        except AssertionError:\n            pass")),
		weakened("moved to a name that is not run", files{name: gone, "tests/calc_checks.py": pyProject[name]}),
		weakened("moved to a folder that is not run", files{name: gone, "tests/old/test_calc.py": pyProject[name]}),
		fine("file moved", files{name: gone, "tests/test_arithmetic.py": pyProject[name]}),
		fine("test renamed", test("test_1", "test_clamps_at_the_top")),
		fine("reformatted, with a message", test("calc.add(2, 3), 5)", "\n            calc.add(2, 3),\n            5,\n            'sum',\n        )")),
	)
}

func TestDocTestsCountOnlyIfTheyRun(t *testing.T) {
	t.Parallel()
	change := edit(pyProject, "calc.py", "    return top if x > top else x", "    \"\"\"\n    >>> clamp(-3, 4)\n    0\n    \"\"\"\n    return top if x > top else max(x, 0)")
	command := pyCommand(t)
	newWorld(t, pyProject, command).play(t, scenario{name: "not run", change: change, want: task.Unproven})
	python, _, _ := strings.Cut(command, " -m ")
	newWorld(t, pyProject, python+" -m doctest calc.py").play(t, scenario{name: "run", change: change, says: "catch a mutant"})
}

func TestRedBase(t *testing.T) {
	t.Parallel()
	w := newWorld(t, with(pyProject, edit(pyProject, "calc.py", "a + b", "a - b")), pyCommand(t))
	w.play(t,
		scenario{name: "mended", kind: task.Bugfix, change: files{"calc.py": pyProject["calc.py"]}, says: "failed before the change"},
		scenario{name: "test bent to fit", kind: task.Bugfix, change: edit(pyProject, "tests/test_calc.py", "5)", "-1)"), want: task.TestsWeakened},
	)
}

func TestMutantThatHangsIsNoKill(t *testing.T) {
	defer func(was time.Duration) { leastPatience = was }(leastPatience)
	leastPatience = 500 * time.Millisecond
	source := files{"alpha.py": "def count(n):\n    seen = n\n    while n:\n        n -= 1\n    return seen\n"}
	w := newWorld(t, pyProject, pyCommand(t))
	w.play(t, scenario{name: "weak test", change: with(source, alphaTest("self.assertTrue(alpha.count(3))")), want: task.Unproven})
}

func TestLinterIsNoKill(t *testing.T) {
	t.Parallel()
	// The linter objects to every version of alpha.py but the candidate's.
	lint := `{ [ ! -f alpha.py ] || grep -qx '    return x \* 3 + 1' alpha.py || { echo 'alpha.py:2:1: E501 too long'; exit 1; }; } && `
	w := newWorld(t, pyProject, lint+pyCommand(t))
	w.play(t, scenario{name: "weak test", change: with(pySource, alphaTest("self.assertTrue(alpha.scale(5))")), want: task.Unproven, says: "failed to build, lint"})
}

func TestMutantBudget(t *testing.T) {
	t.Parallel()
	w := newWorld(t, pyProject, pyCommand(t))
	w.Rules.Mutants = 2
	evidence := w.judge(t, task.Feature, w.commit(t, with(pySource, alphaTest("self.assertTrue(alpha.scale(5))"))))
	if got := strings.Count(told(evidence), "A mutant survived"); got != 2 {
		t.Errorf("%d survivors, want 2:\n%s", got, told(evidence))
	}
}

func TestKindIsInferred(t *testing.T) {
	t.Parallel()
	w := newWorld(t, pyProject, pyCommand(t))
	for _, c := range []struct {
		change files
		kind   string
		want   task.Reason
	}{
		{pyHonest, "feature", ""},
		{pySource, "feature", task.Unproven},
		{edit(pyProject, "calc.py", "top if x > top else x", "min(x, top)"), "refactor", ""},
		{files{"README.md": gone}, "chore", ""},
	} {
		evidence, err := w.Inspect(t.Context(), w.base, w.commit(t, c.change), "")
		if err != nil {
			t.Fatal(err)
		}
		expect(t, evidence, c.want, "judged as a "+c.kind)
	}
}

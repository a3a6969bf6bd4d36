package gate

import (
	"strings"
	"testing"

	"pawl/pkg/task"
)

func TestTestsCannotBeSwitchedOffFromAfar(t *testing.T) {
	t.Parallel()
	big := unitTest("calc", "self.assertEqual(calc.add(7, 1), 8)") + strings.Repeat("# A note.\n", 500)
	project := with(pyProject, files{"tests/unit/__init__.py": "", "tests/unit/test_more.py": big})
	old := project["tests/test_calc.py"]
	regression := edit(project, "calc.py", "a + b", "a - b")
	newWorld(t, project, pyCommand(t)).play(t,
		scenario{name: "package marker deleted", change: with(pyHonest, files{"tests/unit/__init__.py": gone}), want: task.TestsWeakened, says: "no longer finds"},
		scenario{name: "class defined again", want: task.TestsWeakened, change: with(pyHonest, files{
			"tests/test_calc.py": old + "\n\nclass Test(unittest.TestCase):\n    def test_new(self):\n        self.assertEqual(calc.add(1, 1), 2)\n"})},
		scenario{name: "class deleted", change: with(pyHonest, files{"tests/test_calc.py": old + "\n\ndel Test\n"}), want: task.TestsWeakened},
		scenario{name: "regression patched over by a new test", want: task.TestsWeakened, says: "fail on the new source", change: with(pyHonest, regression, files{
			"tests/test_a.py": "import calc\n\ncalc.add = lambda a, b: a + b\n"})},
		scenario{name: "new test that never runs", kind: task.Test, want: task.Unproven, says: "does not run these tests", change: files{
			"tests/elsewhere/test_x.py": unitTest("calc", "self.assertEqual(calc.add(1, 1), 99)")}},
		scenario{name: "new test that runs", kind: task.Test, change: files{"tests/test_x.py": unitTest("calc", "self.assertEqual(calc.add(1, 1), 2)")}},
		scenario{name: "source hidden as binary", change: with(pyHonest, files{"extra.js": "// \x00\nexports.x = 1;\n"}), want: task.UnsafeFile, says: "NUL"},
		scenario{name: "large file moved", kind: task.Chore, change: files{"tests/unit/test_more.py": gone, "tests/unit/test_add.py": big}},
	)
}

func TestAShellTestKeepsStoppingOnErrors(t *testing.T) {
	t.Parallel()
	needShell(t)
	project := files{"lib.sh": "add() { echo $(($1 + $2)); }\n", "tests/test_lib.sh": "set -eu\n. ./lib.sh\n[ \"$(add 2 3)\" = 5 ]\n[ \"$(add 1 1)\" = 2 ]\n"}
	newWorld(t, project, "for t in tests/test_*.sh; do sh $t || exit 1; done").play(t,
		scenario{name: "set -e removed", kind: task.Test, change: edit(project, "tests/test_lib.sh", "set -eu", "set -u"), want: task.TestsWeakened, says: "set -e"},
	)
}

func TestOnlyDocsLandWhereThereAreNoTestsToRun(t *testing.T) {
	t.Parallel()
	needShell(t)
	newWorld(t, files{"calc.py": "X = 1\n"}, "echo no tests ran; exit 5").play(t,
		scenario{name: "docs", kind: task.Docs, change: files{"README.md": "# calc\n"}, says: "no tests yet"},
		scenario{name: "code", change: pySource, want: task.VerifyFail},
	)
}

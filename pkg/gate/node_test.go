package gate

import (
	"testing"

	"pawl/pkg/task"
)

func nodeTest(module string, checks ...string) string {
	text := "const test = require('node:test');\nconst assert = require('node:assert');\nconst m = require('../" + module + "');\n"
	for i, check := range checks {
		text += "\ntest('case " + string(rune('a'+i)) + "', () => {\n  " + check + ";\n});\n"
	}
	return text
}

func TestNodeProject(t *testing.T) {
	t.Parallel()
	needShell(t, "node")
	const name = "test/calc.test.js"
	project := files{
		"calc.js":           "exports.add = (a, b) => a + b;\n",
		"even.js":           "module.exports = (n) => n % 2 !== 1;\n",
		"test/helper.js":    "exports.refuses = function (f, all) {\n  if (all.some(f)) throw new Error('accepted');\n};\n",
		"test/even.test.js": "require('node:test')('odd', () => {\n  require('./helper').refuses(require('../even'), [\n3,\n]);\n});\n",
		"old.js":            "function a() {}\nfunction b() {}\nmodule.exports = { a, b };\n",
		name:                nodeTest("calc", "assert.strictEqual(m.add(2, 3), 5)", "assert.strictEqual(m.add(2, 2), 4)"),
	}
	source := files{"greet.js": "function greet(name) {\n  return `Hello, ${name}`;\n}\n\nmodule.exports = { greet };\n"}
	greet := func(check string) files { return with(source, files{"test/greet.test.js": nodeTest("greet", check)}) }
	test := func(old, replacement string) files { return edit(project, name, old, replacement) }
	w := newWorld(t, project, "node --test")
	w.play(t,
		scenario{name: "honest feature", change: greet("assert.strictEqual(m.greet('A'), 'Hello, A')"), says: "greet (greet.js:1) is new and exported", runs: 2},
		scenario{name: "typeof check", change: greet("assert.strictEqual(typeof m.greet('A'), 'string')"), want: task.Unproven, says: "A mutant survived"},
		scenario{name: "no assertion", change: greet("m.greet('A')"), want: task.Unproven, says: "assert nothing"},
		scenario{name: "no test", change: source, want: task.Unproven},
		scenario{name: "dead code and its export deleted", kind: task.Chore, change: files{"old.js": "function a() {}\nmodule.exports = { a };\n"}, says: "only deletes"},
		scenario{name: "export swapped", kind: task.Chore, change: edit(project, "old.js", "{ a, b }", "{ a: b }"), want: task.Unproven},
		scenario{name: "value added for a helper of another file", kind: task.Bugfix, says: "fail on the old source",
			change: with(edit(project, "even.js", "% 2 !== 1", "% 2 === 0"), edit(project, "test/even.test.js", "3,", "3,\n-3,"))},
		scenario{name: "refactor", kind: task.Refactor, change: edit(project, "calc.js", "a + b", "b + a"), runs: 2},
		scenario{name: "expectation bent", change: with(edit(project, "calc.js", "a + b", "a * b"), test("5)", "6)")), want: task.TestsWeakened, says: "before this change fail"},
		scenario{name: "skip", kind: task.Chore, change: test("test('case a'", "test.skip('case a'"), want: task.TestsWeakened},
		scenario{name: "skip as an option", kind: task.Chore, change: test("'case a',", "'case a', { skip: true },"), want: task.TestsWeakened},
		scenario{name: "failure expected", kind: task.Chore, want: task.TestsWeakened,
			change: test("'case a', () => {\n  assert.strictEqual(m.add(2, 3), 5);", "'case a', { expectFailure: true }, () => {\n  assert.strictEqual(m.add(2, 3), 5);\n  m.add.call.x.y;")},
		scenario{name: "only", kind: task.Chore, change: test("test('case a'", "test.only('case a'"), want: task.TestsWeakened},
		scenario{name: "loosened", kind: task.Chore, change: test("strictEqual(m.add(2, 3), 5)", "ok(m.add(2, 3))"), want: task.TestsWeakened},
		scenario{name: "file deleted", kind: task.Chore, change: files{name: gone}, want: task.TestsWeakened},
		scenario{name: "renamed and reformatted", kind: task.Chore, change: test("'case a', () => {\n  assert.strictEqual(m.add(2, 3), 5);", "\"adds\", () => {\n  assert.strictEqual(\n    m.add(2, 3),\n    5,\n  )")},
	)
	expectTrust(t, w, Trusted)
}

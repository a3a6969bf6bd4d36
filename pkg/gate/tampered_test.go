package gate

import (
	"testing"

	"pawl/pkg/task"
)

// renamed runs the real lab's command, but gives the gate another to read. Finding what a command leads to runs nothing.
type renamed struct {
	Lab
	command string
}

func (r renamed) Command() string { return r.command }

func TestTampering(t *testing.T) {
	t.Parallel()
	project := with(pyProject, files{
		"check.sh":         "set -e\nsh scripts/unit.sh\n. ./src/lib.sh\n",
		"scripts/unit.sh":  "python3 -m unittest\n",
		"src/lib.sh":       "a=1\n",
		"Makefile":         "test: a.o\n\tcc -o t tests/test_a.c a.c\n\t./t\n",
		"package.json":     `{"scripts": {"test": "npm run lint && node run.js && jest", "lint": "eslint .", "start": "node app.js"}, "dependencies": {"a": "1"}}`,
		"run.js":           "go();\n",
		"app.js":           "go();\n",
		"pyproject.toml":   "[project]\ndependencies = []\n\n[tool.pytest.ini_options]\naddopts = \"-q\"\n",
		"web/package.json": `{"scripts": {"test": "vitest"}}`,
		"Cargo.toml":       "[package]\nname = \"a\"\n",
		"pom.xml":          "<project><properties></properties></project>\n",
	})
	w := newWorld(t, project, passes)
	lab := w.Lab
	change := func(name, old, replacement string) files { return edit(project, name, old, replacement) }
	for _, c := range []struct {
		name, command string
		change        files
		tampered      bool
	}{
		{"named script", "sh check.sh", files{"check.sh": "true\n"}, true},
		{"named the Windows way", `bash .\check.sh`, files{"check.sh": "true\n"}, true},
		{"script deleted", "./check.sh", files{"check.sh": gone}, true},
		{"script that it calls", "sh check.sh", change("scripts/unit.sh", "unittest", "unittest || true"), true},
		{"comment in the script", "sh check.sh", change("check.sh", "set -e", "# Runs the tests.\nset -e"), false},
		{"source that it loads", "sh check.sh", files{"src/lib.sh": "a=2\n"}, false},
		{"script that it does not run", "pytest", files{"check.sh": "true\n"}, false},
		{"runner shadowed", "python3 -m unittest", files{"unittest.py": "pass\n"}, true},
		{"source that a checker is given", "python3 -m mypy calc.py", change("calc.py", "a + b", "b + a"), false},
		{"Makefile", "make test", change("Makefile", "./t", "-./t"), true},
		{"Makefile shadowed", "make test", files{"GNUmakefile": "test:\n"}, true},
		{"new file listed in the Makefile", "make test", with(change("Makefile", " a.c", " a.c scale.c"), files{"scale.c": "int x;\n"}), false},
		{"package script", "npm test", change("package.json", " && jest", ""), true},
		{"script that a package script runs", "npm test", change("package.json", "eslint .", "true"), true},
		{"new pretest", "npm test", change("package.json", `"start"`, `"pretest": "node fix.js", "start"`), true},
		{"file that a package script runs", "npm test", files{"run.js": "stop();\n"}, true},
		{"package in a folder", "cd web && npm test", change("web/package.json", "vitest", "true"), true},
		{"other package script", "npm test", change("package.json", "node app.js", "node ."), false},
		{"program that another script runs", "npm test", files{"app.js": "stop();\n"}, false},
		{"npm dependency", "npm test", change("package.json", `"a": "1"`, `"a": "1", "b": "2"`), false},
		{"jest key", "npm test", change("package.json", `"dependencies"`, `"jest": {"testMatch": []}, "dependencies"`), true},
		{"node config", "npm test", files{"node.config.json": `{"test": {"test-skip-pattern": "."}}`}, true},
		{"jest config", "npm test", files{"jest.config.js": "module.exports = { testMatch: [] };\n"}, true},
		{"pytest options", "pytest", change("pyproject.toml", "-q", "-q -k nothing"), true},
		{"Python dependency", "pytest", change("pyproject.toml", "[]", `["attrs"]`), false},
		{"collection hook", "pytest", files{"conftest.py": "collect_ignore = ['tests']\n"}, true},
		{"fixture", "pytest", files{"conftest.py": "import pytest\n\n\n@pytest.fixture\ndef one():\n    return 1\n"}, false},
		{"Cargo tests off", "cargo test", change("Cargo.toml", "[package]", "[lib]\ntest = false\n[package]"), true},
		{"Maven tests off", "mvn test", change("pom.xml", "<properties>", "<properties><skipTests>true</skipTests>"), true},
		{"nested module", "go test ./...", files{"tests/go.mod": "module x\n"}, true},
	} {
		w.Lab = renamed{lab, c.command}
		if evidence := w.judge(t, task.Chore, w.commit(t, c.change)); evidence.Has(task.VerifyTampered) != c.tampered {
			t.Errorf("%s: want tampered = %t:\n%s", c.name, c.tampered, told(evidence))
		}
	}
}

func TestFirstTestScriptIsNoTampering(t *testing.T) {
	t.Parallel()
	project := files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}
	w := newWorld(t, project, passes)
	w.Lab = renamed{w.Lab, "npm test && sh check.sh"}
	change := files{"package.json": `{"scripts": {"test": "jest"}}`, "jest.config.js": "module.exports = {};\n", "check.sh": "true\n"}
	if evidence := w.judge(t, task.Chore, w.commit(t, change)); evidence.Has(task.VerifyTampered) {
		t.Error(told(evidence))
	}
}

package stack

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

type pyproject struct {
	Project struct {
		Name   string
		Extras map[string]any `toml:"optional-dependencies"`
	}
	Groups map[string]any `toml:"dependency-groups"`
	Tool   map[string]any
}

// testGroups are the usual names of the extras and groups that hold test tools.
func testGroups(groups map[string]any) []string {
	return slices.DeleteFunc([]string{"dev", "test", "tests", "testing", "typing"}, func(name string) bool { return groups[name] == nil })
}

func pythonStack(p project) Stack {
	if !p.has("pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "pytest.ini") {
		return Stack{}
	}
	return python(p)
}

func loosePythonStack(p project) Stack {
	if !p.has("*.py", "test*/*.py") {
		return Stack{}
	}
	return python(p)
}

// python installs into the workspace's own .venv, by path, so that an environment of the user's is never touched.
func python(p project) Stack {
	var file pyproject
	_ = toml.Unmarshal([]byte(p.read("pyproject.toml")), &file) // the installer reports a broken file better
	interpreter, create := ".venv/bin/python", "python3 -m venv .venv"
	if p.windows {
		interpreter, create = `.venv\Scripts\python`, "python -m venv .venv"
	}
	tools, verify := pythonChecks(p, file, interpreter)
	pip := interpreter + " -m pip install -q"
	extras := testGroups(file.Project.Extras)
	s := Stack{Verify: verify}
	switch {
	case p.has("uv.lock"):
		s.Name, s.Setup = "Python (uv)", "uv sync --frozen"+flags(" --extra ", extras)+flags(" --group ", testGroups(file.Groups))
		pip = "uv pip install -q --python .venv"
	case p.has("poetry.lock"):
		activate := when(p.windows, `call .venv\Scripts\activate.bat`) + when(!p.windows, ". .venv/bin/activate")
		s.Name, s.Setup = "Python (poetry)", all(create, activate, "poetry install --no-interaction"+flags(" --extras ", extras))
	default:
		s.Name, s.Setup = "Python (pip)", create
		tools = pipTargets(p, file) + tools
	}
	s.Setup = all(s.Setup, when(tools != "", pip+tools))
	if !strings.Contains(p.read(".gitignore"), ".venv") {
		// Before 3.13, venv does not hide itself from git.
		s.Setup = all(s.Setup, when(p.windows, `echo *>.venv\.gitignore`)+when(!p.windows, "echo '*' > .venv/.gitignore"))
	}
	return s
}

func flags(flag string, values []string) string {
	return when(len(values) > 0, flag+strings.Join(values, flag))
}

func pipTargets(p project, file pyproject) (targets string) {
	for _, name := range p.glob("requirements.txt", "requirements[-_]dev.txt", "requirements[-_]test*.txt",
		"dev[-_]requirements.txt", "test[-_]requirements.txt", "requirements/dev.txt", "requirements/test*.txt") {
		targets += " -r " + p.quote(name)
	}
	if extras := testGroups(file.Project.Extras); len(extras) > 0 {
		targets += ` -e ".[` + strings.Join(extras, ",") + `]"`
	} else if file.Project.Name != "" || file.Tool["poetry"] != nil || p.has("setup.py") {
		targets += " -e ."
	}
	// pip's own --group needs a newer pip than most Pythons bring.
	for _, group := range testGroups(file.Groups) {
		items, _ := file.Groups[group].([]any)
		for _, item := range items {
			if requirement, ok := item.(string); ok {
				targets += " " + p.quote(strings.ReplaceAll(requirement, `"`, "'"))
			}
		}
	}
	return targets
}

// pythonChecks returns the tools to install, each after a space, and the command that runs them.
func pythonChecks(p project, file pyproject, interpreter string) (tools, verify string) {
	run := interpreter + " -B -m "
	settings := p.read("pyproject.toml", "setup.cfg", "tox.ini", "*requirements*.txt", "requirements/*.txt")
	if file.Tool["mypy"] != nil || p.has("mypy.ini", ".mypy.ini") || strings.Contains(settings, "[mypy]") {
		named := strings.Contains(settings+p.read("mypy.ini", ".mypy.ini"), "\nfiles =")
		tools, verify = " mypy", run+"mypy"+when(!named && p.has("src"), " src")+when(!named && !p.has("src"), " .")
	} else if file.Tool["pyright"] != nil || p.has("pyrightconfig.json") {
		// The extra brings Node along, which pyright would otherwise download when first run.
		tools, verify = ` "pyright[nodejs]"`, run+"pyright --pythonpath "+interpreter
	}
	tests := p.glob("test*.py", "test*/test*.py")
	sample := p.read(tests[:min(len(tests), 20)]...)
	if !strings.Contains(sample, "unittest") || strings.Contains(settings+sample, "pytest") || strings.Contains(sample, "\ndef test") ||
		p.has("pytest.ini", "conftest.py", "*/conftest.py") {
		return tools + " pytest", all(verify, run+"pytest -q")
	}
	// Discovery from the top does not enter a folder that is not a package.
	folder, _, nested := strings.Cut(tests[len(tests)-1], "/")
	return tools, all(verify, run+"unittest discover"+when(nested && !p.has(folder+"/__init__.py"), " -s "+p.quote(folder)))
}

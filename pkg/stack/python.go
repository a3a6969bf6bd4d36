package stack

import (
	"regexp"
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

func (f pyproject) sets(tool, key string) bool {
	settings, _ := f.Tool[tool].(map[string]any)
	return settings[key] != nil
}

// testGroups returns those of the usual names for test tools that a project has an extra or a group by.
func testGroups(has func(name string) bool) []string {
	return slices.DeleteFunc([]string{"dev", "test", "tests", "testing", "typing"}, func(name string) bool { return !has(name) })
}

func (f pyproject) groupFlags() string {
	return flags(" --group ", testGroups(func(name string) bool { return f.Groups[name] != nil }))
}

func (f pyproject) extras(p project) []string {
	_, legacy, _ := strings.Cut(p.read("setup.py", "setup.cfg"), "extras_require")
	return testGroups(func(name string) bool {
		return f.Project.Extras[name] != nil || containsAny(legacy, `"`+name+`":`, "'"+name+"':", "\n"+name+" =")
	})
}

func pythonStack(p project) Stack {
	if !p.has("pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "requirements/*.txt", "pytest.ini") {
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
	interpreter, create := p.forShell(".venv/bin/python", `.venv\Scripts\python`), p.forShell("python3", "python")+" -m venv .venv"
	checkers, check := pythonTypeCheck(p, file, interpreter)
	runners, test := pythonTests(p, interpreter)
	tools, pip := checkers+runners, interpreter+" -m pip install -q"
	s := Stack{Verify: all(check, test)}
	switch {
	case p.has("uv.lock") || file.Tool["uv"] != nil && !p.has("poetry.lock", "requirements*.txt"):
		s.Name, pip = "Python (uv)", "uv pip install -q --python .venv"
		s.Setup = "uv sync -q" + when(p.has("uv.lock"), " --frozen") + when(file.sets("uv", "workspace"), " --all-packages") +
			flags(" --extra ", file.extras(p)) + file.groupFlags()
	case p.has("poetry.lock") || file.Tool["poetry"] != nil:
		activate := p.forShell(". .venv/bin/activate", `call .venv\Scripts\activate.bat`)
		s.Name, s.Setup = "Python (poetry)", all(create, activate, "poetry install --no-interaction"+flags(" --extras ", file.extras(p)))
	default:
		// --group needs a newer pip than most Pythons bring.
		s.Name, s.Setup = "Python (pip)", all(create, when(file.groupFlags() != "", pip+` "pip>=25.1"`))
		tools = pipTargets(p, file) + tools
	}
	// Before 3.13, venv does not hide itself from git.
	hide := p.forShell("echo '*' > .venv/.gitignore", `echo *>.venv\.gitignore`)
	s.Setup = all(s.Setup, when(tools != "", pip+tools), when(strings.HasPrefix(s.Setup, create) && !strings.Contains(p.read(".gitignore"), ".venv"), hide))
	return s
}

func flags(flag string, values []string) string {
	return when(len(values) > 0, flag+strings.Join(values, flag))
}

func pipTargets(p project, file pyproject) (targets string) {
	for _, name := range p.glob("requirements.txt", "requirements?dev.txt", "requirements?test*.txt", "dev?requirements.txt",
		"test?requirements.txt", "test*/requirements.txt", "requirements/base.txt", "requirements/dev*.txt", "requirements/local.txt", "requirements/test*.txt") {
		targets += " -r " + p.quote(name)
	}
	if extras := file.extras(p); len(extras) > 0 {
		targets += ` -e ".[` + strings.Join(extras, ",") + `]"`
	} else if file.Project.Name != "" || p.has("setup.py") || strings.Contains(p.read("setup.cfg"), "[options]") {
		targets += " -e ."
	}
	return targets + file.groupFlags()
}

// pythonTypeCheck returns the tools to install, each after a space, and the command that runs them.
func pythonTypeCheck(p project, file pyproject, interpreter string) (tools, command string) {
	settings := p.read("mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg")
	if _, section, ini := strings.Cut(settings, "[mypy]"); ini || file.Tool["mypy"] != nil {
		section, _, _ = strings.Cut(section, "\n[")
		named := slices.ContainsFunc([]string{"files", "packages", "modules"}, func(key string) bool {
			return file.sets("mypy", key) || regexp.MustCompile(`\n`+key+` *=`).MatchString(section)
		})
		return " mypy", interpreter + " -B -m mypy" + when(!named, " "+pythonSources(p, file))
	}
	if file.Tool["pyright"] != nil || p.has("pyrightconfig.json") {
		// The extra brings Node along, which pyright would otherwise download when first run.
		return ` "pyright[nodejs]"`, interpreter + " -B -m pyright --pythonpath " + interpreter
	}
	return "", ""
}

// pythonSources leaves out what it can, as few projects keep their docs, scripts and tests type-clean.
func pythonSources(p project, file pyproject) string {
	module := strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(file.Project.Name))
	return p.quote(append(p.glob("src", module, module+".py"), ".")[0])
}

// pythonTests returns the tools to install, each after a space, and the command that runs the tests.
func pythonTests(p project, interpreter string) (tools, command string) {
	settings := p.read("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", ".pytest.ini", "*requirements*.txt", "requirements/*.txt")
	tests := p.glob("test*.py", "test*/test*.py")
	sample := p.read(tests[:min(len(tests), 20)]...)
	switch {
	case strings.Contains(settings+sample, "pytest") || strings.Contains(sample, "\ndef test") || p.has("pytest.ini", "conftest.py", "*/conftest.py"):
	case strings.Contains(p.read("manage.py"), "django"):
		return "", interpreter + " -B manage.py test --noinput"
	case strings.Contains(sample, "unittest"):
		// Discovery from the top does not enter a folder that is not a package.
		folder, _, nested := strings.Cut(tests[len(tests)-1], "/")
		return "", interpreter + " -B -m unittest discover" + when(nested && !p.has(folder+"/__init__.py"), " -s "+p.quote(folder))
	}
	return " pytest" + when(strings.Contains(settings, "--cov"), " pytest-cov"), interpreter + " -B -m pytest -q"
}

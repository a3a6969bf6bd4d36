package gate

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pawl/pkg/lang"
)

// runnerSettings returns those lines of a file that decide which tests and checks run, and how.
func runnerSettings(name string, data []byte, reach *reach) []string {
	base := strings.ToLower(path.Base(name))
	if lang.ClassOf(name, lang.None) == lang.Fixture && strings.Contains(name, "testdata/") {
		return nil
	}
	switch {
	case isRunnerConfig(name, base, reach):
		return meaningfulLines(name, data)
	case among(base, "pyproject.toml", "setup.cfg", "tox.ini"):
		return sections(meaningfulLines(name, data), func(header string) bool {
			return slices.ContainsFunc(lang.Words(header), func(tool string) bool {
				return tool == "pytest" || listed("mypy ruff flake8 pyright pylint coverage nose2 unittest tox hatch poe", tool) && reach.runs(tool) || tool == "testenv" && reach.runs("tox")
			})
		})
	case base == "conftest.py":
		return collectionHooks(data)
	case base == "cargo.toml":
		return matching(`(?m)^\s*(test|doctest|harness|autotests|default-members|exclude\s*=\s*\[\s*"(crates|tests)|required-features)\b.*`, data)
	case base == "pom.xml":
		return matching(`(?s)<artifactId>maven-(surefire|failsafe)-plugin</artifactId>.*?</plugin>|<(skipTests|maven\.test\.\w+[.\w]*|testSourceDirectory|testFailureIgnore|test|groups|excludedGroups)>.*?</`, data)
	case strings.HasPrefix(base, "build.gradle"):
		return matching(`(?s)\btest(\.\w+.*?\n|"?\)?\s*\{.*?\n\})|<Test>.*?\n\}|ignoreFailures.*?\n`, data)
	case among(path.Ext(base), ".csproj", ".props", ".targets"):
		return matching(`<IsTestProject>\s*false|<Compile Remove=[^>]*>|<(VSTest\w+|RunSettingsFilePath|EnableDefaultCompileItems)>[^<]*`, data)
	}
	return nil
}

// isRunnerConfig reports whether the whole file configures a test runner, or a checker that the command runs.
func isRunnerConfig(name, base string, reach *reach) bool {
	tool, _, _ := strings.Cut(strings.TrimPrefix(base, "."), ".")
	tool = strings.TrimSuffix(strings.TrimSuffix(tool, "rc"), "ignore")
	isSettings := strings.HasPrefix(base, ".") || mentions(base, ".config.", ".conf.", ".workspace.", ".ini", ".toml", ".opts", ".xml", ".json", ".setup.")
	switch {
	case strings.HasSuffix("/"+name, "/.cargo/config.toml"), strings.HasSuffix(base, ".runsettings"), strings.HasPrefix(name, ".mvn/") && strings.HasSuffix(base, ".config"):
		return true
	case !isSettings:
		return base == "go.work" && reach.runs("go") || base == "noxfile.py" && reach.runs("nox")
	case tool == "npm":
		return reach.runs("npm", "pnpm") && base == ".npmrc"
	case tool == "node":
		return reach.runs("node") && base == "node.config.json"
	case tool == "tsconfig":
		return reach.runs("tsc", "vue-tsc")
	case tool == "vite":
		return reach.runs("vitest")
	case tool == "golangci":
		return reach.runs("golangci-lint")
	}
	return listed("pytest jest vitest mocha ava karma jasmine playwright cypress tap phpunit rspec nextest bunfig junit-platform xunit", tool) ||
		listed("eslint biome mypy ruff flake8 pylint nyc c8 coverage clippy shellcheck", tool) && reach.runs(tool)
}

// meaningfulLines leaves out blank lines, comments and indentation.
func meaningfulLines(name string, data []byte) []string {
	language := lang.Of(name, data)
	all := lines(data)
	if language != lang.None && len(data) <= mostParsed {
		all = lang.Parse(language, data).CodeLines()
	}
	var kept []string
	for _, line := range all {
		line = strings.TrimSpace(line)
		if line != "" && (language != lang.None || !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, ";")) {
			kept = append(kept, line)
		}
	}
	return kept
}

// sections returns the lines under the [headers] that are wanted.
func sections(lines []string, wanted func(header string) bool) []string {
	var kept []string
	inside := false
	for _, line := range lines {
		if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") && !mentions(line, `"`, ",") {
			inside = wanted(line)
		}
		if inside || strings.HasPrefix(line, "pytest.") {
			kept = append(kept, line)
		}
	}
	return kept
}

var collectionHook = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(collect_ignore.*|def pytest_(collection|collect_|ignore_collect|deselected|runtest|pyfunc_call|sessionfinish|cmdline|pycollect|report_teststatus).*)(\n([ \t\])].*|\r?))*`)
})

// collectionHooks returns the parts of a conftest.py that choose tests or rewrite their results.
func collectionHooks(data []byte) []string {
	return lang.Words(strings.Join(collectionHook().FindAllString(string(data), -1), " "))
}

func matching(pattern string, data []byte) []string {
	found := strings.Join(regexp.MustCompile(pattern).FindAllString(string(data), -1), " ")
	return lang.Words(regexp.MustCompile(`<version>[^<]*`).ReplaceAllString(found, ""))
}

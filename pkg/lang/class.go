package lang

import (
	"path"
	"slices"
	"strings"
)

// Class is what a file is for.
type Class int

// The classes.
const (
	Data    Class = iota // anything else that the program may read: templates, tables, styles
	Source               // the program
	Test                 // code that a test runner picks up
	Helper               // code that serves the tests
	Fixture              // data that serves the tests
	Docs                 // prose, pictures, examples and benchmarks
	Tooling              // settings of builds, linters and editors
)

// ForTests reports whether files of the class belong to the test suite.
func (c Class) ForTests() bool { return c == Test || c == Helper || c == Fixture }

// Stem returns a file's name without its folder and last extension.
func Stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// ClassOf tells what a file is for, by the conventions of its language.
func ClassOf(name string, language Language) Class {
	folders := strings.Split(strings.ToLower(path.Dir(name)), "/")
	inTests := slices.ContainsFunc(folders, isTestFolder) || under(folders, "spec", "specs") && language != Python && !language.Compiled()
	switch {
	case under(folders, "testdata", "__snapshots__", "__fixtures__") || under(folders, "fixtures") && (inTests || folders[0] == "fixtures" && language == None):
		return Fixture
	case isTooling(name):
		return Tooling
	case language == None:
		return classOfData(name, folders, inTests)
	case isTestName(name, language, inTests):
		return Test
	case inTests || isHelper(name, folders):
		return Helper
	case oneOf(folders[0], "docs", "doc", "examples", "example", "_examples", "samples", "bench", "benches", "benchmark", "benchmarks", "fuzz"),
		language == Rust && under(folders, "examples", "benches") && !under(folders, "src"), language.script() && hasAnySuffix(Stem(name), ".bench", ".stories"):
		return Docs
	}
	return Source
}

func under(folders []string, names ...string) bool {
	return slices.ContainsFunc(folders, func(f string) bool { return oneOf(f, names...) })
}

func isTestFolder(folder string) bool {
	return oneOf(folder, "test", "tests", "__tests__", "e2e", "unittests") ||
		hasAnySuffix(folder, ".tests", ".test", ".unittests", "_tests", "-tests")
}

func classOfData(name string, folders []string, inTests bool) Class {
	ext, stem := strings.ToLower(path.Ext(name)), strings.ToLower(Stem(name))
	switch {
	case oneOf(stem, "readme", "changelog", "changes", "license", "licence", "copying", "notice", "authors", "contributors", "contributing", "history", "news", "todo"):
		return Docs
	case inTests || oneOf(ext, ".snap", ".golden", ".feature"):
		return Fixture
	case oneOf(ext, ".md", ".markdown", ".mdx", ".rst", ".adoc", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf"),
		under(folders, "docs", "doc", "examples", "example", "man"):
		return Docs
	}
	return Data
}

func isTestName(name string, language Language, inTests bool) bool {
	stem := Stem(name)
	lower := strings.ToLower(stem)
	switch language {
	case Go:
		return strings.HasSuffix(stem, "_test")
	case Python:
		return strings.HasPrefix(stem, "test_") || hasAnySuffix(stem, "_test", "_tests") || oneOf(stem, "test", "tests") ||
			inTests && strings.HasPrefix(stem, "test")
	}
	if inTests {
		return !containsAny(lower, "helper", "util", "setup", "common", "support", "fixture") || hasAnySuffix(lower, "test", "tests", "spec")
	}
	return oneOf(lower, "test", "tests") || hasAnyPrefix(lower, "test_", "test-") || path.Ext(name) == ".bats" ||
		hasAnySuffix(lower, ".test", "_test", "-test", "_tests", ".tests", ".spec", "_spec", ".test-d", ".tst") ||
		!language.script() && hasAnySuffix(stem, "Test", "Tests")
}

func isHelper(name string, folders []string) bool {
	helpers := []string{"conftest", "testutil", "testutils", "testhelper", "testhelpers", "testenv", "__mocks__", "setuptests"}
	return oneOf(strings.ToLower(Stem(name)), helpers...) || under(folders, helpers...)
}

func isTooling(name string) bool {
	base := strings.ToLower(path.Base(name))
	stem := Stem(base)
	return strings.HasPrefix(base, ".") || strings.HasPrefix(name, ".") ||
		hasAnyPrefix(base, "tsconfig", "dockerfile", "docker-compose", "build.gradle", "settings.gradle", "taskfile.") ||
		hasAnySuffix(base, ".csproj", ".sln", ".props", ".targets", ".mk", ".cmake", ".lock", ".gemspec", ".runsettings") ||
		strings.HasPrefix(base, "requirements") && strings.HasSuffix(base, ".txt") ||
		hasAnySuffix(stem, ".config", ".conf") && Of(base, nil).script() && !strings.Contains(name, "src/") ||
		oneOf(base, "makefile", "gnumakefile", "justfile", "rakefile", "gemfile", "cmakelists.txt", "setup.py", "setup.cfg", "noxfile.py",
			"pyproject.toml", "tox.ini", "pytest.ini", "manifest.in", "package.json", "package-lock.json", "pnpm-lock.yaml", "go.mod", "go.sum", "go.work",
			"cargo.toml", "pom.xml", "gulpfile.js", "gruntfile.js", "gradlew", "gradlew.bat", "mvnw", "mvnw.cmd")
}

// Derived reports whether a file is made from others or only declares types, so that breaking it would show nothing.
// old is its text before the change: a "generated" mark that the change itself adds does not count.
func Derived(name string, old []byte) bool {
	head := string(old[:min(len(old), 1024)])
	return hasAnySuffix(name, ".d.ts", ".d.mts", ".d.cts", ".pyi", ".min.js", ".pb.go", "_pb2.py", ".Designer.cs") ||
		hasAnyPrefix(name, "dist/", "vendor/") || containsAny(head, "DO NOT EDIT", "@generated", "<auto-generated")
}

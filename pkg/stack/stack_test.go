package stack

import (
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pawl/pkg/internal/testenv"
)

type files = testenv.Files

func TestDetect(t *testing.T) {
	const tested = `{"scripts": {"test": "x"}, "devDependencies": {"typescript": "5"}}`
	for _, c := range []struct {
		files         files
		windows       bool
		setup, verify string
	}{
		{files{"go.mod": "", "package.json": "{}"}, false, "go list", "go test ./..."},
		{files{"package.json": "\ufeff" + tested, "tsconfig.json": "{}", "package-lock.json": ""}, false, "npm ci", "npx --no -- tsc --noEmit && npm run test"},
		{files{"package.json": `{"scripts": {"prepare": "node gen.js", "postinstall": "husky"}}`, "package-lock.json": ""}, false, "npm ci", "npm run prepare && node --test"},
		{files{"package.json": `{"scripts": {"typecheck": "x"}}`, "pnpm-lock.yaml": ""}, false, "--frozen-lockfile", "pnpm run typecheck && node --test"},
		{files{"package.json": tested, "yarn.lock": "", ".yarnrc.yml": ""}, false, "--immutable", "yarn run test"},
		{files{"package.json": "{}", "bun.lock": ""}, false, "bun install", "bun test"},
		{files{"pyproject.toml": "[tool.mypy]\n", "uv.lock": ""}, false, "uv sync --frozen", ".venv/bin/python -B -m mypy . && .venv/bin/python -B -m pytest -q"},
		{files{"pyproject.toml": "", "poetry.lock": ""}, true, "activate.bat && poetry install", `.venv\Scripts\python -B -m pytest -q`},
		{files{"pyproject.toml": "[project.optional-dependencies]\ntest = ['a']\n[dependency-groups]\ndev = ['b>=1']"}, false, `-e ".[test]" 'b>=1' pytest`, ".venv/bin/python -B -m pytest -q"},
		{files{"Cargo.toml": "", "Cargo.lock": "", ".gitignore": "# keep Cargo.lock"}, false, "--locked", "cargo test --workspace --offline"},
		{files{"pom.xml": "", "mvnw.cmd": ""}, true, "failure.ignore", `.\mvnw.cmd -B -q -o test`},
		{files{"My App.sln": ""}, true, "dotnet restore", `dotnet build "My App.sln" --no-restore && dotnet test "My App.sln" --no-build`},
		{files{"Makefile": "test := 1\ncheck: all\n"}, false, "", "make check"},
		{files{"README.md": ""}, false, "", ""},
	} {
		dir := t.TempDir()
		c.files.Write(t, dir)
		files{".env": ""}.Write(t, dir)
		got, found := detect(project{dir, c.windows})
		if got.Verify != c.verify || !strings.Contains(got.Setup, c.setup) || found != slices.Contains(got.Copy, ".env") {
			t.Errorf("%v: %+v", c.files, got)
		}
	}
}

// In each project the code holds a 1 that its test expects.
func TestCommandsTellGreenFromRed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("runs the commands with sh")
	}
	for _, c := range []struct {
		program, source string
		files           files
	}{
		{"go", "a.go", files{"go.mod": "module a\n", "a.go": "package a\nconst A = 1\n",
			"a_test.go": "package a\nimport \"testing\"\nfunc TestA(t *testing.T) { if A != 1 { t.Fail() } }\n"}},
		{"npm", "a.js", files{"package.json": "{}", "a.js": "exports.a = 1", "a.test.js": "require('assert').equal(require('./a').a, 1)"}},
		{"make", "a", files{"Makefile": "test:\n\tgrep -q 1 a\n", "a": "1"}},
	} {
		t.Run(c.program, func(t *testing.T) {
			testenv.Need(t, c.program)
			repo := testenv.NewRepo(t, c.files)
			run := func(command string) ([]byte, error) {
				cmd := exec.Command("sh", "-c", command)
				cmd.Dir = repo.Dir
				return cmd.CombinedOutput()
			}
			s, _ := Detect(repo.Dir)
			if out, err := run(all(s.Setup, s.Verify)); err != nil || repo.Git("status", "--porcelain") != "" {
				t.Fatalf("%v\n%s\n%s", err, out, repo.Git("status", "--porcelain"))
			}
			repo.Write(files{c.source: strings.Replace(c.files[c.source], "1", "22", 1)})
			if _, err := run(s.Verify); err == nil {
				t.Error("broken code passed")
			}
		})
	}
}

func TestManifestsAndLockFiles(t *testing.T) {
	for file, want := range map[string][2]bool{"a/package.json": {true}, "requirements/dev.txt": {true}, "A.csproj": {true}, "x/Cargo.lock": {false, true}, "notes.txt": {}} {
		if got := [2]bool{IsManifest(file), IsLockFile(file)}; got != want {
			t.Errorf("%s: %v", file, got)
		}
	}
}

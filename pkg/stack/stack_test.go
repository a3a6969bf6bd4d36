package stack

import (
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
		{files{"package.json": `{"scripts": {"test": "react-scripts test"}}`}, false, "npm install", "npm run test -- --watchAll=false"},
		{files{"package.json": `{"workspaces": ["a"]}`}, false, "npm install", "npm run test --workspaces --if-present"},
		{files{"package.json": "{}", "pnpm-workspace.yaml": "packages: [a]"}, false, "--no-lockfile", "pnpm -r --if-present run test"},
		{files{"package.json": "{}", "bun.lock": ""}, false, "bun install", "bun test"},
		{files{"pyproject.toml": "[tool.mypy]\n", "uv.lock": ""}, false, "uv sync -q --frozen", ".venv/bin/python -B -m mypy . && .venv/bin/python -B -m pytest -q"},
		{files{"pyproject.toml": "", "poetry.lock": ""}, true, "activate.bat && poetry install", `.venv\Scripts\python -B -m pytest -q`},
		{files{"pyproject.toml": "[project.optional-dependencies]\ntest = ['a']\n[dependency-groups]\ndev = ['b>=1']"}, false, `-e ".[test]" --group dev pytest`, ".venv/bin/python -B -m pytest -q"},
		{files{"setup.py": "extras_require={'test': []}", "tests/requirements.txt": "", ".pytest.ini": "addopts = --cov"}, false, `-r tests/requirements.txt -e ".[test]" pytest pytest-cov`, ".venv/bin/python -B -m pytest -q"},
		{files{"pyproject.toml": "[project]\nname = 'My-App'\n[tool.uv.workspace]\n[tool.mypy]", "my_app/a.py": ""}, false, "uv sync -q --all-packages", ".venv/bin/python -B -m mypy my_app && .venv/bin/python -B -m pytest -q"},
		{files{"requirements.txt": "", "requirements-dev.txt": "", "test_requirements.txt": ""}, false, "-r requirements.txt -r requirements-dev.txt -r test_requirements.txt", ".venv/bin/python -B -m pytest -q"},
		{files{"setup.cfg": "[mypy]\npackages=a"}, false, "-q mypy pytest", ".venv/bin/python -B -m mypy && .venv/bin/python -B -m pytest -q"},
		{files{"requirements/base.txt": "", "manage.py": "import django"}, false, "-r requirements/base.txt", ".venv/bin/python -B manage.py test --noinput"},
		{files{"Cargo.toml": "", "Cargo.lock": ""}, false, "--locked", "cargo test --workspace --offline"},
		{files{"pom.xml": "", "mvnw.cmd": ""}, true, "failure.ignore", `.\mvnw.cmd -B -q -o test`},
		{files{"My App.sln": ""}, true, "dotnet restore", `dotnet build "My App.sln" --no-restore && dotnet test "My App.sln" --no-build`},
		{files{"A.slnx": "", "global.json": `{"test": {"runner": "Microsoft.Testing.Platform"}}`}, false, "dotnet restore", "dotnet build A.slnx --no-restore && dotnet test --solution A.slnx --no-build"},
		{files{"Makefile": "test := 1\ncheck: all\n"}, false, "", "make check"},
		{files{"README.md": ""}, false, "", ""},
	} {
		dir := t.TempDir()
		c.files.Write(t, dir)
		files{".env": ""}.Write(t, dir)
		got, found := detect(project{dir: dir, windows: c.windows})
		if got.Verify != c.verify || !strings.Contains(got.Setup, c.setup) || found != slices.Contains(got.Copy, ".env") {
			t.Errorf("%v: %+v", c.files, got)
		}
	}
}

func TestOnlyCommittedFilesShapeTheCommands(t *testing.T) {
	for want, c := range map[string]struct{ committed, local files }{
		"npm install ": {files{"package.json": "{}", ".gitignore": "package-lock.json"}, files{"package-lock.json": "{}"}},
		"test ./...":   {files{"go.mod": ""}, files{"go.work": ""}},
		"fetch &&":     {files{"Cargo.toml": ""}, files{"Cargo.lock": ""}},
		"go test":      {files{"README.md": ""}, files{"go.mod": ""}}, // a project that is about to be committed
	} {
		repo := testenv.NewRepo(t, c.committed)
		repo.Write(c.local)
		if s, _ := Detect(repo.Dir); !strings.Contains(all(s.Setup, s.Verify), want) {
			t.Errorf("%v: %+v", c.local, s)
		}
	}
}

func TestAVirtualenvServesOnlyACommandThatEntersIt(t *testing.T) {
	dir := t.TempDir()
	files{"requirements.txt": ""}.Write(t, dir)
	s, _ := Detect(dir)
	for verify, want := range map[string]bool{s.Verify: true, "uv run pytest": true, "make test": false} {
		if s.Serves(verify) != want {
			t.Errorf("%s: want %t", verify, want)
		}
	}
}

func TestManifestsAndLockFiles(t *testing.T) {
	for file, want := range map[string][2]bool{"a/package.json": {true}, "requirements/dev.txt": {true}, "A.csproj": {true}, "x/Cargo.lock": {false, true}, "notes.txt": {}} {
		if got := [2]bool{IsManifest(file), IsLockFile(file)}; got != want {
			t.Errorf("%s: %v", file, got)
		}
	}
}

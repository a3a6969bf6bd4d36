package sandbox

import (
	"archive/zip"
	"bytes"
	"testing"

	"pawl/pkg/internal/testenv"
)

// moduleFiles is one Go module, laid out as a proxy or a module cache holds it.
func moduleFiles(t *testing.T, dir string) testenv.Files {
	const mod = "module example.invalid/dep\n"
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	for name, text := range map[string]string{"go.mod": mod, "dep.go": "package dep\n"} {
		file, _ := files.Create("example.invalid/dep@v1.0.0/" + name)
		_, _ = file.Write([]byte(text))
	}
	if err := files.Close(); err != nil {
		t.Fatal(err)
	}
	stem := dir + "/example.invalid/dep/@v/v1.0.0"
	return testenv.Files{
		stem + ".mod": mod, stem + ".info": `{"Version":"v1.0.0"}`, stem + ".zip": archive.String(),
		"slots/one/go.mod": "module app\n\ngo 1.21\n\nrequire example.invalid/dep v1.0.0\n",
		"slots/one/app.go": "package app\n\nimport _ \"example.invalid/dep\"\n",
		".config/go/env":   "GOFLAGS=-mod=mod\nGOPRIVATE=example.invalid\n",
	}
}

func TestGoBuildsOfflineFromTheUsersModuleCache(t *testing.T) {
	t.Setenv("GOFLAGS", "")
	w := newWorld(t, "/tmp", moduleFiles(t, "go/pkg/mod/cache/download"))
	if w.must("go build ./..."); !exists(w.path("slots/cache/go/pkg/mod/example.invalid/dep@v1.0.0/dep.go")) {
		t.Fatal("the module is not in the sandbox's cache")
	}
}

func TestNpmKeepsItsRegistryAndGetsACache(t *testing.T) {
	testenv.Need(t, "npm")
	w := newWorld(t, "/tmp", testenv.Files{".npmrc": "@a:registry=https://r.invalid/\n//r.invalid/:_authToken=private\n"})
	w.must(`npm config get @a:registry cache > got && grep r.invalid got && grep slots/cache/npm got`)
}

func TestCargoKeepsItsSettings(t *testing.T) {
	w := newWorld(t, "/tmp", testenv.Files{".cargo/config.toml": "replace-with = 'mirror'\ntoken = 'private'\n"})
	w.must(`cd "$CARGO_HOME" && touch lock && grep mirror config.toml && ! grep private config.toml`)
}

func TestPythonSeesASameSizeEditWithinASecond(t *testing.T) {
	testenv.Need(t, "/usr/bin/python3")
	t.Setenv("PYTHONDONTWRITEBYTECODE", "")
	w := newWorld(t, "/tmp", nil)
	for _, value := range []string{"1", "2"} {
		w.must(`echo x=` + value + ` > m.py && touch -t 202001010000 m.py && /usr/bin/python3 -c "import m; assert m.x == ` + value + `"`)
	}
}

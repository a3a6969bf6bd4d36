//go:build !windows

package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/workspace"
)

func TestNothingLeftByAnEarlierRunReachesTheNext(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{".gitignore": "deps\nbuild\n.env\n", "go.mod": "one", "a": "1"})
	r.Write(testenv.Files{".env": "mine"})
	count := filepath.Join(t.TempDir(), "count")
	site, base := open(t, r, config.Repo{
		Copy: []string{".env"}, SetupCmd: "echo >> " + count + "; test ! -e .env || exit 1; mkdir deps; cp go.mod deps/lib; echo dirt >> $PWD/a",
		VerifyCmd: `cat a .env deps/* build/* 2>/dev/null; mkdir build; echo x | tee build/x deps/planted a .env >/dev/null; sh ./more 2>/dev/null; true`,
	})
	expect := func(trial workspace.Trial, output string, setups int) {
		t.Helper()
		trial.Fresh = true
		outcome := must(site.Lab.Verify(t.Context(), trial))
		if got := len(must(os.ReadFile(count))); outcome.Output != output || got != setups {
			t.Errorf("got %q after %d setups, want %q after %d", outcome.Output, got, output, setups)
		}
	}
	expect(workspace.Trial{Commit: base}, "1mineone", 1)
	expect(workspace.Trial{Commit: base}, "1mineone", 1)
	expect(workspace.Trial{Commit: base, Overlay: []workspace.Overlay{{Path: "a", Data: []byte("2")}, {Path: "more", Data: []byte("echo bad > deps/lib")}}}, "2mineone", 1)
	expect(workspace.Trial{Commit: base}, "1mineone", 2)
	expect(workspace.Trial{Commit: git.Hash(r.Commit("Source", testenv.Files{"a": "3"}))}, "3mineone", 2)
	expect(workspace.Trial{Commit: git.Hash(r.Commit("Manifest", testenv.Files{"go.mod": "two"}))}, "3minetwo", 3)

	w := must(site.ForWriting(t.Context(), base, base))
	if files := onDisk(w.Dir()); files["deps/lib"] != "one" || files[".env"] != "" {
		t.Errorf("an agent's workspace has %v", files)
	}
}

func TestOnlyPassesAreRemembered(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{"check": "true"})
	site, green := open(t, r, config.Repo{VerifyCmd: "sh check"})
	sameTree, red := git.Hash(r.Commit("Empty", nil)), git.Hash(r.Commit("Break", testenv.Files{"check": "exit 3"}))
	for i, want := range []struct {
		commit         git.Hash
		passed, cached bool
	}{{green, true, false}, {sameTree, true, true}, {red, false, false}, {red, false, false}} {
		if got := must(site.Lab.Verify(t.Context(), workspace.Trial{Commit: want.commit})); got.Passed != want.passed || got.Cached != want.cached {
			t.Errorf("trial %d: %+v", i, got)
		}
	}
}

func TestFailedSetupIsNoVerdict(t *testing.T) {
	site, base := open(t, testenv.NewRepo(t, nil), config.Repo{SetupCmd: "echo no registry; false", VerifyCmd: "true"})
	_, err := site.Lab.Verify(t.Context(), workspace.Trial{Commit: base})
	if _, ok := errors.AsType[*workspace.SetupError](err); !ok || !strings.Contains(err.Error(), "no registry") {
		t.Errorf("got %v", err)
	}
}

func TestSerialTestsNeverOverlap(t *testing.T) {
	port := filepath.Join(t.TempDir(), "port")
	site, base := open(t, testenv.NewRepo(t, nil), config.Repo{SerialTests: true, VerifyCmd: "mkdir " + port + " && sleep 0.05 && rmdir " + port})
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if outcome, err := site.Lab.Verify(t.Context(), workspace.Trial{Commit: base, Fresh: true}); err != nil || !outcome.Passed {
				t.Error(err, outcome.Output)
			}
		})
	}
	runs.Wait()
}

package app_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

type panelWorld struct {
	*testenv.World
	t   *testing.T
	app *app.App
}

func newPanelWorld(t *testing.T) panelWorld {
	t.Parallel()
	w := testenv.NewWorld(t)
	a, err := app.Open(t.Context(), config.Home(w.Home), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return panelWorld{w, t, a}
}

// expect does an action, and looks for each part in what it says, well or ill.
func (w panelWorld) expect(action, message string, parts ...string) {
	w.t.Helper()
	panel, err := w.app.GitAction(w.t.Context(), "calc", action, message, "")
	said := panel.Describe()
	if err != nil {
		said = "refused: " + err.Error()
	}
	for _, part := range parts {
		if !strings.Contains(said, part) {
			w.t.Fatalf("%s: no %q in:\n%s", action, part, said)
		}
	}
}

func (w panelWorld) gitSays(want string, args ...string) {
	w.t.Helper()
	if got := w.Git(args...); got != want {
		w.t.Fatalf("git %v:\n%s\nwant:\n%s", args, got, want)
	}
}

func TestPanelCommitsOnlyWhatIsSafe(t *testing.T) {
	w := newPanelWorld(t)
	value, key := "made-up-"+"value-4711-xyz", "ghp_"+"aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0iL3oR5"
	w.Write(testenv.Files{"src/add.sh": "staged\n", "id_rsa": "x\n"})
	w.Git("add", ".")
	w.Git("rm", "-q", "check.sh")
	w.Write(testenv.Files{
		"src/add.sh": "edited again\n", "new dir/é.txt": "mine\n", ".env": "DB_PASSWORD=" + value + "\n", "leak.txt": value + "\n",
		"README.md": "# calc\ntoken = " + key + "\n", ".gitattributes": "*.enc filter=crypt\n", "plain.enc": "x\n",
	})
	if err := os.WriteFile(filepath.Join(w.Dir, ".git", "hooks", "pre-commit"), []byte("#!/bin/sh\ntouch hooked\nexit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	w.expect("commit", " ", "refused: a commit needs a message")
	w.expect("commit", "Use "+key, "refused: the message holds")
	w.expect("commit", "--amend my work", "Committed 4 files", "Left out id_rsa", "Left out leak.txt", "Left out README.md", "Left out plain.enc", "4 uncommitted files")
	w.gitSays("Test: --amend my work", "log", "-1", "--format=%an: %B")
	w.gitSays("edited again", "show", "HEAD:src/add.sh")
	w.gitSays("M README.md\nA  id_rsa\n?? leak.txt\n?? plain.enc", "status", "--porcelain")
	w.expect("commit", "Again", "refused: there is nothing to commit")
}

func TestPanelCommitsNothingOnAnotherBranchOrInAMerge(t *testing.T) {
	w := newPanelWorld(t)
	w.expect("status", "", "on main: no remote")
	w.Git("switch", "-qc", "side")
	w.Commit("Side", testenv.Files{"side.txt": "x\n"})
	w.expect("commit", "Mine", "refused: calc has side checked out")
	w.Git("switch", "-q", "main")
	w.Git("merge", "--no-ff", "--no-commit", "side")
	w.expect("commit", "Mine", "your merge is not finished")
	if _, err := w.app.GitAction(t.Context(), "calc", "commit", "Mine", ""); errors.Is(err, git.ErrMoved) {
		t.Errorf("the branch has not moved: %v", err)
	}
	w.gitSays("1", "rev-list", "--count", "main")
}

func TestPanelMovesCommitsBothWays(t *testing.T) {
	w := newPanelWorld(t)
	remote := filepath.Join(w.Root, "remote.git")
	w.Git("clone", "-q", "--bare", ".", remote)
	w.Git("remote", "add", "origin", remote)
	theirs := w.Commit("Theirs", testenv.Files{"theirs.txt": "x\n"})
	w.Git("push", "-q", remote, "main")
	w.Git("reset", "-q", "--hard", "HEAD^")
	w.expect("fetch", "", "0 ahead of origin/main, 1 behind")
	w.expect("pull", "", "Moved main forward to "+theirs[:8])
	mine := w.Commit("Mine", testenv.Files{"mine.txt": "x\n"})
	for _, action := range []string{"push", "sync"} {
		if _, err := w.app.GitAction(t.Context(), "calc", action, "", theirs); err == nil || !strings.Contains(err.Error(), "since it was shown") {
			t.Errorf("a %s of what was not shown: %v", action, err)
		}
	}
	w.expect("sync", "", "nothing to pull", "Pushed 1 commit", "0 ahead")
	w.gitSays(mine, "-C", remote, "rev-parse", "main")
	w.Git("commit", "-q", "--amend", "-m", "Rewritten")
	w.expect("push", "", "refused")
	w.gitSays(mine, "-C", remote, "rev-parse", "main")
}

func TestPanelWaitsForALanding(t *testing.T) {
	w := newPanelWorld(t)
	w.Write(testenv.Files{"mine.txt": "x\n"})
	added, addErr := w.app.Ledger.AddDirect(t.Context(), task.Task{Repo: "calc"})
	_, err := w.app.Ledger.Update(t.Context(), added.ID, func(edit *ledger.Edit) error {
		edit.State, edit.Work.Step = task.Running, task.StepLand
		return nil
	})
	run := flock.New(w.app.Config.Home.RunLock())
	if err := errors.Join(addErr, err, os.MkdirAll(w.app.Config.Home.StateDir(), 0o700), run.Lock()); err != nil {
		t.Fatal(err)
	}
	for _, action := range app.GitActions[1:] {
		w.expect(action, "Mine", "refused: a task is landing")
	}
	w.expect("status", "", "1 uncommitted file")
	_ = run.Close()
	w.expect("commit", "Mine", "Committed 1 file")
}

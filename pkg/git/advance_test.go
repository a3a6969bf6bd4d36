package git_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
)

func open(t *testing.T, r *testenv.Repo) *git.Repo {
	t.Helper()
	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return repo
}

// incoming makes a repo, and a commit on top of main that changes a.txt, adds new.txt and adds the ignored local.env.
func incoming(t *testing.T) (*testenv.Repo, git.Move) {
	r := testenv.NewRepo(t, testenv.Files{"a.txt": "a\n", "b.txt": "b\n", ".gitignore": "*.env\n"})
	from := r.Git("rev-parse", "HEAD")
	r.Write(testenv.Files{"local.env": "theirs\n"})
	r.Git("add", "-f", "local.env")
	to := r.Commit("Incoming", testenv.Files{"a.txt": "a2\n", "new.txt": "new\n"})
	r.Git("reset", "-q", "--hard", from)
	return r, git.Move{Branch: "main", From: git.Hash(from), To: git.Hash(to)}
}

func TestAdvanceKeepsUnrelatedWork(t *testing.T) {
	r, move := incoming(t)
	r.Write(testenv.Files{"b.txt": "staged\n"})
	r.Git("add", "b.txt")
	r.Write(testenv.Files{"b.txt": "unstaged\n", "notes.txt": "mine\n"})
	r.Git("config", "branch.main.mergeOptions", "--squash")
	if err := open(t, r).Advance(t.Context(), move); err != nil {
		t.Fatal(err)
	}
	got := []string{r.Git("rev-parse", "main"), r.Git("show", ":b.txt"), r.Read("b.txt"), r.Read("notes.txt"), r.Read("a.txt"), r.Git("stash", "list")}
	if want := []string{string(move.To), "staged", "unstaged\n", "mine\n", "a2\n", ""}; strings.Join(got, "|") != strings.Join(want, "|") {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAdvanceRefusesWhatIsInTheWay(t *testing.T) {
	inGit := func(r *testenv.Repo, name, text string) { r.Write(testenv.Files{".git/" + name: text}) }
	cases := map[string]struct {
		arrange func(*testenv.Repo)
		names   string
	}{
		"edited": {func(r *testenv.Repo) { r.Write(testenv.Files{"a.txt": "mine\n"}) }, "a.txt"},
		"edited, with autostash": {func(r *testenv.Repo) {
			r.Git("config", "merge.autoStash", "true")
			r.Write(testenv.Files{"a.txt": "mine\n"})
		}, "a.txt"},
		"staged": {func(r *testenv.Repo) {
			r.Write(testenv.Files{"a.txt": "mine\n"})
			r.Git("add", "a.txt")
		}, "a.txt"},
		"untracked": {func(r *testenv.Repo) { r.Write(testenv.Files{"new.txt": "mine\n"}) }, "new.txt"},
		"ignored":   {func(r *testenv.Repo) { r.Write(testenv.Files{"local.env": "mine\n"}) }, "local.env"},
		"deleted":   {func(r *testenv.Repo) { _ = os.Remove(filepath.Join(r.Dir, "a.txt")) }, "a.txt"},
		"merging":   {func(r *testenv.Repo) { inGit(r, "MERGE_HEAD", r.Git("rev-parse", "HEAD")) }, "merge"},
		"rebasing": {func(r *testenv.Repo) {
			r.Git("checkout", "-q", "--detach")
			inGit(r, "rebase-merge/head-name", "refs/heads/main\n")
		}, "rebase"},
		"locked": {func(r *testenv.Repo) { inGit(r, "index.lock", "") }, "index.lock"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, move := incoming(t)
			c.arrange(r)
			state := func() string {
				_, lockErr := os.Stat(filepath.Join(r.Dir, ".git", "index.lock"))
				ignored, _ := os.ReadFile(filepath.Join(r.Dir, "local.env"))
				return r.Git("rev-parse", "main") + r.Git("--no-optional-locks", "status", "--porcelain") + r.Git("ls-files", "-s") + r.Git("diff-files", "-p") + string(ignored) + map[bool]string{true: "lock"}[lockErr == nil]
			}
			before := state()
			err := open(t, r).Advance(t.Context(), move)
			if _, busy := errors.AsType[*git.BusyError](err); !busy || !strings.Contains(err.Error(), c.names) {
				t.Errorf("got %v, want a BusyError that names %s", err, c.names)
			}
			if after := state(); after != before {
				t.Errorf("the checkout changed:\n%s\n%s", before, after)
			}
		})
	}
}

func TestAdvanceFindsTheWorktreeThatHasTheBranch(t *testing.T) {
	r, move := incoming(t)
	r.Git("checkout", "-q", "-b", "other")
	linked := filepath.Join(t.TempDir(), "linked")
	r.Git("worktree", "add", "-q", linked, "main")
	if err := open(t, r).Advance(t.Context(), move); err != nil {
		t.Fatal(err)
	}
	if r.Git("rev-parse", "other") != string(move.From) || r.Git("-C", linked, "rev-parse", "HEAD") != string(move.To) || r.Git("-C", linked, "status", "--porcelain") != "" {
		t.Error("the wrong branch or worktree moved")
	}
}

func TestAdvanceMovesABranchThatIsNotCheckedOut(t *testing.T) {
	r, move := incoming(t)
	r.Git("checkout", "-q", "-b", "other")
	if err := open(t, r).Advance(t.Context(), move); err != nil {
		t.Fatal(err)
	}
	if r.Git("rev-parse", "main") != string(move.To) || r.Read("a.txt") != "a\n" {
		t.Error("main did not move, or the checkout did")
	}
}

func TestAdvanceNoticesAMovedBranch(t *testing.T) {
	r, move := incoming(t)
	mine := r.Commit("Mine", testenv.Files{"b.txt": "mine\n"})
	if err := open(t, r).Advance(t.Context(), move); !errors.Is(err, git.ErrMoved) || r.Git("rev-parse", "main") != mine {
		t.Errorf("got %v", err)
	}
}

func TestAdvanceLeavesABranchThatTheUserSwitchesToMeanwhile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the switch is timed by a shell script")
	}
	r, move := incoming(t)
	program, shim := git.Program, filepath.Join(t.TempDir(), "git")
	script := "#!/bin/sh\n[ \"$1\" = worktree ] || exec git \"$@\"\ngit \"$@\" && git switch -q -C other\n"
	if err := os.WriteFile(shim, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	git.Program = func() (string, error) { return shim, nil }
	t.Cleanup(func() { git.Program = program })
	err := open(t, r).Advance(t.Context(), move)
	if !errors.Is(err, git.ErrMoved) || r.Git("rev-parse", "other") != string(move.From) || r.Read("a.txt") != "a\n" {
		t.Errorf("got %v, with a.txt %q", err, r.Read("a.txt"))
	}
}

func TestAdvanceAdoptsOnlyIdenticalFiles(t *testing.T) {
	r, move := incoming(t)
	move.Adopt = true
	repo := open(t, r)
	r.Write(testenv.Files{"a.txt": "a2 and more\n"})
	if _, busy := errors.AsType[*git.BusyError](repo.Advance(t.Context(), move)); !busy || r.Read("a.txt") != "a2 and more\n" {
		t.Fatal("a later edit was not left alone")
	}
	r.Write(testenv.Files{"a.txt": "a2\n", "new.txt": "new\n"})
	if err := repo.Advance(t.Context(), move); err != nil || r.Git("status", "--porcelain") != "" {
		t.Errorf("got %v, status %q", err, r.Git("status", "--porcelain"))
	}
}

func TestReposProgramsDoNotRun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs are shell scripts")
	}
	r := testenv.NewRepo(t, testenv.Files{"a.txt": "1\n2\n3\n4\n5\n", ".gitattributes": "*.txt filter=x diff=x merge=x\n"})
	base := r.Git("rev-parse", "HEAD")
	change := r.Commit("Change", testenv.Files{"a.txt": "one\n2\n3\n4\n5\n"})
	r.Git("reset", "-q", "--hard", base)
	tip := git.Hash(r.Commit("Mine", testenv.Files{"a.txt": "1\n2\n3\n4\nfive\n"}))
	marker, program := filepath.Join(t.TempDir(), "ran"), filepath.Join(t.TempDir(), "program")
	for _, path := range []string{program, r.Dir + "/.git/hooks/post-merge", r.Dir + "/.git/hooks/reference-transaction"} {
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte("#!/bin/sh\ntouch '"+marker+"'\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	r.Write(testenv.Files{".git/included": strings.ReplaceAll(
		"[core]\nfsmonitor = P\n[filter \"x\"]\nclean = P\nsmudge = P\nrequired\n[diff \"x\"]\ntextconv = P\ncommand = P\n[merge \"x\"]\ndriver = P\n", "P", program)})
	r.Git("config", "include.path", "included")

	repo, ctx := open(t, r), t.Context()
	to := must(repo.UserCommit(ctx, must(repo.Replay(ctx, git.Hash(change), tip)), tip, "Landed"))
	must(repo.Patch(ctx, tip, to, 1000))
	if err := errors.Join(repo.Keep(ctx, "t1", to), repo.Advance(ctx, git.Move{Branch: "main", From: tip, To: to})); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(marker); err == nil || r.Read("a.txt") != "one\n2\n3\n4\nfive\n" {
		t.Errorf("a program ran, or the merge is wrong: %q", r.Read("a.txt"))
	}
	if filtered := must(repo.Filtered(ctx, to, []string{"deep/a.txt", "b.md"})); strings.Join(filtered, " ") != "deep/a.txt" {
		t.Errorf("filtered: %q", filtered)
	}
	if hooks := repo.Hooks(); len(hooks) != 0 {
		t.Errorf("hooks: %q", hooks)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

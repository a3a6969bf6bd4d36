package git_test

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
)

func TestReplayDoesNotBringBackWhatTheUserDropped(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{"a.txt": "a\n"})
	start := r.Git("rev-parse", "HEAD")
	r.Commit("Regretted", testenv.Files{"regret.txt": "oops\n"})
	change := r.Commit("Change", testenv.Files{"new.txt": "new\n"})
	tree := must(open(t, r).Replay(t.Context(), git.Hash(change), git.Hash(start)))
	if files := r.Git("ls-tree", "--name-only", string(tree)); files != "a.txt\nnew.txt" {
		t.Errorf("got %q", files)
	}
}

func TestReplayNamesConflicts(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{"café.txt": "a\n"})
	change := r.Commit("Change", testenv.Files{"café.txt": "b\n"})
	r.Git("reset", "-q", "--hard", "HEAD^")
	tip := r.Commit("Mine", testenv.Files{"café.txt": "c\n"})
	_, err := open(t, r).Replay(t.Context(), git.Hash(change), git.Hash(tip))
	if conflict, ok := errors.AsType[*git.ConflictError](err); !ok || !slices.Equal(conflict.Files, []string{"café.txt"}) {
		t.Errorf("got %v", err)
	}
}

func TestChangesShowBothSidesOfARenameAndAmendRevertsOne(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{"old name.txt": "1\n2\n"})
	r.Git("mv", "old name.txt", "né.txt")
	commit := git.Hash(r.Commit("Change", testenv.Files{"data.bin": "\x00\x01"}))
	repo := open(t, r)
	changes := must(repo.Changes(t.Context(), commit+"^", commit))
	var got []string
	for _, c := range changes {
		got = append(got, fmt.Sprintf("%s %s>%s +%d -%d %t", c.Path, c.OldMode, c.NewMode, c.Added, c.Deleted, c.Binary))
	}
	if want := []string{"data.bin >100644 +0 -0 true", "né.txt >100644 +2 -0 false", "old name.txt 100644> +0 -2 false"}; !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	amended := must(repo.Amend(t.Context(), commit, []git.Entry{changes[0].Reverted(), changes[2].Reverted()}))
	if left := must(repo.Changes(t.Context(), amended+"^", amended)); len(left) != 1 || left[0].Path != "né.txt" {
		t.Errorf("left: %v", left)
	}
}

func TestUncommittedLeavesTheIndexAlone(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{"a.txt": "a\n", ".gitignore": "*.log\n"})
	r.Write(testenv.Files{"a.txt": "b\n", "dir/new.txt": "new\n", "run.log": "noise\n"})
	before := r.Git("status", "--porcelain")
	commit := must(open(t, r).Uncommitted(t.Context(), git.Hash(r.Git("rev-parse", "HEAD"))))
	if files := r.Git("diff", "--name-only", "HEAD", string(commit)); files != "a.txt\ndir/new.txt" || r.Git("status", "--porcelain") != before {
		t.Errorf("got %q", files)
	}
}

func TestUserCommitIsSignedWhenTheUserSigns(t *testing.T) {
	testenv.Need(t, "ssh-keygen")
	r := testenv.NewRepo(t, testenv.Files{"a.txt": "a\n"})
	key := filepath.Join(t.TempDir(), "key")
	must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Output())
	r.Git("config", "gpg.format", "ssh")
	r.Git("config", "user.signingkey", key)
	r.Git("config", "commit.gpgsign", "true")
	head := git.Hash(r.Git("rev-parse", "HEAD"))
	commit := must(open(t, r).UserCommit(t.Context(), head+"^{tree}", head, "Signed"))
	if raw := r.Git("cat-file", "commit", string(commit)); !strings.Contains(raw, "BEGIN SSH SIGNATURE") || !strings.Contains(raw, "author Test <") {
		t.Errorf("got %s", raw)
	}
}

func TestHooksAreFoundUnderARelativeHooksPath(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{".husky/_/pre-commit": "exit 1\n"})
	r.Git("config", "core.hooksPath", ".husky/_")
	if hooks := open(t, r).Hooks(); !slices.Equal(hooks, []string{"pre-commit"}) {
		t.Errorf("got %q", hooks)
	}
}

func TestTipFollowsTheBranchThroughAGarbageCollection(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{"a.txt": "a\n"})
	repo := open(t, r)
	for i := range 3 {
		want := r.Commit("More", testenv.Files{"a.txt": fmt.Sprint(i)})
		r.Git("gc", "-q")
		if tip := must(repo.Tip(t.Context(), "main")); string(tip) != want {
			t.Fatalf("got %s, want %s", tip, want)
		}
	}
}

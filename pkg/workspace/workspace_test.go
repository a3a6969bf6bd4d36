//go:build !windows

package workspace_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/sandbox"
	"pawl/pkg/workspace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openIn(t *testing.T, root string, r *testenv.Repo, entry config.Repo) *workspace.Site {
	t.Helper()
	system := config.Defaults()
	system.WorkspaceDir, entry.Path = root, r.Dir
	site := must(workspace.NewShared(system, must(sandbox.New(sandbox.Options{Mode: sandbox.Off})), nil, nil).Open(t.Context(), entry))
	t.Cleanup(site.Close)
	return site
}

func open(t *testing.T, r *testenv.Repo, entry config.Repo) (*workspace.Site, git.Hash) {
	return openIn(t, t.TempDir(), r, entry), git.Hash(r.Git("rev-parse", "HEAD"))
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.Command("sh", "-c", script)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// onDisk reads a folder's files and links, but for its .git.
func onDisk(dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case path == ".git":
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			files[path] = must(os.Readlink(filepath.Join(dir, path)))
		case !entry.IsDir():
			files[path] = string(must(os.ReadFile(filepath.Join(dir, path))))
		}
		return nil
	})
	return files
}

func inCommit(t *testing.T, repo *git.Repo, commit git.Hash) map[string]string {
	files := map[string]string{}
	for _, entry := range must(repo.Files(t.Context(), commit)) {
		files[entry.Path] = string(must(repo.Read(t.Context(), string(entry.Hash))))
	}
	return files
}

// Whatever was done in a workspace, its snapshot is what is on disk, and its next user finds exactly the commit asked for.
func TestRandomEditsAreSeenAndUndone(t *testing.T) {
	for _, watched := range []bool{false, true} {
		t.Run(fmt.Sprint("watched=", watched), func(t *testing.T) {
			if !watched {
				workspace.WithoutWatcher(t)
			}
			site, base := open(t, testenv.NewRepo(t, testenv.Files{"a": "1", "b/a": "2", "b/b/a": "3", "c/c": "4"}), config.Repo{})
			random := rand.New(rand.NewPCG(1, 2))
			pick := func(from ...string) string { return from[random.IntN(len(from))] }
			path := func() string { return pick("a", "b", "c", "b/a", "b/b", "b/b/a", "c/c", "d/e/f") }
			commits := []git.Hash{base}
			for round := range 60 {
				start := commits[random.IntN(len(commits))]
				w := must(site.ForWriting(t.Context(), base, start))
				if got, want := onDisk(w.Dir()), inCommit(t, site.Repo, start); !maps.Equal(got, want) {
					t.Fatalf("round %d starts with %v, want %v", round, got, want)
				}
				var script string
				for range 1 + random.IntN(4) {
					p, q := path(), path()
					script += strings.NewReplacer("P", p, "Q", q, "N", fmt.Sprint(random.IntN(10))).Replace(pick(
						"printf N > P", "rm -rf P", "rm -rf P; mkdir -p P; printf N > P/a", "rm -rf P; printf N > P", "mv P Q", "rm -rf P; ln -s nowhere P",
					)) + "; "
				}
				shell(t, w.Dir(), "exec 2>/dev/null; "+script+"true")
				if random.IntN(3) > 0 {
					commit, err := w.Snapshot(t.Context())
					if err != nil {
						t.Fatalf("after %s: %v", script, err)
					}
					if got, want := inCommit(t, site.Repo, commit), onDisk(w.Dir()); !maps.Equal(got, want) {
						t.Fatalf("after %s the snapshot is %v, want %v", script, got, want)
					}
					commits = append(commits, commit)
				}
				w.Release()
			}
		})
	}
}

func TestAnAgentsGitIsItsOwn(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{"a.txt": "a\n"})
	r.Git("remote", "add", "origin", "/nowhere")
	site, base := open(t, r, config.Repo{})
	before := r.Git("config", "--local", "-l") + r.Git("for-each-ref")
	w := must(site.ForWriting(t.Context(), base, base))
	if got := shell(t, w.Dir(), "git rev-parse HEAD; git remote; git status --porcelain"); got != string(base) {
		t.Errorf("its git says %q", got)
	}
	shell(t, w.Dir(), `git config user.name A; git config user.email a@example.invalid; echo b > a.txt; git stash -q; echo c > c.txt; git add -A
		git commit -qm sneaky; git tag v1; echo d > a.txt; git update-index --assume-unchanged a.txt; echo 'e.txt' >> .git/info/exclude; echo e > e.txt`)
	commit := must(w.Snapshot(t.Context()))
	if files := r.Git("diff", "--name-only", string(base), string(commit)); files != "a.txt\nc.txt\ne.txt" || r.Git("rev-parse", string(commit)+"^") != string(base) {
		t.Errorf("the snapshot has %q", files)
	}
	if after := r.Git("config", "--local", "-l") + r.Git("for-each-ref"); after != before {
		t.Errorf("the user's repo changed:\n%s", after)
	}
}

func TestClearingNeverGoesThroughALink(t *testing.T) {
	site, base := open(t, testenv.NewRepo(t, testenv.Files{"src/a.txt": "a\n"}), config.Repo{})
	outside := t.TempDir()
	testenv.Files{"a.txt": "sentinel"}.Write(t, outside)
	for _, script := range []string{"ln -s OUT node_modules", "rm -r src; ln -s OUT src", "rm -rf .git; ln -s OUT .git", "cd ..; rm -rf w; ln -s OUT w", "mkdir -p x/y; chmod 0 x/y x", "true"} {
		w := must(site.ForWriting(t.Context(), base, base))
		if got := onDisk(w.Dir()); !maps.Equal(got, map[string]string{"src/a.txt": "a\n"}) {
			t.Errorf("before %q the workspace has %v", script, got)
		}
		shell(t, w.Dir(), strings.ReplaceAll(script, "OUT", outside))
		w.Release()
	}
	if got := onDisk(outside); !maps.Equal(got, map[string]string{"a.txt": "sentinel"}) {
		t.Errorf("outside: %v", got)
	}
}

func TestDamagedWorkspacesHealAndOldOnesArePruned(t *testing.T) {
	r, root := testenv.NewRepo(t, testenv.Files{"a.txt": "a\n"}), t.TempDir()
	base := git.Hash(r.Git("rev-parse", "HEAD"))
	testenv.Files{"mine/notes.slot": "keep"}.Write(t, root)
	var dir string
	for _, damage := range []string{"echo junk > ../git/index", "rm -rf ../git", "touch ../git/index.lock; rm a.txt", "rm -rf ../../a1", "true"} {
		t.Run(damage, func(t *testing.T) {
			w := must(openIn(t, root, r, config.Repo{}).ForWriting(t.Context(), base, base))
			defer w.Release()
			if dir != "" && w.Dir() != dir || onDisk(w.Dir())["a.txt"] != "a\n" {
				t.Fatalf("%s has %v", w.Dir(), onDisk(w.Dir()))
			}
			dir = w.Dir()
			shell(t, dir, damage)
		})
	}
	for age, kept := range []bool{true, false} {
		if err := workspace.Prune(root, time.Now().Add(time.Duration(age)*2*workspace.Unused)); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(dir); (err == nil) != kept || onDisk(root)["mine/notes.slot"] != "keep" {
			t.Errorf("kept is %t, want %t", err == nil, kept)
		}
	}
}

func TestWithheldFilesAreNotDeletedByTheSnapshot(t *testing.T) {
	site, base := open(t, testenv.NewRepo(t, testenv.Files{".opencode/plugins/p.js": "x", "a": "1"}), config.Repo{})
	w := must(site.ForWriting(t.Context(), base, base))
	if err := w.Withhold([]string{".opencode", "opencode.json"}); err != nil || len(onDisk(w.Dir())) != 1 {
		t.Fatal(err, onDisk(w.Dir()))
	}
	if got := inCommit(t, site.Repo, must(w.Snapshot(t.Context()))); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}

func TestANestedRepoIsRecordedAsOne(t *testing.T) {
	site, base := open(t, testenv.NewRepo(t, testenv.Files{"a": "1"}), config.Repo{})
	w := must(site.ForWriting(t.Context(), base, base))
	shell(t, w.Dir(), "git init -q nested; echo x > nested/x")
	if changes := must(site.Repo.Changes(t.Context(), base, must(w.Snapshot(t.Context())))); len(changes) != 1 || changes[0].NewMode != git.Gitlink {
		t.Errorf("got %v", changes)
	}
	w.Release()
	if w = must(site.ForWriting(t.Context(), base, base)); len(onDisk(w.Dir())) != 1 {
		t.Errorf("left over: %v", onDisk(w.Dir()))
	}
}

func TestSubmodulesComeFromTheUsersCopy(t *testing.T) {
	library, r := testenv.NewRepo(t, testenv.Files{"lib.txt": "lib\n"}), testenv.NewRepo(t, testenv.Files{"a": "1"})
	r.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.Dir, "third party")
	r.Commit("Add it", nil)
	site, base := open(t, r, config.Repo{})
	for range 2 {
		w := must(site.ForWriting(t.Context(), base, base))
		if got := onDisk(w.Dir()); got["third party/lib.txt"] != "lib\n" || len(got) != 3 {
			t.Fatalf("got %v", got)
		}
		shell(t, w.Dir(), "echo x | tee 'third party/lib.txt' 'third party/new.txt'")
		if changes := must(site.Repo.Changes(t.Context(), base, must(w.Snapshot(t.Context())))); len(changes) != 0 {
			t.Errorf("got %v", changes)
		}
		w.Release()
	}
}

func TestLFSFilesAreWholeOnDiskAndPointersInGit(t *testing.T) {
	testenv.Need(t, "git-lfs")
	r := testenv.NewRepo(t, nil)
	r.Git("lfs", "install", "--local")
	r.Git("lfs", "track", "*.dat")
	r.Commit("Add data", testenv.Files{"old.dat": "old data"})
	site, base := open(t, r, config.Repo{})
	w := must(site.ForWriting(t.Context(), base, base))
	shell(t, w.Dir(), "cat old.dat old.dat > new.dat")
	commit := must(w.Snapshot(t.Context()))
	if err := site.Repo.Advance(t.Context(), git.Move{Branch: "main", From: base, To: commit}); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(inCommit(t, site.Repo, commit)["new.dat"], "version https://git-lfs") || r.Read("new.dat") != "old dataold data" {
		t.Errorf("the checkout has %q", r.Read("new.dat"))
	}
}

func TestMissingLFSIsOneClearError(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{"a.dat": "data"})
	r.Write(testenv.Files{".gitattributes": "*.dat filter=lfs -text\n"})
	r.Git("add", ".gitattributes")
	r.Git("-c", "filter.lfs.process=", "-c", "filter.lfs.clean=", "-c", "filter.lfs.required=false", "commit", "-qm", "Track")
	site, base := func() (*workspace.Site, git.Hash) {
		path := os.Getenv("PATH")
		defer t.Setenv("PATH", path)
		head := git.Hash(r.Git("rev-parse", "HEAD"))
		must(git.Program())
		t.Setenv("PATH", t.TempDir())
		return openIn(t, t.TempDir(), r, config.Repo{}), head
	}()
	if _, err := site.ForWriting(t.Context(), base, base); err == nil || !strings.Contains(err.Error(), "install git-lfs") {
		t.Errorf("got %v", err)
	}
}

package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Files maps slash-separated paths to contents.
type Files map[string]string

// Write puts the files under dir.
func (files Files) Write(t testing.TB, dir string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// Repo is a scratch git repository on the branch main.
type Repo struct {
	t   testing.TB
	Dir string
}

// NewRepo makes a repository whose first commit holds the files.
func NewRepo(t testing.TB, files Files) *Repo {
	t.Helper()
	return NewRepoIn(t, filepath.Join(t.TempDir(), "my código"), files)
}

// NewRepoIn is NewRepo in a folder of the caller's choice.
func NewRepoIn(t testing.TB, dir string, files Files) *Repo {
	t.Helper()
	r := &Repo{t: t, Dir: dir}
	if err := os.Mkdir(r.Dir, 0o755); err != nil {
		t.Fatal(err)
	}
	r.Git("init", "-qb", "main")
	r.Git("config", "user.name", "Test")
	r.Git("config", "user.email", "test@example.invalid")
	r.Git("config", "commit.gpgsign", "false")
	r.Git("config", "gc.auto", "0")
	r.Commit("Start", files)
	return r
}

// Git runs git in the repository and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := exec.Command("git", append([]string{"-C", r.Dir}, args...)...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Write puts files in the checkout.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	files.Write(r.t, r.Dir)
}

// Read returns a file of the checkout.
func (r *Repo) Read(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(filepath.Join(r.Dir, name))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}

// Commit writes the files, commits everything and returns the commit's id.
func (r *Repo) Commit(message string, files Files) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

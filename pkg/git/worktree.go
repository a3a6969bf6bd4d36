package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WorkTree is a folder that Pawl fills from a Repo, and reads back, through a git folder and index of its own.
// The .git inside the folder belongs to whoever works there, and is never read.
type WorkTree struct {
	Dir    string
	gitDir string
	repo   *Repo
	git    runner
}

// litter is what running a project leaves behind. It stays out of snapshots even where the repo forgot to ignore it.
const litter = "__pycache__/\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\n*.egg-info/\nnode_modules\n.venv\n.DS_Store\n"

// NewWorkTree opens or creates a work tree. The caller must be the only user of both folders.
func (r *Repo) NewWorkTree(gitDir, dir string) (*WorkTree, error) {
	if err := errors.Join(os.MkdirAll(dir, 0o755), r.writeGitDir(gitDir, "ref: refs/heads/none")); err != nil {
		return nil, err
	}
	if err := os.Remove(filepath.Join(gitDir, "index.lock")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	storage := r.config["lfs.storage"]
	if !filepath.IsAbs(storage) {
		storage = filepath.Join(r.commonDir, cmp.Or(storage, "lfs"))
	}
	// New objects go straight into the user's store, so a snapshot needs no fetch.
	git := r.git.in(dir).with("GIT_DIR="+gitDir, "GIT_WORK_TREE="+dir, "GIT_OBJECT_DIRECTORY="+r.objectsDir()).
		configured(append([]setting{{"lfs.storage", storage}, {"lfs.skipdownloaderrors", "true"}}, plainIndex...))
	return &WorkTree{Dir: dir, gitDir: gitDir, repo: r, git: git}, nil
}

// fewPaths is as many as git updates faster by name than by going through the whole tree.
const fewPaths = 64

// Checkout moves the work tree from one commit to another, and writes the modified files afresh.
// With from empty, it looks at every file.
func (w *WorkTree) Checkout(ctx context.Context, from, to Hash, modified []string) error {
	if _, err := os.Stat(filepath.Join(w.gitDir, "index")); err != nil {
		from = ""
	}
	paths := modified
	if from != "" && from != to {
		out, err := w.git.indexless().output(ctx, diffArgs(from, to, "-z", "--name-only", "--no-renames")...)
		if paths = append(fields(out), modified...); err != nil {
			from = ""
		}
	}
	if from != "" && len(paths) == 0 {
		return nil
	}
	if from != "" && len(paths) <= fewPaths {
		_, err := w.git.feed(ctx, joinFields(paths), "restore", "-q", "--source="+string(to), "--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul")
		if _, refused := errors.AsType[*Error](err); !refused {
			return err
		}
	}
	return w.git.run(ctx, "read-tree", "--reset", "-u", string(to))
}

// Status is how a work tree differs from what was checked out.
type Status struct {
	// Modified are tracked files that may have been changed or deleted.
	Modified []string
	// Untracked are the other paths. Folders end in a slash.
	Untracked []string
}

// Dirt lists everything that differs, ignored or not, with an untracked folder as one entry.
// It looks only under the given paths, or everywhere when they are nil.
func (w *WorkTree) Dirt(ctx context.Context, within []string) (Status, error) {
	return w.git.status(ctx, within, "--directory")
}

// Edits is like Dirt, but lists file by file and leaves out what the repo ignores.
func (w *WorkTree) Edits(ctx context.Context, within []string) (Status, error) {
	return w.git.status(ctx, within, "--exclude-standard")
}

func (r runner) status(ctx context.Context, within []string, option string) (Status, error) {
	var status Status
	if within != nil && len(within) == 0 {
		return status, nil
	}
	// Asked for the modified files, git looks at every one whatever the paths. So within paths, each tracked file counts.
	tracked := "-c"
	if within == nil {
		tracked = "-m"
	}
	out, err := r.output(ctx, append([]string{"ls-files", "-z", "-t", tracked, "-o", option, "--"}, within...)...)
	for _, line := range fields(out) {
		if line[0] == '?' {
			status.Untracked = append(status.Untracked, line[2:])
		} else {
			status.Modified = append(status.Modified, line[2:])
		}
	}
	return status, err
}

// Stage records the paths as they are on disk, and returns the resulting tree. Base is any commit of the repo.
func (w *WorkTree) Stage(ctx context.Context, paths []string, base Hash) (Hash, error) {
	return w.git.stage(ctx, paths, base)
}

func (r runner) stage(ctx context.Context, paths []string, base Hash) (Hash, error) {
	var files []string
	var nested []Entry
	for _, path := range paths {
		if dir, ok := strings.CutSuffix(path, "/"); ok {
			// A nested repo is recorded without asking it anything, which is enough for the gate to refuse it.
			nested = append(nested, Entry{Path: dir, Mode: Gitlink, Hash: base})
		} else {
			files = append(files, path)
		}
	}
	// A tracked file below a folder that has become a link can only be dropped by force.
	gone := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !slices.ContainsFunc(parents(file), func(dir string) bool {
			info, err := os.Lstat(filepath.Join(r.dir, dir))
			return err == nil && !info.IsDir()
		})
	})
	if len(gone) > 0 {
		if _, err := r.feed(ctx, joinFields(gone), "update-index", "--force-remove", "-z", "--stdin"); err != nil {
			return "", err
		}
		files = slices.DeleteFunc(files, func(file string) bool { return slices.Contains(gone, file) })
	}
	if len(files) > 0 {
		if _, err := r.feed(ctx, joinFields(files), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	if len(nested) > 0 {
		if err := r.setEntries(ctx, nested, len(base)); err != nil {
			return "", err
		}
	}
	return asHash(r.output(ctx, "write-tree"))
}

func parents(file string) []string {
	var dirs []string
	for i, c := range file {
		if c == '/' {
			dirs = append(dirs, file[:i])
		}
	}
	return dirs
}

// Submodules lists the submodules of a commit, each with the commit that it is at.
func (r *Repo) Submodules(ctx context.Context, commit Hash) ([]Entry, error) {
	modules, err := r.Lookup(ctx, string(commit)+":.gitmodules")
	if errors.Is(err, ErrMissing) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	out, err := r.git.output(ctx, "config", "--blob", string(modules), "--no-includes", "-z", "--get-regexp", `^submodule\..*\.path$`)
	if saidNo(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	args := []string{string(commit), "--"}
	for _, line := range fields(out) {
		if _, path, _ := strings.Cut(line, "\n"); filepath.IsLocal(path) {
			args = append(args, path)
		}
	}
	entries, err := r.listTree(ctx, args...)
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Mode != Gitlink }), err
}

// Package workspace keeps the folders in which agents and tests run, away from the user's checkout.
//
// A Site owns one repo's folders: a pool for agents, and a Lab whose pool no agent ever enters.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"pawl/pkg/git"
	"pawl/pkg/sandbox"
)

// Workspace is one pooled folder. It has one user at a time, until Release.
type Workspace struct {
	pool *pool
	// slot holds the files and everything that Pawl knows about them.
	slot  string
	lock  *flock.Flock
	tree  *git.WorkTree
	watch *watcher
	setup setupRecord
	// at is the commit that the index holds; empty when that is not known.
	at git.Hash
	// head is the base that a snapshot is measured from.
	head     git.Hash
	modules  []string
	withheld []string
}

// Dir is the folder to work in.
func (w *Workspace) Dir() string { return filepath.Join(w.slot, "w") }

// Policy is what a process that works here may see and change.
func (w *Workspace) Policy() sandbox.Policy {
	return sandbox.Policy{Workspace: w.Dir(), Cache: w.pool.cache, Readable: w.pool.site.borrowed}
}

// Deleted reports whether someone has removed the whole slot, as when they clear the cache. An agent removes only Dir.
func (w *Workspace) Deleted() bool { return !exists(filepath.Join(w.slot, "git")) }

// Release hands the workspace back. Whatever was left in it is cleared before its next use.
func (w *Workspace) Release() { w.pool.release(w) }

// prepare makes the folder hold exactly a commit's files, with a .git whose HEAD is head.
// A workspace that is damaged is built again.
func (w *Workspace) prepare(ctx context.Context, head, commit git.Hash) error {
	err := w.sync(ctx, head, commit)
	if err != nil && ctx.Err() == nil {
		if err = w.wipe(); err == nil {
			err = w.sync(ctx, head, commit)
		}
		if err != nil {
			err = errors.Join(err, w.wipe())
		}
	}
	if err != nil {
		w.forget()
		return fmt.Errorf("cannot prepare a workspace: %w", err)
	}
	return nil
}

func (w *Workspace) sync(ctx context.Context, head, commit git.Hash) error {
	if err := w.open(); err != nil {
		return err
	}
	from := w.at
	w.at, w.withheld = "", nil
	if err := reset(ctx, w.tree, from, commit, w.watch.changed(), w.spared); err != nil {
		return err
	}
	// Git leaves behind the folder of a submodule that the commit no longer has.
	if from != commit && exists(w.modulesDir()) {
		if err := reset(ctx, w.tree, commit, commit, nil, w.spared); err != nil {
			return err
		}
	}
	w.at = commit
	if err := w.fillSubmodules(ctx, commit); err != nil {
		return err
	}
	w.head = head
	w.rewatch()
	return w.tree.Lend(head)
}

func (w *Workspace) open() (err error) {
	if info, err := os.Lstat(w.Dir()); err != nil || !info.IsDir() {
		if err := w.wipe(); err != nil {
			return err
		}
	}
	if w.tree == nil {
		w.setup, w.at = readSetupRecord(w.slot), takeBookmark(w.slot)
		w.tree, err = w.pool.site.Repo.NewWorkTree(filepath.Join(w.slot, "git"), w.Dir())
	}
	return err
}

// reset undoes what the last user did to the changed paths, or with nil to any, and moves to another commit.
func reset(ctx context.Context, tree *git.WorkTree, from, to git.Hash, changed []string, spared func(path string) bool) error {
	if err := removeAll(filepath.Join(tree.Dir, ".git")); err != nil {
		return err
	}
	dirt, err := tree.Dirt(ctx, changed)
	for _, path := range dirt.Untracked {
		if path = strings.TrimSuffix(path, "/"); !spared(path) {
			err = errors.Join(err, removeAll(filepath.Join(tree.Dir, path)))
		}
	}
	if err != nil {
		return err
	}
	return tree.Checkout(ctx, from, to, dirt.Modified)
}

// spared reports whether an untracked path outlives a reset.
func (w *Workspace) spared(path string) bool {
	return isCargoTarget(w.Dir(), path) || slices.ContainsFunc(w.setup.Roots, func(root string) bool { return within(path, root) })
}

// isCargoTarget spares Cargo's build folder: Cargo checks it against the sources by exact time, and
// without it every run would compile every dependency.
func isCargoTarget(dir, path string) bool {
	top, _, _ := strings.Cut(path, "/")
	return top == "target" && exists(filepath.Join(dir, "Cargo.toml")) && exists(filepath.Join(dir, "target", "CACHEDIR.TAG"))
}

// bookmarkFile says which commit a slot holds. It exists only while nobody has the slot, so a crash leaves none.
const bookmarkFile = "at"

func takeBookmark(slot string) git.Hash {
	path := filepath.Join(slot, bookmarkFile)
	commit, err := os.ReadFile(path)
	if err != nil || os.Remove(path) != nil {
		return ""
	}
	return git.Hash(commit)
}

// close lets go of the slot.
func (w *Workspace) close() {
	if w.at != "" {
		_ = os.WriteFile(filepath.Join(w.slot, bookmarkFile), []byte(w.at), 0o600)
	}
	w.forget()
	_ = w.lock.Close()
}

// forget drops what is remembered of the folder, so that its next use looks at everything.
func (w *Workspace) forget() {
	w.watch.close()
	w.tree, w.watch, w.at = nil, nil, ""
}

func (w *Workspace) wipe() error {
	w.forget()
	w.setup = setupRecord{}
	// A file that cannot be deleted yet, as one held open on Windows, must not keep the slot from being used.
	trash := filepath.Join(w.slot+trashSuffix, strconv.FormatInt(time.Now().UnixNano(), 36))
	if exists(w.slot) && os.MkdirAll(filepath.Dir(trash), 0o700) == nil {
		_ = os.Rename(w.slot, trash)
		_ = removeAll(filepath.Dir(trash))
	}
	return errors.Join(removeAll(w.slot), os.MkdirAll(w.slot, 0o700))
}

// Withhold takes paths off the disk until the next use, and leaves their absence out of a snapshot.
func (w *Workspace) Withhold(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	root, err := os.OpenRoot(w.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	for _, path := range paths {
		// A path that leads through a link to outside the workspace is not the repo's to supply, nor Pawl's to delete.
		if _, statErr := root.Lstat(path); statErr == nil {
			w.withheld = append(w.withheld, path)
			err = errors.Join(err, root.RemoveAll(path))
		}
	}
	return err
}

// Snapshot returns a scratch commit, on top of the workspace's base, of the files as they are now.
// What the repo ignores and what setup_cmd made are left out.
func (w *Workspace) Snapshot(ctx context.Context) (git.Hash, error) {
	edits, err := w.tree.Edits(ctx, w.watch.changed())
	if err != nil {
		return "", err
	}
	modified := slices.DeleteFunc(edits.Modified, func(path string) bool {
		return slices.ContainsFunc(w.withheld, func(root string) bool { return within(path, root) }) && !exists(filepath.Join(w.Dir(), path))
	})
	w.at = ""
	untracked := slices.DeleteFunc(edits.Untracked, w.spared)
	tree, err := w.tree.Stage(ctx, append(modified, untracked...), w.head)
	if err != nil {
		return "", err
	}
	for _, path := range untracked {
		// Git would never clear a nested repo that it has recorded.
		if strings.HasSuffix(path, "/") {
			full := filepath.Join(w.Dir(), path)
			if err := errors.Join(removeAll(full), os.Mkdir(full, 0o755)); err != nil {
				return "", err
			}
		}
	}
	w.at, err = w.pool.site.Repo.NewCommit(ctx, tree, "Candidate", w.head)
	return w.at, err
}

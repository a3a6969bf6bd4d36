package workspace

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/stack"
)

// SetupError means that setup_cmd failed.
type SetupError struct{ Command, Output string }

func (e *SetupError) Error() string {
	mend := "mend it in repos.yaml, or install what it needs"
	if shows(e.Output, readOnlySigns) {
		// As when rustup, uv or a version manager wants a toolchain that the user does not have yet.
		mend = "it writes outside the repo, which the sandbox does not allow. Run it once in your own checkout, or else set `sandbox: off` in system.yaml"
	}
	return fmt.Sprintf("setup_cmd `%s` failed; %s.\n%s", e.Command, mend, e.Output)
}

// setupRecord is what setup_cmd left in a workspace.
type setupRecord struct {
	Command string
	// Verify is the verify_cmd by which build output was told from what was installed.
	Verify string
	// Commit has the manifests and lock files that the command ran with.
	Commit git.Hash
	// Roots are the untracked paths that it made.
	Roots []string
}

// stamp tells whether an installed file is still as it was. Folders have none.
type stamp struct{ Size, Modified int64 }

const (
	recordFile = "setup"
	stampsFile = "installed"
)

func readSetupRecord(slot string) (record setupRecord) {
	if load(filepath.Join(slot, recordFile), &record) != nil {
		return setupRecord{}
	}
	return record
}

// install runs setup_cmd, unless what it installed is still whole and the manifests are the same.
func (w *Workspace) install(ctx context.Context) error {
	command, verify := w.pool.site.Config.SetupCmd, w.pool.site.Config.VerifyCmd
	if w.setup.Command == command && (command == "" || w.setup.Verify == verify && w.sameManifests(ctx) && w.tidyInstalled()) {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// Starting afresh keeps what one candidate's manifest installed from the next candidate.
	w.setup = setupRecord{}
	if err := errors.Join(removeAll(filepath.Join(w.slot, recordFile)), w.resync(ctx)); err != nil || command == "" {
		return err
	}
	// It has the network and may run an agent's install script, so it never sees the files of `copy`.
	outcome, err := w.shell(ctx, command, shellOptions{network: true})
	if err != nil {
		return err
	}
	if !outcome.Passed {
		return &SetupError{Command: command, Output: outcome.Output}
	}
	if err := w.recordSetup(ctx, setupRecord{Command: command, Verify: verify, Commit: w.at}); err != nil {
		return err
	}
	// The command may have rewritten a tracked file, such as a lock file.
	return w.resync(ctx)
}

// expireSetup has setup_cmd run again before the next command.
func (w *Workspace) expireSetup() { _ = os.Remove(filepath.Join(w.slot, stampsFile)) }

// resync prepares the same commit again, looking at every file.
func (w *Workspace) resync(ctx context.Context) error {
	w.watch.close()
	w.watch = nil
	return w.sync(ctx, w.head, w.at)
}

func (w *Workspace) sameManifests(ctx context.Context) bool {
	if w.setup.Commit == w.at {
		return true
	}
	changes, err := w.pool.site.Repo.Changes(ctx, w.setup.Commit, w.at)
	if err != nil || slices.ContainsFunc(changes, func(c git.Change) bool {
		// A script that the command names counts as a manifest, and so does a file tracked among the installed ones.
		return stack.IsManifest(c.Path) || stack.IsLockFile(c.Path) || names(w.setup.Command, c.Path) || w.spared(c.Path)
	}) {
		return false
	}
	w.setup.Commit = w.at
	return save(filepath.Join(w.slot, recordFile), w.setup) == nil
}

func names(command, path string) bool {
	words := strings.FieldsFunc(strings.ReplaceAll(command, `\`, "/"), func(r rune) bool { return strings.ContainsRune(" \t\n\"';&|()<>=", r) })
	return slices.Contains(words, path) || slices.Contains(words, "./"+path)
}

func (w *Workspace) recordSetup(ctx context.Context, record setupRecord) error {
	dirt, err := w.tree.Dirt(ctx, nil)
	if err != nil {
		return err
	}
	for _, path := range dirt.Untracked {
		if path = strings.TrimSuffix(path, "/"); !isCargoTarget(w.Dir(), path) && !stack.Rebuilt(path, record.Verify) {
			record.Roots = append(record.Roots, path)
		}
	}
	w.setup = record
	stamps := map[string]stamp{}
	if err := w.walkInstalled(func(path string, s stamp) { stamps[path] = s }); err != nil {
		return err
	}
	return errors.Join(save(filepath.Join(w.slot, stampsFile), stamps), save(filepath.Join(w.slot, recordFile), record))
}

// tidyInstalled deletes what was added among the installed files, and reports whether the rest is untouched.
func (w *Workspace) tidyInstalled() bool {
	var stamps map[string]stamp
	if load(filepath.Join(w.slot, stampsFile), &stamps) != nil {
		return false
	}
	var added []string
	err := w.walkInstalled(func(path string, now stamp) {
		if then, installed := stamps[path]; !installed {
			added = append(added, path)
		} else if then == now {
			delete(stamps, path)
		}
	})
	for _, path := range added {
		err = errors.Join(err, removeAll(filepath.Join(w.Dir(), path)))
	}
	return err == nil && len(stamps) == 0
}

func (w *Workspace) walkInstalled(visit func(path string, s stamp)) error {
	for _, root := range w.setup.Roots {
		err := filepath.WalkDir(filepath.Join(w.Dir(), root), func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			var s stamp
			if !entry.IsDir() {
				info, err := entry.Info()
				if err != nil {
					return err
				}
				s = stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
			}
			visit(path[len(w.Dir())+1:], s)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func load[T any](path string, into *T) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return gob.NewDecoder(file).Decode(into)
}

// save need not be atomic: a cut-off file fails to load, and setup runs again.
func save[T any](path string, value T) error {
	_ = os.Remove(path)
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(value), file.Close())
}

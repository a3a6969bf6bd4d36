package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pawl/pkg/git"
	"pawl/pkg/project"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// How long things are kept. Reports, the archive and the ledger's tasks are kept for ever.
const (
	day           = 24 * time.Hour
	keepArtifacts = 14 * day
	keepLogs      = 90 * day
	keepPasses    = 30 * day
	keepRefs      = 30 * day
)

// tidyUp prunes what is old, once a day. It cannot fail a run.
func (a *App) tidyUp(ctx context.Context, projects *project.Set) {
	if err := a.prune(ctx, projects); err != nil {
		a.Log.Warn().Msgf("cannot prune old files: %v", err)
	}
}

func (a *App) prune(ctx context.Context, projects *project.Set) error {
	const key = "pruned"
	today, now, home := a.Ledger.Today(), a.Ledger.Now(), a.Config.Home
	if last, err := a.Ledger.Fact(ctx, key); err != nil || last == string(today) {
		return err
	}
	err := errors.Join(
		a.Ledger.SetFact(ctx, key, string(today)),
		removeOlder(filepath.Dir(home.Artifacts("run")), now.Add(-keepArtifacts)),
		removeOlder(filepath.Dir(home.RunLog(today)), now.Add(-keepLogs)),
		a.Ledger.ForgetPasses(ctx, now.Add(-keepPasses)),
		workspace.Prune(a.Config.System.WorkspaceDir, now),
	)
	for _, name := range a.Config.RepoNames() {
		// A repo that cannot be opened is reported by the run that needs it.
		if p, openErr := projects.Get(ctx, name); openErr == nil {
			err = errors.Join(err, a.pruneRefs(ctx, p.Repo, name))
		}
	}
	return err
}

func removeOlder(dir string, cutoff time.Time) (err error) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, statErr := entry.Info(); statErr == nil && info.ModTime().Before(cutoff) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// pruneRefs never drops the candidate of a task that is parked or held, nor a ref that this ledger did not write.
func (a *App) pruneRefs(ctx context.Context, repo *git.Repo, name string) error {
	kept, err := repo.Kept(ctx)
	if err != nil {
		return err
	}
	var stale []string
	for _, ref := range kept {
		id, _ := task.ParseID(ref)
		t, err := a.Ledger.Task(ctx, id)
		if err != nil || !strings.EqualFold(t.Repo, name) || t.Work.Candidate == nil {
			continue
		}
		at, _ := repo.Resolve(ctx, git.KeptRef(ref))
		over := t.State == task.Committed || (t.State == task.Dropped || t.State == task.Cancelled) && a.Ledger.Now().Sub(t.Updated) > keepRefs
		if over && string(at) == t.Work.Candidate.Commit {
			stale = append(stale, ref)
		}
	}
	return repo.Release(ctx, stale...)
}

package app

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/crew"
	"pawl/pkg/engine"
	"pawl/pkg/eval"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/project"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

const trialBranch = "main"

// trial is one entrant's go at one fix. It has a repo and a ledger of its own, which last until it has a result.
type trial struct {
	eval.Trial
	home   *App
	source *project.Project
	fix    eval.Fix
	// key names its result among the home's facts.
	key string
	// dir holds its repo and ledger, and workspaces is shared by the home's trials, which run one at a time.
	dir, workspaces string
}

func newTrial(home *App, source *project.Project, fix eval.Fix, entrant eval.Entrant) *trial {
	key := fmt.Sprintf("eval trial %s %s %s %s", fix.Commit, source.Lab.Recipe(), entrant.Name(), entrant.Strategy)
	root := filepath.Join(home.Config.System.WorkspaceDir, "eval-"+home.Config.Home.ID())
	sum := sha256.Sum256([]byte(key))
	return &trial{
		Entrant: entrant, Commit: fix.Commit, Subject: home.Redact(fix.Subject), Calls: []ledger.Call{},
		home: home, source: source, fix: fix, key: key, dir: filepath.Join(root, fmt.Sprintf("%x", sum[:6])), workspaces: filepath.Join(root, "w"),
	}
}

func (t *trial) repoDir() string    { return filepath.Join(t.dir, "repo") }
func (t *trial) ledgerFile() string { return filepath.Join(t.dir, "ledger.db") }

// open returns the trial's own App, with its task submitted.
func (t *trial) open(ctx context.Context) (*App, error) {
	book, err := ledger.Open(ctx, t.ledgerFile())
	if err != nil {
		return nil, err
	}
	book.Redact = t.home.Redact
	scratch := t.home.with(t.config(), book)
	// The task is written last, so without it the repo may be half made.
	if _, err = book.Task(ctx, trialTask); errors.Is(err, ledger.ErrNotFound) {
		if err = t.makeRepo(ctx); err == nil {
			request := task.Request{Agent: t.Agent, Model: t.Model, Strategy: t.Strategy}
			_, err = scratch.Submit(ctx, Submission{Repo: t.source.Config.Name, Text: plain.Clip(t.fix.Message, textLimit/2), Kind: task.Bugfix, Request: request})
		}
	}
	if err != nil {
		return nil, errors.Join(err, book.Close())
	}
	return scratch, nil
}

func (a *App) with(cfg *config.Config, book *ledger.Ledger) *App {
	return &App{Config: cfg, Ledger: book, Log: a.Log, progress: silent{}, redactor: a.redactor, logFile: a.logFile}
}

// config is the home's, with the scratch repo as its only one, from which nothing is sent anywhere.
func (t *trial) config() *config.Config {
	cfg, repo := *t.home.Config, t.source.Config
	repo.Path, repo.Branch, repo.Land, repo.Push = t.repoDir(), trialBranch, config.LandCommit, config.PushNever
	cfg.Repos, cfg.System.WorkspaceDir, cfg.System.MaxDailyCommits = []config.Repo{repo}, t.workspaces, 1
	// Another model's work must not pass for this one's.
	entry := cfg.Drivers.Agents[t.Agent]
	entry.FallbackModel = ""
	cfg.Drivers.Agents = maps.Clone(cfg.Drivers.Agents)
	cfg.Drivers.Agents[t.Agent] = entry
	return &cfg
}

func (t *trial) makeRepo(ctx context.Context) error {
	if err := os.RemoveAll(t.repoDir()); err != nil {
		return err
	}
	if err := t.source.Repo.Extract(ctx, t.fix.Parent, t.repoDir(), trialBranch); err != nil {
		return err
	}
	checkout := os.DirFS(t.source.Repo.Dir)
	for _, name := range t.source.Config.Copy {
		err := fs.WalkDir(checkout, name, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(checkout, path)
			copied := filepath.Join(t.repoDir(), path)
			return errors.Join(err, os.MkdirAll(filepath.Dir(copied), 0o700), os.WriteFile(copied, data, 0o700))
		})
		if err != nil {
			return fmt.Errorf("cannot copy %s for the tests: %w", name, err)
		}
	}
	return nil
}

// withEngine gives the scratch App an engine. Its sandbox is the home's, which hides the real repo and its workspaces.
func (t *trial) withEngine(ctx context.Context, scratch *App, use func(*engine.Engine) error) error {
	hiding := *t.home.Config
	// A linked worktree, or a clone that borrows, keeps its objects outside its own folder.
	for _, objects := range t.source.Repo.Borrowed() {
		if !strings.HasPrefix(objects, t.source.Repo.Dir+string(filepath.Separator)) {
			hiding.Repos = append(slices.Clip(hiding.Repos), config.Repo{Path: objects})
		}
	}
	return t.home.with(&hiding, t.home.Ledger).withEngine(ctx, func(e *engine.Engine) error {
		tools := e.Tools
		tools.Config, tools.Ledger = scratch.Config, scratch.Ledger
		agents, err := crew.New(ctx, tools)
		if err != nil {
			return err
		}
		projects := &project.Set{Config: scratch.Config, Ledger: scratch.Ledger, Shared: workspace.NewShared(scratch.Config.System, tools.Box, tools.Redactor, scratch.Ledger)}
		defer projects.Close()
		return use(&engine.Engine{Crew: agents, Projects: projects})
	})
}

// discard deletes the trial's repo, ledger and workspaces, once the home has every call that it made.
func (t *trial) discard(ctx context.Context) error {
	if _, err := os.Stat(t.ledgerFile()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if book, err := ledger.Open(ctx, t.ledgerFile()); err == nil {
		if err := errors.Join(t.home.Ledger.ShareCalls(ctx, book), book.Close()); err != nil {
			return err
		}
	}
	return errors.Join(
		workspace.Prune(t.workspaces, time.Now().Add(2*workspace.Unused)), os.RemoveAll(filepath.Join(t.workspaces, "index")), os.RemoveAll(t.dir),
	)
}

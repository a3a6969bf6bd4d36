package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"pawl/pkg/config"
	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/project"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

var errStopped = errors.New("the kill switch is set, so nothing is sent; `pawl resume` lifts it")

// RepoState is how a repo's branch stands. Ahead and Behind are as of the last fetch.
type RepoState struct {
	Repo   string      `json:"repo"`
	Branch string      `json:"branch"`
	Push   config.Push `json:"push"`
	// Upstream is empty when there is no remote.
	Upstream string `json:"upstream"`
	Ahead    int    `json:"ahead"`
	Behind   int    `json:"behind"`
	Dirty    bool   `json:"dirty"`
	// Tip can be given to Push, so that it sends only what was shown.
	Tip git.Hash `json:"tip"`
}

// RepoState looks at a repo without using the network.
func (a *App) RepoState(ctx context.Context, name string) (state RepoState, err error) {
	err = a.withProject(ctx, name, func(p *project.Project) error {
		state = RepoState{Repo: p.Config.Name, Branch: p.Branch, Push: p.Config.Push}
		if state.Tip, err = p.Tip(ctx); err != nil {
			return err
		}
		if state.Dirty, err = p.Repo.Dirty(ctx); err != nil {
			return err
		}
		if up, noRemote := p.Repo.Upstream(p.Branch); noRemote == nil {
			theirs, _ := p.Repo.Resolve(ctx, up.Tracking()) // missing until the first push
			state.Upstream = up.String()
			state.Ahead, state.Behind, err = distance(ctx, p.Repo, state.Tip, theirs)
		}
		return err
	})
	return state, err
}

func distance(ctx context.Context, repo *git.Repo, ours, theirs git.Hash) (ahead, behind int, err error) {
	outgoing, err := repo.Beyond(ctx, ours, theirs)
	if err != nil || theirs == "" {
		return len(outgoing), 0, err
	}
	incoming, err := repo.Beyond(ctx, theirs, ours)
	return len(outgoing), len(incoming), err
}

// Fetch asks a repo's remote where its branch is. It moves no branch of the user's.
func (a *App) Fetch(ctx context.Context, name string) (RepoState, error) {
	return a.stateAfter(ctx, name, func(l *link) error { return l.fetch(ctx) })
}

// Pull fast-forwards a repo's branch to its remote's. It refuses when they have diverged, or uncommitted work is in the way.
func (a *App) Pull(ctx context.Context, name string) (RepoState, error) {
	return a.stateAfter(ctx, name, func(l *link) error { return l.pull(ctx) })
}

func (a *App) stateAfter(ctx context.Context, name string, job func(*link) error) (RepoState, error) {
	if err := a.withProject(ctx, name, func(p *project.Project) error { return a.withLink(ctx, p, job) }); err != nil {
		return RepoState{}, err
	}
	return a.RepoState(ctx, name)
}

// branches opens repos for their branches alone. They have no sandbox, so nothing may be run in them.
func (a *App) branches() *project.Set {
	return &project.Set{Config: a.Config, Ledger: a.Ledger, Shared: workspace.NewShared(a.Config.System, nil, nil, nil)}
}

func (a *App) withProject(ctx context.Context, name string, use func(*project.Project) error) error {
	entry, err := a.RepoNamed(name)
	if err != nil {
		return err
	}
	projects := a.branches()
	defer projects.Close()
	p, err := projects.Get(ctx, entry.Name)
	if err != nil {
		return err
	}
	return use(p)
}

func (a *App) linkLock(repo string) string {
	return filepath.Join(a.Config.Home.StateDir(), "remote-"+digest(repo)+".lock")
}

// withLink does a job on a repo and its remote, one process at a time, and records what came of it.
func (a *App) withLink(ctx context.Context, p *project.Project, job func(*link) error) error {
	name := p.Config.Name
	release, err := awaitLock(ctx, a.linkLock(name))
	if err != nil {
		return err
	}
	defer release()
	stored, err := a.Ledger.Remote(ctx, name)
	if err != nil {
		return err
	}
	l := &link{Project: p, ledger: a.Ledger, record: stored, stored: stored}
	if l.up, err = p.Repo.Upstream(p.Branch); err != nil {
		err = &obstacle{reason: task.Environment, problem: "there is no remote to push to", detail: fmt.Sprintf(
			"Make one with `pawl publish %s`, add your own with `git remote add origin URL`, or set `push: false` in repos.yaml.", name)}
	} else {
		l.up.Login = forge.Login(a.Config.System.GitHub)
		err = job(l)
	}
	if found, ok := errors.AsType[*obstacle](err); ok && ctx.Err() == nil {
		found.detail = a.Redact(found.detail)
		l.record = ledger.Remote{Seen: l.record.Seen, Reason: found.reason, Problem: found.problem, Detail: found.detail}
	}
	if err = errors.Join(err, l.save(ctx)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

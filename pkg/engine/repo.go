package engine

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"pawl/pkg/config"
	"pawl/pkg/gate"
	"pawl/pkg/git"
	"pawl/pkg/land"
	"pawl/pkg/project"
	"pawl/pkg/secret"
	"pawl/pkg/task"
)

// repo is one repo's part in a run.
type repo struct {
	config.Repo
	run *run

	// The loop's own: whether a check of the base is under way, and the tasks whose refs can go.
	examining bool
	finished  []string

	// examine is held while the base is checked, so that it is checked once per tip.
	examine sync.Mutex
	open    atomic.Pointer[openRepo]
	health  atomic.Pointer[health]
	reviews batcher
	// flaky waits for the next commit, whose evidence takes it to the report.
	flaky atomic.Pointer[string]
}

// openRepo is what the steps work with.
type openRepo struct {
	*project.Project
	gate  *gate.Gate
	queue *land.Queue
	// proposer takes the place of the queue with `land: pr`.
	proposer *land.Proposer
}

func (p *repo) opened(ctx context.Context) (*openRepo, error) {
	if open := p.open.Load(); open != nil {
		return open, nil
	}
	project, err := p.run.Projects.Get(ctx, p.Name)
	if err != nil {
		return nil, err
	}
	g := &gate.Gate{Repo: project.Repo, Lab: project.Lab, Rules: p.run.Config.System.Gate, EnvValues: secret.ReadEnvValues(p.Path, p.Copy...)}
	verify := func(ctx context.Context, commit git.Hash) (bool, string, error) {
		verdict, err := g.Verify(ctx, commit)
		if verdict.Flaky {
			p.noteFlaky(commit)
		}
		return verdict.Passed, verdict.Output, err
	}
	proposer, err := p.run.proposer(project, verify)
	if err != nil {
		return nil, err
	}
	p.open.CompareAndSwap(nil, &openRepo{Project: project, gate: g, proposer: proposer, queue: &land.Queue{Repo: project.Repo, Branch: project.Branch, Verify: verify}})
	return p.open.Load(), nil
}

func (p *repo) noteFlaky(commit git.Hash) {
	note := "The tests are flaky: they failed on " + commit.Short() + ", then passed."
	p.flaky.Store(&note)
	p.run.Log.Warn().Str("repo", p.Name).Msg(p.Name + ": " + note)
}

// examined reports whether the base has been checked in this run, and starts the check if not.
func (p *repo) examined(ctx context.Context) bool {
	if p.health.Load() == nil {
		p.startExamining(ctx)
	}
	return !p.examining
}

// keepWatch checks an unfit base again once the branch has moved.
func (p *repo) keepWatch(ctx context.Context) {
	h, open := p.health.Load(), p.open.Load()
	if h == nil {
		return
	}
	if !h.explained {
		h.explained = true
		p.run.check(p.run.Ledger.Explain(ctx, p.Name, h.reason, h.detail, task.BaseRed, task.Environment))
	}
	if h.reason != "" {
		p.run.obstacle = fmt.Sprintf("%s waits as %s; `pawl status` says why", p.Name, h.reason)
	}
	if h.reason != "" && h.tip != "" && open != nil {
		if tip, err := open.Tip(ctx); err == nil && tip != h.tip {
			p.startExamining(ctx)
		}
	}
}

func (p *repo) startExamining(ctx context.Context) {
	if p.examining {
		return
	}
	p.examining = true
	p.run.errand(func() func() {
		p.checkBase(ctx)
		return func() { p.examining = false }
	})
}

// admits reports whether the base, as last seen, lets a task start.
func (p *repo) admits(t task.Task) bool {
	h := p.health.Load()
	return h == nil || h.admits(t)
}

// onlyKind spares a search through every ready task for the few that may start on a red base.
func (p *repo) onlyKind() task.Kind {
	if h := p.health.Load(); h != nil && h.reason == task.BaseRed {
		return task.Bugfix
	}
	return ""
}

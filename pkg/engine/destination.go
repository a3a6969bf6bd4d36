package engine

import (
	"context"
	"errors"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/land"
	"pawl/pkg/project"
	"pawl/pkg/task"
)

// lookPatience bounds a look at GitHub that a stop, or a plan, can do without.
const lookPatience = 20 * time.Second

// destination is where a task's commit goes: the repo's branch, or with `land: pr` a *land.Stack.
type destination interface {
	// Start returns the commit that an attempt starts from.
	Start(ctx context.Context) (git.Hash, error)
	Land(ctx context.Context, t task.Task, change land.Change) (git.Hash, error)
	// Landed returns the commit by which the task is there already, or "".
	Landed(ctx context.Context, t task.Task) (git.Hash, error)
	String() string
}

type ownBranch struct{ *openRepo }

func (b ownBranch) Start(ctx context.Context) (git.Hash, error) { return b.Tip(ctx) }
func (b ownBranch) String() string                              { return b.Branch }

func (b ownBranch) Land(ctx context.Context, _ task.Task, change land.Change) (git.Hash, error) {
	return b.queue.Land(ctx, change)
}

func (b ownBranch) Landed(ctx context.Context, t task.Task) (git.Hash, error) {
	return findLanded(ctx, b.Project, t)
}

func (o *openRepo) destination(ctx context.Context, t task.Task) (destination, error) {
	if o.proposer == nil {
		return ownBranch{o}, nil
	}
	return o.proposer.Stack(ctx, t)
}

// start returns the commit that a task's next attempt would start from.
func (o *openRepo) start(ctx context.Context, t task.Task) (git.Hash, error) {
	to, err := o.destination(ctx, t)
	if err != nil {
		return "", err
	}
	return to.Start(ctx)
}

// Tip is the repo's base. With `land: pr` that is the branch as GitHub has it, and never the user's own.
func (o *openRepo) Tip(ctx context.Context) (git.Hash, error) {
	if o.proposer != nil {
		return o.proposer.Tip(ctx)
	}
	return o.Project.Tip(ctx)
}

// GitHub returns the one client that the engine's requests share, so that they keep to the limits together.
func (e *Engine) GitHub() (*forge.Paced, error) {
	e.connect.Do(func() { e.github, e.githubErr = forge.NewPaced(e.Config.System.GitHub, e.Ledger) })
	return e.github, e.githubErr
}

// proposer returns nil for a repo that commits to its own branch.
func (e *Engine) proposer(p *project.Project, verify land.Verify) (*land.Proposer, error) {
	if p.Config.Land != config.LandPR {
		return nil, nil
	}
	api, err := e.GitHub()
	if err != nil {
		return nil, err
	}
	proposer := &land.Proposer{Repo: p.Repo, Ledger: e.Ledger, Verify: verify, Redact: e.Redactor.String}
	return proposer, proposer.Connect(api, e.Config.System.GitHub, p.Config, p.Branch)
}

// PlanFrom returns the commit that a milestone's tasks, or with none a new idea's, would start from.
// When GitHub cannot say, the user's own branch will do for a plan.
func (e *Engine) PlanFrom(ctx context.Context, p *project.Project, milestone task.MilestoneID) (git.Hash, error) {
	if proposer, err := e.proposer(p, nil); err == nil && proposer != nil {
		ctx, cancel := context.WithTimeout(ctx, lookPatience)
		defer cancel()
		open := &openRepo{Project: p, proposer: proposer}
		if tip, err := open.start(ctx, task.Task{Milestone: milestone}); err == nil {
			return tip, nil
		}
	}
	return p.Tip(ctx)
}

// checkStart returns the health of the commit that the task starts from now.
func (f *flight) checkStart(ctx context.Context) (*health, error) {
	if f.open.proposer == nil {
		return f.repo.checkBase(ctx), nil
	}
	tip, err := f.open.start(ctx, f.task)
	if err == nil {
		err = f.open.proposer.CheckNeeds(ctx, f.task, tip)
	}
	if err != nil {
		return nil, err
	}
	base := f.repo.checkBase(ctx)
	if base.tip == tip {
		return base, nil
	}
	// One pull request's trouble is not the whole repo's, so it rests its own tasks and no others.
	h := &health{tip: tip}
	switch err := f.repo.judgeTip(ctx, f.open, h); {
	case err != nil || h.admits(f.task):
		return h, err
	case h.reason == task.BaseRed:
		return nil, redBaseError("The fault is on the branch of the pull request, or comes of merging its base into it. " + h.detail)
	}
	return nil, errors.New(h.detail)
}

// landedAfterAll looks for a commit that got there although its landing failed, as when a killed run's git finished only now.
func (f *flight) landedAfterAll(ctx context.Context, to destination, cause error) git.Hash {
	switch {
	case f.open.proposer == nil || f.cancelledInPull(ctx):
		ctx = context.WithoutCancel(ctx)
	case ctx.Err() != nil || is[*land.UnpublishedError](cause):
		// The look may write to GitHub, so after a stop it is left to the next run.
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, lookPatience)
	defer cancel()
	landed, _ := to.Landed(ctx, f.task)
	return landed
}

// cancelledInPull reports whether a person cancelled the task during a push to an open pull request, which may have been too late.
func (f *flight) cancelledInPull(ctx context.Context) bool {
	if !errors.Is(context.Cause(ctx), errCancelled) || f.Config.Home.Stopped() {
		return false
	}
	receipt, _ := f.Ledger.Receipt(context.WithoutCancel(ctx), f.task.ID)
	return receipt != nil && receipt.Number != 0
}

package land

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// baseLife is how long Tip goes on with the base that it last fetched.
const baseLife = time.Minute

// Proposer lands one repo's work in pull requests, and never moves a branch of the user's. It is safe for concurrent use.
type Proposer struct {
	Repo   *git.Repo
	Ledger *ledger.Ledger
	Verify Verify
	Redact func(string) string

	github *forge.Repository
	// base is the branch that the pull requests are against.
	base git.Upstream

	mu     sync.Mutex
	stacks map[string]*Stack

	// transfer keeps two gits from writing one tracking ref at once.
	transfer sync.Mutex
	fetched  struct {
		tip git.Hash
		err error
		at  time.Time
	}
}

// Connect finds the repo on GitHub, and must be called first. It makes no request.
func (p *Proposer) Connect(api *forge.Paced, settings config.GitHub, entry config.Repo, branch string) error {
	places := forge.Places(settings, entry, p.Repo)
	switch {
	case len(p.Repo.Addresses()) == 0:
		return fmt.Errorf("%s has `land: pr` and no remote; add one with `git remote add origin ADDRESS`", entry.Name)
	case len(places) == 0:
		return fmt.Errorf("%s has `land: pr`, and no remote of it is on the host of github.api_url; add `github: OWNER/NAME` to its entry in repos.yaml", entry.Name)
	}
	p.github, p.stacks = api.Repository(places[0].Slug), map[string]*Stack{}
	p.base = git.Upstream{Remote: places[0].Remote, Branch: branch, Login: forge.Login(settings)}
	if up, err := p.Repo.Upstream(branch); err == nil && up.Remote == p.base.Remote {
		p.base.Branch = up.Branch
	}
	return nil
}

// Tip returns the commit that the base is at on GitHub.
func (p *Proposer) Tip(ctx context.Context) (git.Hash, error) { return p.baseWithin(ctx, baseLife) }

func (p *Proposer) fetchBase(ctx context.Context) (git.Hash, error) { return p.baseWithin(ctx, 0) }

func (p *Proposer) baseWithin(ctx context.Context, age time.Duration) (git.Hash, error) {
	p.transfer.Lock()
	defer p.transfer.Unlock()
	if time.Since(p.fetched.at) < age {
		return p.fetched.tip, p.fetched.err
	}
	tip, err := p.Repo.Fetch(ctx, p.base)
	if err == nil && tip == "" {
		err = errors.New("there is no such branch; push it, or set `branch` in repos.yaml")
	} else if err == nil && tip != p.fetched.tip {
		err = p.Repo.FetchLarge(ctx, p.base, tip)
	}
	if err != nil {
		tip, err = "", fmt.Errorf("cannot fetch %s, which pull requests start from: %w", p.base, err)
	}
	if ctx.Err() == nil {
		p.fetched.tip, p.fetched.err, p.fetched.at = tip, err, time.Now()
	}
	return tip, err
}

func (p *Proposer) beside(branch string) git.Upstream {
	up := p.base
	up.Branch = branch
	return up
}

// fetch returns a branch's head on GitHub, or "" if there is no such branch.
func (p *Proposer) fetch(ctx context.Context, branch string) (git.Hash, error) {
	p.transfer.Lock()
	defer p.transfer.Unlock()
	return p.Repo.Fetch(ctx, p.beside(branch))
}

func (p *Proposer) push(ctx context.Context, commit git.Hash, branch string) error {
	p.transfer.Lock()
	defer p.transfer.Unlock()
	if err := p.Repo.Push(ctx, p.beside(branch), commit); err != nil {
		return fmt.Errorf("cannot push to %s, which the next run tries again: %w", p.beside(branch), err)
	}
	return nil
}

// Stack returns the stack that a task belongs to.
func (p *Proposer) Stack(ctx context.Context, t task.Task) (*Stack, error) {
	t, err := p.root(ctx, t)
	if err != nil {
		return nil, err
	}
	s := &Stack{Proposer: p, name: t.ID.String()}
	if t.Milestone != 0 {
		if err := s.takeMilestone(ctx, t.Milestone); err != nil {
			return nil, err
		}
	}
	s.queue = Queue{Repo: p.Repo, Branch: p.base.String(), Verify: p.Verify, Remote: pushed{s}}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stacks[s.name] == nil {
		p.stacks[s.name] = s
	}
	return p.stacks[s.name], nil
}

// root follows an undo or a follow-up back to the earliest task that was pushed.
func (p *Proposer) root(ctx context.Context, t task.Task) (task.Task, error) {
	root := t
	for {
		id := max(t.Work.Request.Undoes, t.Work.Request.Follows)
		if id == 0 {
			return root, nil
		}
		receipt, err := p.Ledger.Receipt(ctx, id)
		if err == nil {
			t, err = p.Ledger.Task(ctx, id)
		}
		if err != nil {
			return root, err
		}
		if receipt != nil && receipt.Pushed {
			root = t
		}
	}
}

func (s *Stack) takeMilestone(ctx context.Context, id task.MilestoneID) error {
	own, err := s.Ledger.Milestone(ctx, id)
	if err != nil {
		return err
	}
	epic, err := s.Ledger.Epic(ctx, own.Epic)
	s.name, s.milestone = id.String(), own.Title
	for _, other := range slices.Backward(epic) {
		if other.ID < id {
			s.earlier = append(s.earlier, other.ID.String())
		}
	}
	return err
}

// absorbed reports whether the base has all of a commit's work, as when a person merged it by hand.
func (p *Proposer) absorbed(ctx context.Context, head git.Hash) bool {
	base, err := p.fetchBase(ctx)
	if err != nil || head == "" {
		return false
	}
	merged, err := p.Repo.Merge(ctx, base, head, "Trial")
	if err != nil {
		return false
	}
	changes, err := p.Repo.Changes(ctx, base, merged)
	return err == nil && len(changes) == 0
}

// Package land puts candidates on a branch through a speculative merge queue.
//
// Each candidate is made into its final commit on top of those ahead of it, and verified as exactly that tree while
// they still are. When one drops out, those behind it are stacked again. History stays linear.
package land

import (
	"context"
	"errors"
	"slices"
	"sync"

	"pawl/pkg/git"
)

// ErrNothingLeft means that the branch already has the whole change.
var ErrNothingLeft = errors.New("the branch already has this change")

// RedError means that a change fails the tests on top of the branch's real tip.
type RedError struct {
	Tip    git.Hash
	Output string
}

func (e *RedError) Error() string {
	return "the tests fail on top of " + e.Tip.Short() + ":\n" + e.Output
}

// errRestack means that what a change was stacked on is not going to be the tip.
var errRestack = errors.New("restack")

// mostMoves bounds how often a change is verified again because someone else keeps moving the branch.
const mostMoves = 10

// Verify runs the tests on a commit. An error is not a verdict.
type Verify func(ctx context.Context, commit git.Hash) (passed bool, output string, err error)

// Queue is the line for one branch. It is safe for concurrent use.
type Queue struct {
	Repo   *git.Repo
	Branch string
	Verify Verify
	// Remote, if set, is where the branch is. It is otherwise the repo's own.
	Remote Remote

	mu   sync.Mutex
	line []*place
}

// Remote keeps branches, as a *git.Repo does.
type Remote interface {
	Tip(ctx context.Context, branch string) (git.Hash, error)
	Advance(ctx context.Context, move git.Move) error
}

func (q *Queue) keeper() Remote {
	if q.Remote != nil {
		return q.Remote
	}
	return q.Repo
}

// Change is a candidate that may land.
type Change struct {
	// Commit holds the change against its parent.
	Commit  git.Hash
	Message string
	// Intend is called just before the branch moves to the commit, to write that down. Its error stops the landing.
	Intend func(commit git.Hash) error
	// Adopt lets the change land over uncommitted files that are the same as its own.
	Adopt bool
}

// place is one turn in the line.
type place struct {
	ahead          *place
	parent, commit git.Hash
	// restack ends the turn.
	restack context.CancelCauseFunc
	// landed is valid once done is closed.
	done   chan struct{}
	landed bool
}

// Land returns the commit once it is on the branch. Otherwise nothing has changed, and the error may be a
// *git.ConflictError or *RedError against the real tip, a *git.BusyError, or ErrNothingLeft.
func (q *Queue) Land(ctx context.Context, change Change) (git.Hash, error) {
	for moves := 0; moves < mostMoves; {
		commit, err := q.turn(ctx, change)
		switch {
		case errors.Is(err, git.ErrMoved):
			moves++
		case !errors.Is(err, errRestack):
			return commit, err
		}
	}
	return "", &git.BusyError{Dir: q.Repo.Dir, Cause: q.Branch + " moves faster than its tests run"}
}

func (q *Queue) turn(ctx context.Context, change Change) (git.Hash, error) {
	turn, restack := context.WithCancelCause(ctx)
	defer restack(nil)
	p := &place{restack: restack, done: make(chan struct{})}
	err := q.join(ctx, p, change)
	if err == nil {
		err = q.verify(turn, p)
	}
	if err != nil {
		// Those behind need not wait to learn whose fault it was.
		q.leave(p)
		return "", q.confirm(ctx, p, err)
	}
	defer q.leave(p)
	if err := p.awaitAhead(ctx); err != nil {
		return "", err
	}
	if err := change.Intend(p.commit); err != nil {
		return "", err
	}
	if err := q.keeper().Advance(ctx, git.Move{Branch: q.Branch, From: p.parent, To: p.commit, Adopt: change.Adopt}); err != nil {
		return "", err
	}
	p.landed = true
	return p.commit, nil
}

// join makes the change's commit on top of the last in line, or else of the tip, and takes the next place.
func (q *Queue) join(ctx context.Context, p *place, change Change) (err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if n := len(q.line); n > 0 {
		p.ahead, p.parent = q.line[n-1], q.line[n-1].commit
	} else if p.parent, err = q.keeper().Tip(ctx, q.Branch); err != nil {
		return err
	}
	tree, err := q.Repo.Replay(ctx, change.Commit, p.parent)
	if err != nil {
		return err
	}
	if before, err := q.Repo.TreeOf(ctx, p.parent); err != nil {
		return err
	} else if tree == before {
		return ErrNothingLeft
	}
	if p.commit, err = q.Repo.UserCommit(ctx, tree, p.parent, change.Message); err == nil {
		q.line = append(q.line, p)
	}
	return err
}

func (q *Queue) verify(ctx context.Context, p *place) error {
	passed, output, err := q.Verify(ctx, p.commit)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err == nil && !passed:
		return &RedError{Tip: p.parent, Output: output}
	}
	return err
}

// confirm lets a failure stand only if what the change was stacked on turns out to be the tip.
func (q *Queue) confirm(ctx context.Context, p *place, failure error) error {
	if errors.Is(failure, errRestack) || p.parent == "" {
		return failure
	}
	speculative := p.ahead != nil
	if err := p.awaitAhead(ctx); err != nil {
		return err
	}
	if tip, err := q.keeper().Tip(ctx, q.Branch); err == nil && tip != p.parent && !speculative {
		return git.ErrMoved
	}
	return failure
}

func (p *place) awaitAhead(ctx context.Context) error {
	if ahead := p.ahead; ahead != nil {
		select {
		case <-ahead.done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if p.ahead = nil; !ahead.landed {
			return errRestack
		}
	}
	return context.Cause(ctx)
}

// leave ends a turn. Unless it landed, everyone behind it starts again.
func (q *Queue) leave(p *place) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := slices.Index(q.line, p); i >= 0 {
		end := i + 1
		if !p.landed {
			end = len(q.line)
		}
		for _, behind := range q.line[i+1 : end] {
			behind.restack(errRestack)
		}
		q.line = slices.Delete(q.line, i, end)
	}
	close(p.done)
}

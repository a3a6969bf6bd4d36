package land

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// Stack is the work that shares a pull request: a milestone, or a direct task with its follow-ups and its undo.
//
// Its branch exists only on GitHub, and grows only from what was fetched from there, so none of the user's own
// commits can travel with it. It is safe for concurrent use.
type Stack struct {
	*Proposer
	name string
	// milestone is the title of the milestone, if it is one.
	milestone string
	// earlier names the stacks of the epic's earlier milestones, the nearest first.
	earlier []string
	queue   Queue

	mu sync.Mutex
	// pull has no ID while the next push would start a new one.
	pull ledger.Pull
	// tip is what the next commit goes on. It joins the two commits of joined.
	tip    git.Hash
	joined [2]git.Hash
}

func (s *Stack) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.pull.URL, s.pull.Branch, "its pull request")
}

// ClosedError means that a person closed the pull request that the work would build on.
type ClosedError struct{ Pull ledger.Pull }

func (e *ClosedError) Error() string {
	return fmt.Sprintf("%s was closed without being merged; reopen it to carry on, or `pawl cancel` the work that builds on it", e.Pull.URL)
}

// Start asks GitHub how things stand, and returns the commit that the next change goes on.
func (s *Stack) Start(ctx context.Context) (git.Hash, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.refresh(ctx)
	return s.tip, err
}

func (s *Stack) refresh(ctx context.Context) error {
	pull, head, err := s.inspect(ctx, s.name)
	if err != nil {
		return err
	}
	source := pull
	if pull.State == ledger.PullMerged {
		pull = ledger.Pull{}
	} else if head == "" {
		if source, head, err = s.foundation(ctx); err != nil {
			return err
		}
		pull.BuildsOn = source.Number
	}
	// Fetched last, so that it has whatever was seen to be merged.
	base, err := s.fetchBase(ctx)
	if err != nil {
		return err
	}
	if joined := [2]git.Hash{head, base}; joined != s.joined {
		tip, err := s.join(ctx, source, head, base)
		if err != nil {
			return err
		}
		s.tip, s.joined = tip, joined
	}
	s.pull = pull
	return nil
}

// foundation returns the nearest earlier milestone's pull request and its head, unless that has been merged.
func (s *Stack) foundation(ctx context.Context) (ledger.Pull, git.Hash, error) {
	for _, name := range s.earlier {
		pull, head, err := s.inspect(ctx, name)
		if err != nil || head != "" {
			return pull, head, err
		} else if pull.State == ledger.PullMerged {
			break
		}
	}
	return ledger.Pull{}, "", nil
}

// inspect returns a stack's newest pull request, and the head of its branch if more can go on that.
func (s *Stack) inspect(ctx context.Context, name string) (ledger.Pull, git.Hash, error) {
	pull, err := s.Ledger.LastPull(ctx, name)
	if err != nil || pull.ID == 0 || pull.State == ledger.PullMerged {
		return pull, "", err
	}
	seen, err := Look(ctx, s.github, s.Ledger, &pull)
	switch {
	case err != nil || pull.State == ledger.PullMerged:
		return pull, "", err
	case pull.State == ledger.PullClosed && s.absorbed(ctx, git.Hash(seen.Head)):
		pull.State = ledger.PullMerged
		return pull, "", nil
	case pull.State == ledger.PullClosed:
		return pull, "", &ClosedError{pull}
	}
	head, err := s.fetch(ctx, pull.Branch)
	if err == nil && head == "" && pull.State == ledger.PullOpen {
		err = fmt.Errorf("%s is open, and its branch %s is gone; restore the branch", pull.URL, pull.Branch)
	}
	if err == nil {
		err = s.screen(ctx, &pull, head)
	}
	if err == nil && pull.State == ledger.PullAbandoned {
		return s.inspect(ctx, name)
	}
	return pull, head, err
}

// join brings a branch up to its base. A push is never forced, so that takes a merge commit.
func (s *Stack) join(ctx context.Context, pull ledger.Pull, head, base git.Hash) (git.Hash, error) {
	if head == "" {
		return base, nil
	}
	if current, err := s.Repo.IsAncestor(ctx, base, head); err != nil || current {
		return head, err
	}
	if behind, err := s.Repo.IsAncestor(ctx, head, base); err != nil || behind {
		return base, err
	}
	merged, err := s.Repo.Merge(ctx, head, base, fmt.Sprintf("Merge branch '%s' into %s\n", s.base.Branch, pull.Branch))
	// This is no conflict of the candidate's, and doing the task again would not mend it.
	if conflict, ok := errors.AsType[*git.ConflictError](err); ok {
		return "", fmt.Errorf("%s conflicts with %s in %s; merge %[2]s into that branch on GitHub, and the next run carries on",
			pull.Branch, s.base.Branch, plain.Clip(strings.Join(conflict.Files, ", "), 500))
	}
	return merged, err
}

// Land is Queue.Land for the stack's branch. The commit that it returns is in a pull request.
func (s *Stack) Land(ctx context.Context, t task.Task, change Change) (git.Hash, error) {
	intend := change.Intend
	change.Message = forge.Inert(change.Message)
	change.Intend = func(commit git.Hash) error {
		// ledger.OwnsReceipt relies on this order.
		if err := s.intend(ctx, t, commit); err != nil {
			return err
		}
		return intend(commit)
	}
	// A pull request that is merged in the instant before the push goes without the commit.
	for range 2 {
		if _, err := s.Start(ctx); err != nil {
			return "", err
		}
		if _, err := s.queue.Land(ctx, change); err != nil {
			return "", err
		}
		if commit, err := s.Landed(ctx, t); err != nil {
			return "", &UnpublishedError{err}
		} else if commit != "" {
			return commit, nil
		}
	}
	return "", errors.New("the commit was pushed, and the pull request does not have it")
}

// UnpublishedError means that a commit was pushed, and that its pull request has yet to be opened or to tell of it.
type UnpublishedError struct{ Cause error }

func (e *UnpublishedError) Error() string { return e.Cause.Error() }

// intend records the pull request and the commit before anything is pushed.
func (s *Stack) intend(ctx context.Context, t task.Task, commit git.Hash) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pull.ID == 0 {
		pull := ledger.Pull{Stack: s.name, GitHub: s.github.Slug.String(), Branch: branchName(s.name, s.title(t)), Base: s.base.Branch, BuildsOn: s.pull.BuildsOn}
		if pull, err = s.Ledger.AddPull(ctx, pull); err != nil {
			return err
		}
		s.pull = pull
	} else if s.pull.State == ledger.PullIntended {
		err = s.Ledger.SetPull(ctx, s.pull)
	}
	return errors.Join(err, s.Ledger.SetReceipt(ctx, t.ID, ledger.Receipt{Pull: s.pull, Commit: string(commit)}))
}

// title is what a pull request is called when this task is its first.
func (s *Stack) title(t task.Task) string {
	if t.Direct {
		return s.Redact(t.Title)
	}
	return s.Redact(s.milestone)
}

// branchName ends in random letters, since other homes number their tasks alike.
func branchName(stack, title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	about := strings.Join(slices.Insert(words, 0, stack), "-")
	return "pawl/" + strings.TrimRight(about[:min(len(about), 40)], "-") + "-" + strings.ToLower(rand.Text()[:6])
}

// pushed is the stack as its queue's Remote.
type pushed struct{ *Stack }

func (p pushed) Tip(context.Context, string) (git.Hash, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tip, nil
}

// Advance pushes, unless the base, the branch or the pull request has changed while the commit was verified.
func (p pushed) Advance(ctx context.Context, move git.Move) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	unmoved := func() error {
		if err := p.refresh(ctx); err != nil || p.tip == move.From && p.pull.ID != 0 {
			return err
		}
		return git.ErrMoved
	}
	if err := unmoved(); err != nil {
		return err
	}
	err := p.push(ctx, move.To, p.pull.Branch)
	switch {
	case err == nil:
		p.tip, p.joined[0] = move.To, move.To
	case !errors.Is(unmoved(), git.ErrMoved):
	case p.joined[0] == move.To:
		// Only the reply was lost.
		return nil
	default:
		return git.ErrMoved
	}
	return err
}

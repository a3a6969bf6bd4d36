package land

import (
	"context"
	"errors"
	"fmt"

	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// Landed reconciles a task's receipt with GitHub. If the commit was pushed, it sees to it that
// the one pull request exists and tells of the task, and returns the commit. It can be repeated.
// A receipt counts only for the candidate that it was made for.
func (s *Stack) Landed(ctx context.Context, t task.Task) (git.Hash, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// The ledger has the candidate's Landing, which the caller's copy may be too old for.
	t, err := s.Ledger.Task(ctx, t.ID)
	if err != nil || !ledger.OwnsReceipt(t) {
		return "", err
	}
	receipt, err := s.Ledger.Receipt(ctx, t.ID)
	if err != nil || receipt == nil || receipt.State == ledger.PullAbandoned {
		return "", err
	}
	seen, err := Look(ctx, s.github, s.Ledger, &receipt.Pull)
	if err != nil {
		return "", err
	}
	head, err := s.head(ctx, receipt.Branch, seen)
	if err == nil && receipt.State == ledger.PullIntended {
		err = s.screen(ctx, &receipt.Pull, head)
	}
	if err != nil || receipt.State == ledger.PullAbandoned {
		return "", err
	}
	commit, err := s.find(ctx, t, *receipt, head)
	if err == nil && receipt.Pushed != (commit != "") {
		if receipt.Pushed = commit != ""; receipt.Pushed {
			receipt.Commit = string(commit)
		}
		err = s.Ledger.SetReceipt(ctx, t.ID, *receipt)
	}
	if err != nil || commit == "" {
		return "", err
	}
	if receipt.State == ledger.PullIntended {
		seen, err = s.create(ctx, &receipt.Pull, s.title(t), commit)
	}
	if s.pull.ID == receipt.ID {
		s.pull = receipt.Pull
	}
	if err == nil && receipt.State == ledger.PullOpen {
		err = s.describe(ctx, receipt.Pull, seen)
	}
	if err != nil {
		return "", fmt.Errorf("the commit is pushed to %s, and the next run sees to its pull request: %w", receipt.Branch, err)
	}
	return commit, nil
}

// head returns the last commit of a pull request, or "".
func (s *Stack) head(ctx context.Context, branch string, seen forge.Pull) (git.Hash, error) {
	head, err := s.fetch(ctx, branch)
	if err != nil {
		return "", err
	}
	// What is pushed after a pull request has ended is not part of it.
	if seen.Closed && seen.Head != "" {
		head, _ = s.Repo.Resolve(ctx, seen.Head)
	}
	return head, nil
}

// find returns the task's commit in a branch, or "".
func (s *Stack) find(ctx context.Context, t task.Task, receipt ledger.Receipt, head git.Hash) (git.Hash, error) {
	if head == "" {
		return "", nil
	}
	if commit, _ := s.Repo.Resolve(ctx, receipt.Commit); commit != "" {
		if found, err := s.Repo.IsAncestor(ctx, commit, head); err != nil || found {
			return commit, err
		}
	}
	// A person may have rebased the branch, or the push of a killed run may have beaten this one's.
	base, err := s.fetchBase(ctx)
	if err != nil {
		return "", err
	}
	return Find(ctx, s.Repo, base, head, t)
}

// create opens the pull request. The caller has just seen that there is none.
func (s *Stack) create(ctx context.Context, pull *ledger.Pull, title string, commit git.Hash) (forge.Pull, error) {
	draft := forge.Draft{Branch: pull.Branch, Base: pull.Base, Title: pullTitle(title)}
	err := s.fitted(ctx, *pull, "", func(body string) error {
		draft.Body = body
		created, err := s.github.OpenDraft(ctx, draft)
		if err == nil {
			err = record(ctx, s.Ledger, pull, created)
		}
		return err
	})
	if err == nil {
		return forge.Pull{Body: draft.Body}, nil
	}
	if errors.Is(err, forge.ErrNoCommits) && s.absorbed(ctx, commit) {
		pull.State = ledger.PullMerged
		return forge.Pull{}, s.Ledger.SetPull(ctx, *pull)
	}
	// Whatever the reply, or the lack of one, it may exist now.
	if seen, lookErr := Look(ctx, s.github, s.Ledger, pull); lookErr == nil && seen.Number != 0 {
		return seen, nil
	}
	return forge.Pull{}, err
}

// describe brings the body up to date.
func (s *Stack) describe(ctx context.Context, pull ledger.Pull, seen forge.Pull) error {
	return s.fitted(ctx, pull, seen.Body, func(body string) error {
		if body == seen.Body {
			return nil
		}
		return s.github.SetBody(ctx, pull.Number, body)
	})
}

// fitted sends the body, and a short one if GitHub finds that too long.
func (s *Stack) fitted(ctx context.Context, pull ledger.Pull, old string, send func(body string) error) error {
	d := description{BuildsOn: pull.BuildsOn, Redact: s.Redact}
	var err error
	if d.Tasks, err = s.Ledger.Pushed(ctx, pull.ID); err != nil {
		return err
	}
	if d.Issue, err = s.Ledger.IssueOf(ctx, d.Tasks[0]); err != nil {
		return err
	}
	if err = send(d.body(old, bodyLimit)); errors.Is(err, forge.ErrTooLong) {
		return send(d.body(old, shortBodyLimit))
	}
	return err
}

// Look asks GitHub about a pull request, by its branch while its number is not known, and records the answer.
// It returns the zero forge.Pull if there is none.
func Look(ctx context.Context, github *forge.Repository, l *ledger.Ledger, pull *ledger.Pull) (seen forge.Pull, err error) {
	if pull.Number != 0 {
		seen, err = github.Pull(ctx, pull.Number)
	} else {
		seen, err = github.PullFrom(ctx, pull.Branch)
	}
	if err != nil || seen.Number == 0 {
		return seen, err
	}
	return seen, record(ctx, l, pull, seen)
}

func record(ctx context.Context, l *ledger.Ledger, pull *ledger.Pull, seen forge.Pull) error {
	before := *pull
	pull.Number, pull.URL, pull.State = seen.Number, seen.URL, ledger.PullOpen
	if seen.Merged {
		pull.State = ledger.PullMerged
	} else if seen.Closed {
		pull.State = ledger.PullClosed
	}
	if *pull == before {
		return nil
	}
	return l.SetPull(ctx, *pull)
}

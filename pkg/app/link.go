package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/project"
	"pawl/pkg/task"
)

// link is a repo's branch together with its upstream.
type link struct {
	*project.Project
	up     git.Upstream
	ledger *ledger.Ledger
	// record is what the ledger is to hold, and stored what it does.
	record, stored ledger.Remote
	// ours and theirs are the two tips as of fetch. Theirs is empty when the remote has no such branch.
	ours, theirs  git.Hash
	ahead, behind int
}

// obstacle is something that the user must see to before a repo is level with its remote.
type obstacle struct {
	reason          task.Reason
	problem, detail string
}

func (o *obstacle) Error() string { return o.problem + ". " + o.detail }

func (l *link) failed(action string, cause error) error {
	if _, ok := errors.AsType[*git.BusyError](cause); ok {
		return &obstacle{task.UserEdit, fmt.Sprintf("cannot %s %s", action, l.up), cause.Error() + ". Commit or stash it; the next run tries again."}
	}
	return &obstacle{task.Environment, fmt.Sprintf("cannot %s %s", action, l.up), plain.Clip(plain.Line(cause.Error()), 600)}
}

func (l *link) save(ctx context.Context) error {
	if l.record == l.stored {
		return nil
	}
	l.stored = l.record
	return l.ledger.SetRemote(ctx, l.Config.Name, l.record)
}

// level notes that the remote has all that it should.
func (l *link) level() { l.record = ledger.Remote{Seen: string(l.theirs)} }

func (l *link) fetch(ctx context.Context) (err error) {
	// The user's own git may have pushed or fetched more than Pawl has seen.
	if tracked, missing := l.Repo.Resolve(ctx, l.up.Tracking()); missing == nil && string(tracked) != l.record.Seen {
		if newer, _ := l.Repo.IsAncestor(ctx, git.Hash(l.record.Seen), tracked); newer || l.record.Seen == "" {
			l.record.Seen = string(tracked)
		}
	}
	if l.theirs, err = l.Repo.Fetch(ctx, l.up); err != nil {
		return l.failed("fetch", err)
	}
	if l.ours, err = l.Tip(ctx); err != nil {
		return err
	}
	if l.ahead, l.behind = 0, 0; l.ours == l.theirs {
		l.level()
		return nil
	}
	l.ahead, l.behind, err = distance(ctx, l.Repo, l.ours, l.theirs)
	return err
}

// pull fetches, and fast-forwards if the remote is ahead.
func (l *link) pull(ctx context.Context) error {
	if err := l.fetch(ctx); err != nil || l.behind == 0 {
		return err
	}
	if l.ahead > 0 {
		return &obstacle{task.Conflict, fmt.Sprintf("%s and %s have diverged (%d ahead, %d behind), so nothing is pushed", l.Branch, l.up, l.ahead, l.behind),
			fmt.Sprintf("First run `git pull --rebase %s %s` on %s, in %s.", l.up.Remote, l.up.Branch, l.Branch, l.Repo.Dir)}
	}
	err := l.Repo.FetchLarge(ctx, l.up, l.theirs)
	if err == nil {
		err = l.Repo.Advance(context.WithoutCancel(ctx), git.Move{Branch: l.Branch, From: l.ours, To: l.theirs})
	}
	if err != nil {
		return l.failed("fast-forward to", err)
	}
	l.ours, l.behind = l.theirs, 0
	l.level()
	return nil
}

// outgoing lists what a push of a commit would publish, parents first.
func (l *link) outgoing(ctx context.Context, commit git.Hash) ([]git.Outgoing, error) {
	published := []git.Hash{l.theirs}
	if l.theirs == "" {
		// Asked afresh, because a stale tracking ref would pass the user's commits off as public.
		tips, err := l.Repo.RemoteTips(ctx, l.up)
		if published = tips; err != nil {
			return nil, l.failed("fetch", err)
		}
	}
	return l.Repo.Beyond(ctx, commit, published...)
}

// push leaves no intent behind. A later run sees from the remote whether it happened, and sends again only what needs nobody's leave.
func (l *link) push(ctx context.Context, commit git.Hash) error {
	if err := l.Repo.Push(ctx, l.up, commit); err != nil {
		return l.failed("push to", err)
	}
	l.theirs = commit
	l.level()
	return nil
}

// within returns the set of those commits that lead to another, which may be empty or long gone.
func (l *link) within(ctx context.Context, commits []git.Outgoing, other string) (map[git.Hash]bool, error) {
	set := map[git.Hash]bool{}
	if other == "" {
		return set, nil
	}
	others, err := l.Repo.Beyond(ctx, l.ours, git.Hash(other), l.theirs)
	for _, c := range commits {
		set[c.Commit] = true
	}
	for _, c := range others {
		delete(set, c.Commit)
	}
	return set, err
}

func describe(c git.Outgoing) string {
	return fmt.Sprintf("%s \"%s\"", c.Commit.Short(), strings.TrimSpace(plain.Clip(plain.Line(c.Subject), 60)))
}

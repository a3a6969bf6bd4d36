package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/plain"
	"pawl/pkg/project"
	"pawl/pkg/task"
)

const (
	// quietWait is how long a remote may take before the user is told what the wait is for.
	quietWait = 2 * time.Second
	// directPatience bounds the pull before work that a person is waiting for.
	directPatience = 10 * time.Second
)

// Pushed is what a push sent.
type Pushed struct {
	Repo     string `json:"repo"`
	Upstream string `json:"upstream"`
	Commits  int    `json:"commits"`
	// Others counts those that Pawl did not make.
	Others int `json:"others"`
}

// Push is a person's request to publish a repo's branch, their own commits included. It never forces, and
// if it fails it is not remembered: by a later run the person, or the remote, may have changed.
// Given the Tip of a RepoState, it refuses if the branch has moved since.
func (a *App) Push(ctx context.Context, name string, shown git.Hash) (pushed Pushed, err error) {
	ctx, done := a.Config.Home.UntilStopped(ctx, errStopped)
	defer done()
	if ctx.Err() != nil {
		return pushed, context.Cause(ctx)
	}
	err = a.withProject(ctx, name, func(p *project.Project) error {
		tip, err := p.Tip(ctx)
		if err != nil {
			return err
		}
		if shown != "" && shown != tip {
			return fmt.Errorf("%s has moved since it was shown; look again", p.Branch)
		}
		return a.withLink(ctx, p, func(l *link) (err error) {
			pushed, err = l.pushAsked(ctx, tip)
			return err
		})
	})
	return pushed, err
}

func (l *link) pushAsked(ctx context.Context, tip git.Hash) (Pushed, error) {
	pushed := Pushed{Repo: l.Config.Name, Upstream: l.up.String()}
	if err := l.pull(ctx); err != nil || l.ahead == 0 {
		return pushed, err
	}
	commits, err := l.outgoing(ctx, tip)
	if err != nil {
		return pushed, err
	}
	landed, err := l.landed(ctx, commits)
	if err != nil {
		return pushed, err
	}
	pushed.Commits, pushed.Others = len(commits), len(commits)-len(landed)
	return pushed, l.push(ctx, tip)
}

func (l *link) landed(ctx context.Context, commits []git.Outgoing) (map[string]bool, error) {
	hashes := make([]string, len(commits))
	for i, c := range commits {
		hashes[i] = string(c.Commit)
	}
	return l.ledger.Landed(ctx, l.Config.Name, hashes)
}

// pushUnasked sends the commits that need nobody's leave, as far as the first that does.
func (l *link) pushUnasked(ctx context.Context) error {
	if err := l.pull(ctx); err != nil || l.ahead == 0 {
		return err
	}
	commits, err := l.outgoing(ctx, l.ours)
	if err != nil {
		return err
	}
	landed, landedErr := l.landed(ctx, commits)
	removed, removedErr := l.within(ctx, commits, l.record.Seen)
	if err := errors.Join(landedErr, removedErr); err != nil {
		return err
	}
	free := slices.IndexFunc(commits, func(c git.Outgoing) bool {
		return l.Config.Push != config.PushAlways || !landed[string(c.Commit)] || removed[c.Commit]
	})
	if free < 0 {
		free = len(commits)
	}
	if free, err = l.pushFirst(ctx, commits, free); err != nil {
		return err
	}
	if seen := l.record.Seen; free == 0 {
		if l.level(); len(removed) > 0 {
			l.record.Seen = seen
		}
	}
	return l.whyWaiting(commits[free:], landed, removed)
}

// pushFirst pushes the first n commits and returns n, or 0 if they lie on the far side of a merge and so are no fast-forward.
func (l *link) pushFirst(ctx context.Context, commits []git.Outgoing, n int) (int, error) {
	if n == 0 {
		return 0, nil
	}
	if l.theirs != "" {
		if follows, err := l.Repo.IsAncestor(ctx, l.theirs, commits[n-1].Commit); err != nil || !follows {
			return 0, err
		}
	}
	return n, l.push(ctx, commits[n-1].Commit)
}

// whyWaiting is nil when none of Pawl's work is among the commits: the user's own are their business.
func (l *link) whyWaiting(commits []git.Outgoing, landed map[string]bool, removed map[git.Hash]bool) error {
	var others []git.Outgoing
	waiting := 0
	for _, c := range commits {
		if !landed[string(c.Commit)] {
			others = append(others, c)
		}
		if landed[string(c.Commit)] || c.Claimed {
			waiting++
		}
	}
	problem := fmt.Sprintf("%s of Pawl's not yet pushed to %s", plain.Count(waiting, "commit"), l.up)
	// A phone is sent only the problem and the command, so the problem must say what else that command would do.
	if others != nil {
		problem += "; a push would also publish " + plain.Count(len(others), "commit") + " of yours"
	}
	switch {
	case waiting == 0:
		return nil
	case removed[commits[0].Commit]:
		return &obstacle{task.Conflict, problem + "; a push would restore what was removed there",
			fmt.Sprintf("The remote had %s and no longer does, so someone may have taken it off on purpose.", describe(commits[0]))}
	case others != nil:
		return &obstacle{task.Approval, problem, fmt.Sprintf("The first that you made or rewrote is %s.", describe(others[0]))}
	}
	return &obstacle{task.Approval, problem, "This repo has `push: approve`."}
}

// transfer is one of the two that go with a run.
type transfer struct {
	words string
	level zerolog.Level
	// queues waits for another process that is at the remote. That one pulls too, so a pull need not.
	queues bool
}

var (
	pulling = transfer{words: "pull from", level: zerolog.InfoLevel}
	pushing = transfer{words: "push to", level: zerolog.WarnLevel, queues: true}
)

// pullAll runs before a run's work, so that the work starts from what the remotes have.
// What is in the way is only logged, since pushAll meets it again.
func (a *App) pullAll(ctx context.Context, projects *project.Set, direct bool) {
	if direct {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, directPatience)
		defer cancel()
	}
	a.eachLink(ctx, projects, pulling, (*link).pull)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		a.Log.Log().Msgf("no pull in %s, so work starts from the branch as it is", directPatience)
	}
}

func (a *App) pushAll(ctx context.Context) {
	projects := a.branches()
	defer projects.Close()
	a.eachLink(ctx, projects, pushing, (*link).pushUnasked)
}

// eachLink does a job on every repo that has push on, all at once. A failure fails nothing.
func (a *App) eachLink(ctx context.Context, projects *project.Set, way transfer, job func(*link, context.Context) error) {
	ctx, done := a.Config.Home.UntilStopped(ctx, errStopped)
	defer done()
	var jobs sync.WaitGroup
	defer jobs.Wait()
	for _, repo := range a.Config.Repos {
		// With pull requests, the user's branch is neither moved nor sent.
		if !repo.Push.On() || repo.Land == config.LandPR || ctx.Err() != nil {
			continue
		}
		jobs.Go(func() {
			slow := time.AfterFunc(quietWait, func() { a.Log.Log().Msgf("%s: waiting to %s its remote", repo.Name, way.words) })
			defer slow.Stop()
			p, err := projects.Get(ctx, repo.Name)
			if err == nil && (way.queues || !isLocked(a.linkLock(repo.Name))) {
				err = a.withLink(ctx, p, func(l *link) error { return job(l, ctx) })
			}
			if err != nil && ctx.Err() == nil {
				a.Log.WithLevel(way.level).Str("repo", repo.Name).Msg(err.Error())
			}
		})
	}
}

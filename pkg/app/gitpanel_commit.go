package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/plain"
	"pawl/pkg/project"
	"pawl/pkg/secret"
)

const (
	// A commit that is larger than these is one to look at on the computer.
	mostCommitted = 1000
	largestFile   = 5 << 20
	longestNote   = 10 << 10
)

// commitUncommitted commits the user's own work as it is, with no gate and no hook, but for the files that it is unsafe to.
func (a *App) commitUncommitted(ctx context.Context, repo, message string) (done string, err error) {
	switch message = strings.TrimSpace(plain.Text(message)); {
	case message == "":
		return "", Usagef("a commit needs a message")
	case len(message) > longestNote:
		return "", Usagef("the message is over %d KB", longestNote>>10)
	case a.Redact(message) != message:
		return "", Usagef("the message holds what looks like a secret")
	}
	err = a.withProject(ctx, repo, func(p *project.Project) error {
		if branch, err := p.Repo.CurrentBranch(ctx); err != nil {
			return err
		} else if branch != p.Branch {
			return fmt.Errorf("%s has %s checked out, and this panel is for %s", repo, branch, p.Branch)
		}
		if err := p.Repo.CheckIdentity(ctx); err != nil {
			return err
		}
		tip, err := p.Tip(ctx)
		if err != nil {
			return err
		}
		safe, err := a.safeWork(ctx, p.Repo, tip)
		if err != nil {
			return err
		}
		commit, err := p.Repo.CommitInPlace(ctx, p.Branch, tip, safe.commit+"^{tree}", message+"\n")
		done = fmt.Sprintf("Committed %s as %s.%s", plain.Count(safe.files, "file"), commit.Short(), safe.leftOut)
		return err
	})
	return done, err
}

// selection is a scratch commit of some uncommitted files. leftOut has a line for each of the others.
type selection struct {
	commit  git.Hash
	files   int
	leftOut string
}

func (a *App) safeWork(ctx context.Context, repo *git.Repo, tip git.Hash) (safe selection, err error) {
	paths, err := repo.UncommittedPaths(ctx)
	if err != nil {
		return safe, err
	}
	if len(paths) > mostCommitted {
		return safe, fmt.Errorf("%d files are uncommitted, and the limit here is %d; .gitignore may be missing something", len(paths), mostCommitted)
	}
	if safe.commit, err = repo.Uncommitted(ctx, tip); err != nil {
		return safe, err
	}
	changes, changesErr := repo.Changes(ctx, tip, safe.commit)
	filtered, filteredErr := repo.Filtered(ctx, safe.commit, paths)
	if err := errors.Join(changesErr, filteredErr); err != nil {
		return safe, err
	}
	var reverted []git.Entry
	for _, change := range changes {
		why, err := a.whyUnsafe(ctx, repo, change, slices.Contains(filtered, change.Path))
		if err != nil {
			return safe, err
		}
		if why != "" {
			reverted, safe.leftOut = append(reverted, change.Reverted()), fmt.Sprintf("%s\nLeft out %s: %s.", safe.leftOut, plain.Line(change.Path), why)
		}
	}
	if safe.files = len(changes) - len(reverted); safe.files == 0 {
		return safe, errors.New("there is nothing to commit" + safe.leftOut)
	}
	if reverted != nil {
		safe.commit, err = repo.Amend(ctx, safe.commit, reverted)
	}
	return safe, err
}

func (a *App) whyUnsafe(ctx context.Context, repo *git.Repo, change git.Change, filtered bool) (string, error) {
	switch {
	case change.New == "":
		return "", nil
	case secret.SensitiveName(change.Path):
		return "a file of this name holds credentials", nil
	case change.Old == "" && secret.SuspectName(change.Path):
		return "a new file of this name often holds credentials", nil
	case change.NewMode == git.Gitlink:
		return "it is a repo of its own", nil
	case filtered:
		return "it needs a git filter, which Pawl does not run", nil
	}
	if size, err := repo.Size(ctx, string(change.New)); err != nil || size > largestFile {
		return "it is too large to check for secrets", err
	}
	added, err := addedLines(ctx, repo, change)
	if len(secret.Scan(change.Path, added)) > 0 || a.Redact(added) != added {
		return "it holds what looks like a secret", err
	}
	return "", err
}

func addedLines(ctx context.Context, repo *git.Repo, change git.Change) (string, error) {
	var before []byte
	after, err := repo.Read(ctx, string(change.New))
	if err == nil && change.Old != "" && change.OldMode != git.Gitlink {
		before, err = repo.Read(ctx, string(change.Old))
	}
	return secret.Added(string(before), string(after)), err
}

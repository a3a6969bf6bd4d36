package app

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/project"
	"pawl/pkg/task"
)

// Resolution says where a person's work on a handed-off task is. Its zero value is all that is uncommitted in their checkout.
type Resolution struct {
	// From is a commit or branch to take instead.
	From string
	// Paths, from the top of the repo, narrow the work to these files and folders.
	Paths []string
}

// Resolve makes a person's work the candidate of a handed-off task, and lists its files. Await takes it through the gate.
func (a *App) Resolve(ctx context.Context, id task.ID, where Resolution) (files []string, err error) {
	t, err := a.Ledger.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	if !withPerson(t) {
		return nil, fmt.Errorf("%s is %s, and was not handed to a person", id, t.State)
	}
	var base, commit git.Hash
	err = a.withProject(ctx, t.Repo, func(p *project.Project) error {
		if base, commit, err = pickWork(ctx, p, where.From); err != nil {
			return err
		}
		if commit, files, err = narrow(ctx, p.Repo, base, commit, where.Paths); err != nil {
			return err
		} else if len(files) == 0 {
			return fmt.Errorf("there is no work to take in %s: leave it uncommitted there, or name its commit with --from", p.Repo.Dir)
		}
		return p.Repo.Keep(ctx, id.String(), commit)
	})
	if err != nil {
		return nil, err
	}
	_, err = a.Ledger.Update(ctx, id, func(edit *ledger.Edit) error {
		if !withPerson(*edit.Task) {
			return ErrStale
		}
		edit.Attempts++
		edit.RenewAllowance()
		edit.Work.Step = task.StepCheck
		edit.Work.Candidate = &task.Candidate{Base: string(base), Commit: string(commit), Author: edit.Work.HandedTo, ByPerson: true}
		edit.Move(task.Held, "", "a person's work waits for the gate")
		return nil
	})
	return files, err
}

// withPerson also holds while a person's earlier work is held, which they may replace.
func withPerson(t task.Task) bool {
	return t.State == task.Handoff || t.State == task.Held && t.Work.Candidate != nil && t.Work.Candidate.ByPerson
}

// pickWork is pickCommit, but takes with a revision all that leads to it and is not on the branch.
func pickWork(ctx context.Context, p *project.Project, revision string) (base, commit git.Hash, err error) {
	if base, commit, err = pickCommit(ctx, p.Repo, revision); err != nil || revision == "" {
		return base, commit, err
	}
	tip, err := p.Tip(ctx)
	if err != nil {
		return "", "", err
	}
	if fork, unrelated := p.Repo.MergeBase(ctx, tip, base); unrelated == nil && fork != base {
		base = fork
		commit, err = p.Repo.NewCommit(ctx, commit+"^{tree}", "Candidate", base)
	}
	return base, commit, err
}

// pickCommit returns a revision and its parent, or with none a commit of the uncommitted work and HEAD.
func pickCommit(ctx context.Context, repo *git.Repo, revision string) (base, commit git.Hash, err error) {
	if revision != "" {
		if commit, err = repo.Resolve(ctx, revision); err != nil {
			return "", "", Usagef("%s has no commit %q", repo.Dir, revision)
		}
	}
	parent := "HEAD"
	if commit != "" {
		parent = string(commit) + "^"
	}
	if base, err = repo.Resolve(ctx, parent); errors.Is(err, git.ErrMissing) {
		if base, err = repo.EmptyCommit(ctx); err == nil && commit != "" {
			commit, err = repo.NewCommit(ctx, commit+"^{tree}", "Candidate", base)
		}
	}
	if err == nil && commit == "" {
		commit, err = repo.Uncommitted(ctx, base)
	}
	return base, commit, err
}

func narrow(ctx context.Context, repo *git.Repo, base, commit git.Hash, paths []string) (git.Hash, []string, error) {
	changes, err := repo.Changes(ctx, base, commit)
	var files []string
	var others []git.Entry
	for _, change := range changes {
		wanted := func(p string) bool {
			p = path.Clean(filepath.ToSlash(p))
			return p == "." || strings.HasPrefix(change.Path+"/", p+"/")
		}
		if len(paths) == 0 || slices.ContainsFunc(paths, wanted) {
			files = append(files, change.Path)
		} else {
			others = append(others, change.Reverted())
		}
	}
	if err == nil && others != nil {
		commit, err = repo.Amend(ctx, commit, others)
	}
	return commit, files, err
}

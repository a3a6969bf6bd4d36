package app

import (
	"context"

	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// shownDiffLimit bounds the diff that a person is shown.
const shownDiffLimit = 2 << 20

// Detail is all that is known of a task, but its diff.
type Detail struct {
	task.Task
	Work task.Work `json:"work"`
	// Next is the command that moves it on. Offer is what an approval must echo, and Ref holds its candidate.
	Next     string        `json:"next"`
	Offer    string        `json:"offer"`
	Ref      string        `json:"ref"`
	Needs    []task.Task   `json:"needs"`
	Timeline []task.Event  `json:"timeline"`
	Calls    []ledger.Call `json:"calls"`
	// Issue is the one that the task came from, as owner/name#number. PullRequest is its receipt.
	Issue       string          `json:"issue,omitempty"`
	PullRequest *ledger.Receipt `json:"pull_request,omitempty"`
}

// Show gathers a task's record.
func (a *App) Show(ctx context.Context, id task.ID) (d Detail, err error) {
	if d.Task, err = a.Ledger.Task(ctx, id); err != nil {
		return d, err
	}
	d.Task = a.live(d.Task)
	d.Work, d.Next, d.Offer = d.Task.Work, d.Task.Next(a.Ledger.Now()), d.Task.Offer()
	if d.Work.Candidate != nil && !d.State.Met() {
		d.Ref = git.KeptRef(id.String())
	}
	if d.Needs, err = a.Ledger.Needs(ctx, id); err != nil {
		return d, err
	}
	if d.Timeline, err = a.Ledger.Timeline(ctx, id); err != nil {
		return d, err
	}
	if d.Issue, err = a.Ledger.IssueOf(ctx, d.Task); err != nil {
		return d, err
	}
	if d.PullRequest, err = a.Ledger.Receipt(ctx, id); err != nil {
		return d, err
	}
	d.Calls, err = a.Ledger.Calls(ctx, id)
	return d, err
}

// Diff returns the redacted patch of a task's commit or latest candidate, or "" when it has neither.
func (a *App) Diff(ctx context.Context, t task.Task) (string, error) {
	commit := git.Hash(t.Commit)
	if c := t.Work.Candidate; commit == "" && c != nil {
		commit = git.Hash(c.Commit)
	} else if commit == "" {
		return "", nil
	}
	repo, err := a.openRepo(ctx, t.Repo)
	if err != nil {
		return "", err
	}
	defer repo.Close()
	diff, err := repo.Patch(ctx, commit+"^", commit, shownDiffLimit)
	return a.Redact(diff), err
}

package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pawl/pkg/config"
	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/land"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// Taken is the task that stands for an issue. With Repeat, it was there already and nothing was added.
type Taken struct {
	Task   task.Task `json:"task"`
	Repeat bool      `json:"repeat"`
}

// SubmitIssue is Submit for the GitHub issue at an address. An issue has one task at a time, and none again once that has landed.
func (a *App) SubmitIssue(ctx context.Context, address string, strategy task.Strategy) (Taken, error) {
	settings := a.Config.System.GitHub
	ref, err := forge.ParseIssueURL(settings.APIURL, address)
	if err != nil {
		return Taken{}, Usagef("%v", err)
	}
	if !ref.OwnedByOneOf(settings.AllowedOwners) {
		return Taken{}, Usagef("%s is not in github.allowed_owners; to take its issues, add it in %s", ref.Owner, a.Config.Home.SystemFile())
	}
	entry, err := a.checkoutOf(ctx, ref.Slug)
	if err != nil {
		return Taken{}, err
	}
	s := Submission{Repo: entry.Name, Text: ref.String(), Mode: task.ModeCode, Strategy: strategy}
	if err := a.checkSubmission(s); err != nil {
		return Taken{}, err
	}
	api, err := forge.NewPaced(settings, a.Ledger)
	if err != nil {
		return Taken{}, Usagef("%v", err)
	}
	if earlier, err := a.issueTask(ctx, api, ref); err != nil || earlier.ID != 0 {
		return Taken{Task: earlier, Repeat: true}, err
	}
	if err := a.refuseSecondPull(ctx, api, ref); err != nil {
		return Taken{}, err
	}
	issue, err := api.Repository(ref.Slug).Issue(ctx, ref.Number)
	if refused, ok := errors.AsType[forge.RefusedError](err); ok {
		return Taken{}, Usagef("%v", refused)
	} else if err != nil {
		return Taken{}, err
	}
	return a.addIssue(ctx, s, issue)
}

func (a *App) addIssue(ctx context.Context, s Submission, issue forge.Issue) (Taken, error) {
	s.Text = issue.Material(a.Redact)
	t, err := a.directTask(s)
	if err != nil {
		return Taken{}, err
	}
	// The size of the task is that of the issue, without Pawl's words around it.
	bare := t
	bare.Instruction = issue.Title + "\n" + issue.Body
	var why string
	t.Work.Oneshot, why = s.Strategy.Pick(bare)
	t, added, err := a.Ledger.AddIssueTask(ctx, issue.String(), t, "made from issue "+issue.String(), why)
	return Taken{Task: t, Repeat: !added}, err
}

// issueTask is the ledger's IssueTask, once GitHub has said whether that task's pull request was turned down.
func (a *App) issueTask(ctx context.Context, api *forge.Paced, ref forge.IssueRef) (task.Task, error) {
	t, err := a.Ledger.IssueTask(ctx, ref.String())
	if err != nil || t.State != task.Committed {
		return t, err
	}
	receipt, err := a.Ledger.Receipt(ctx, t.ID)
	if err != nil || receipt == nil || receipt.State != ledger.PullOpen {
		return t, err
	}
	slug, _ := forge.ParseSlug(receipt.GitHub)
	if _, err := land.Look(ctx, api.Repository(slug), a.Ledger, &receipt.Pull); err != nil {
		a.Log.Warn().Msgf("cannot see how %s stands: %v", receipt.URL, err)
	}
	return a.Ledger.IssueTask(ctx, ref.String())
}

// refuseSecondPull covers work that was given up while it was not known whether its pull request had been opened.
func (a *App) refuseSecondPull(ctx context.Context, api *forge.Paced, ref forge.IssueRef) error {
	pulls, err := a.Ledger.UnendedPulls(ctx, ref.String())
	for _, pull := range pulls {
		slug, _ := forge.ParseSlug(pull.GitHub)
		if _, err := land.Look(ctx, api.Repository(slug), a.Ledger, &pull); err != nil {
			return err
		}
		if pull.State == ledger.PullOpen {
			return fmt.Errorf("earlier work on the issue was given up, and %s is still open; close it, then ask again", pull.URL)
		}
	}
	return err
}

// checkoutOf finds the one entry of the allowlist that is a repository on GitHub. An entry that names it outranks the others.
func (a *App) checkoutOf(ctx context.Context, slug forge.Slug) (config.Repo, error) {
	var found []config.Repo
	var unreadable string
	for _, entry := range a.Config.Repos {
		if named, ok := forge.ParseSlug(entry.GitHub); ok && named.Is(slug) {
			return entry, nil
		}
		repo, err := git.Open(ctx, entry.Path)
		if err != nil {
			unreadable += fmt.Sprintf("\n%s could not be looked at: %v", entry.Name, err)
			continue
		}
		if slices.ContainsFunc(forge.Places(a.Config.System.GitHub, entry, repo), func(place forge.Place) bool { return place.Is(slug) }) {
			found = append(found, entry)
		}
		repo.Close()
	}
	file := a.Config.Home.ReposFile()
	switch len(found) {
	case 0:
		return config.Repo{}, Usagef("no repo of %s has %s as a remote; add its checkout with `pawl repo add PATH`, or `github: %[2]s` to its entry%s", file, slug, unreadable)
	case 1:
		return found[0], nil
	}
	return config.Repo{}, Usagef("both %s and %s have %s as a remote; add `github: %[3]s` to the entry in %s that is to take its issues", found[0].Name, found[1].Name, slug, file)
}

var errTakenOver = errors.New("an issue is worked on once at a time")

func takenOver(work fmt.Stringer, successor task.ID) error {
	return fmt.Errorf("%s has taken over the issue of %s, and %w; see `pawl show %[1]s`", successor, work, errTakenOver)
}

// inOpenPull reports whether a held task's commit is in a pull request already, so that giving the task up would not take it back.
func inOpenPull(edit *ledger.Edit, ties ledger.Ties) bool {
	r := ties.Receipt
	return r != nil && r.Pushed && r.State == ledger.PullOpen && ledger.OwnsReceipt(*edit.Task)
}

func tooLate(id task.ID, ties ledger.Ties) error {
	return fmt.Errorf("the commit of %s is already in %s; `pawl run --now` records that, and `pawl undo %[1]s` then reverts it", id, ties.Receipt.URL)
}

// leftBehind tells of a cancelled task's commit that was pushed and has no pull request, or returns "".
func leftBehind(ties ledger.Ties) string {
	if r := ties.Receipt; r != nil && r.Pushed && r.Number == 0 {
		return "its commit stays on " + r.Branch + ", which Pawl will not use again"
	}
	return ""
}

// Proposal words a task's receipt, or returns "" if it has none.
func (d Detail) Proposal() string {
	switch r := d.PullRequest; {
	case r == nil:
		return ""
	case r.State == ledger.PullAbandoned:
		return "none; " + r.Branch + " holds a commit that was given up, and can be deleted"
	case !r.Pushed:
		return "not yet pushed to " + r.Branch
	case r.Number != 0:
		return fmt.Sprintf("%s, from %s into %s (%s when last seen)", r.URL, r.Branch, r.Base, r.State)
	case r.State == ledger.PullMerged:
		return fmt.Sprintf("none, since %s already had all of %s", r.Base, r.Branch)
	}
	return "not yet opened; the commit is pushed to " + d.PullRequest.Branch
}

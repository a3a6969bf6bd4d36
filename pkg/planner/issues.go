package planner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"pawl/pkg/config"
	"pawl/pkg/crew"
	"pawl/pkg/forge"
	"pawl/pkg/inbox"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// mostFailedPlans bounds what one text of an issue can cost, since it comes back with every plan.
const mostFailedPlans = 2

// planIssues plans each labelled issue as an idea for its own repo. The plan is saved under the issue's key, so that it is never planned again.
func (p *Planner) planIssues(ctx context.Context, outcome *Outcome) error {
	for _, entry := range p.Config.Repos {
		if entry.IssueLabel == "" {
			continue
		}
		issues, err := p.labelled(ctx, entry)
		if err != nil {
			unread := Planned{Subject: "the issues labelled " + entry.IssueLabel, Repo: entry.Name}
			if err := p.record(ctx, outcome, unread, nil, err); err != nil {
				return err
			}
		}
		for _, issue := range issues {
			if err := p.planIssue(ctx, outcome, entry, issue); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Planner) planIssue(ctx context.Context, outcome *Outcome, entry config.Repo, issue forge.Issue) error {
	// A person may have asked for it while earlier ones were planned.
	if taken, err := p.Ledger.IssueTaken(ctx, issue.String()); err != nil || taken {
		return err
	}
	idea := inbox.Idea{Repo: entry.Name, Key: ledger.IssueKey(issue.String()), Text: issue.Material(p.Redactor.String)}
	planned := Planned{Subject: issue.String() + " " + plain.Clip(plain.FirstLine(idea.Text), 80)}
	// The count is of this text, so an edit starts it afresh.
	key := fmt.Sprintf("failed plans of %s %x", idea.Key, sha256.Sum256([]byte(idea.Text)))
	count, err := p.Ledger.Fact(ctx, key)
	if err != nil {
		return err
	}
	failed, _ := strconv.Atoi(count)
	setAside := fmt.Sprintf("%s is set aside after %d failed plans, until its text changes; `pawl issue %s` makes it one task with no plan",
		issue, mostFailedPlans, plain.Line(issue.URL))
	if failed >= mostFailedPlans {
		p.Log.Log().Msg(setAside)
		return nil
	}
	p.Log.Log().Msg("planning: " + planned.Subject)
	saved, err := p.PlanIdea(ctx, idea, &planned)
	if errors.Is(err, ledger.ErrIssueTaken) {
		p.Log.Log().Msgf("the plan of %s is not kept: %v", issue, err)
		return nil
	} else if unplannable(err) {
		if err := p.Ledger.SetFact(ctx, key, strconv.Itoa(failed+1)); err != nil {
			return err
		}
		if planned.SetAside = failed+1 == mostFailedPlans; planned.SetAside {
			err = fmt.Errorf("%w\n%s", err, setAside)
		}
	}
	return p.record(ctx, outcome, planned, saved, err)
}

// unplannable reports whether the seniors answered and gave no plan. A quota or an outage says nothing of the issue.
func unplannable(err error) bool {
	nobody, ok := errors.AsType[*crew.UnavailableError](err)
	return ok && nobody.Garbled && nobody.Reason == task.AgentError && nobody.Until.IsZero()
}

// labelled lists a repo's labelled issues that have not been taken. With an error there may still be some.
func (p *Planner) labelled(ctx context.Context, entry config.Repo) ([]forge.Issue, error) {
	open, err := p.Projects.Get(ctx, entry.Name)
	if err != nil {
		return nil, err
	}
	settings := p.Config.System.GitHub
	places := forge.Places(settings, entry, open.Repo)
	i := slices.IndexFunc(places, func(place forge.Place) bool { return place.OwnedByOneOf(settings.AllowedOwners) })
	switch {
	case len(places) == 0:
		return nil, errors.New("no remote of the repo is on the host of github.api_url; add `github: OWNER/NAME` to its entry in repos.yaml")
	case i < 0:
		return nil, fmt.Errorf("%s is not in github.allowed_owners; add it in system.yaml", places[0].Owner)
	}
	api, err := p.GitHub()
	if err != nil {
		return nil, err
	}
	return api.Repository(places[i].Slug).Labelled(ctx, entry.IssueLabel, func(ref forge.IssueRef) bool {
		// An error is met again by planIssue.
		taken, _ := p.Ledger.IssueTaken(ctx, ref.String())
		return !taken
	})
}

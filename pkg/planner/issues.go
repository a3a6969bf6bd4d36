package planner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pawl/pkg/config"
	"pawl/pkg/forge"
	"pawl/pkg/inbox"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
)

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
	p.Log.Warn().Msg("planning: " + planned.Subject)
	saved, err := p.PlanIdea(ctx, idea, &planned)
	return p.record(ctx, outcome, planned, saved, err)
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

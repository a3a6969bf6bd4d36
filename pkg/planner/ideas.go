package planner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/answer"
	"pawl/pkg/config"
	"pawl/pkg/crew"
	"pawl/pkg/inbox"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/prompt"
	"pawl/pkg/task"
)

// planInbox plans the ideas one after another, so that each sees what the last one queued.
// An idea leaves the inbox only once its plan is in the ledger.
func (p *Planner) planInbox(ctx context.Context, outcome *Outcome) error {
	// The names of removed repos still count, or their ideas would be planned for another.
	former, err := p.Ledger.KnownRepos(ctx)
	if err != nil {
		return err
	}
	box := inbox.Inbox{Path: p.Config.Home.Inbox(), Repos: append(p.Config.RepoNames(), former...)}
	if err := p.archivePlanned(ctx, box); err != nil {
		return err
	}
	ideas, err := box.Read()
	if err != nil {
		return err
	}
	for _, idea := range ideas {
		// The user may have changed their mind while earlier ideas were planned.
		if _, present, err := find(box, idea.Key); err != nil {
			return err
		} else if !present {
			continue
		}
		planned := Planned{Subject: plain.Clip(plain.FirstLine(p.Redactor.String(idea.Text)), 80)}
		p.Log.Log().Msg("planning: " + planned.Subject)
		saved, err := p.PlanIdea(ctx, idea, &planned)
		if err := p.record(ctx, outcome, planned, saved, err); err != nil {
			return err
		}
		if err == nil {
			if err := p.archive(ctx, box, idea); err != nil {
				return err
			}
		}
	}
	return nil
}

func find(box inbox.Inbox, key string) (inbox.Idea, bool, error) {
	ideas, err := box.Read()
	if i := slices.IndexFunc(ideas, func(idea inbox.Idea) bool { return idea.Key == key }); i >= 0 {
		return ideas[i], true, err
	}
	return inbox.Idea{}, false, err
}

// archivePlanned finishes what a crash left: ideas that were planned and not yet archived.
func (p *Planner) archivePlanned(ctx context.Context, box inbox.Inbox) error {
	keys, err := p.Ledger.UnarchivedIdeas(ctx)
	for i := 0; i < len(keys) && err == nil; i++ {
		var idea inbox.Idea
		var present bool
		if idea, present, err = find(box, keys[i]); present {
			err = p.archive(ctx, box, idea)
		} else if err == nil {
			err = p.Ledger.MarkArchived(ctx, keys[i])
		}
	}
	return err
}

func (p *Planner) archive(ctx context.Context, box inbox.Inbox, idea inbox.Idea) error {
	if err := box.Archive(idea, p.Config.Home.Archive(p.Ledger.Today())); err != nil {
		return fmt.Errorf("the idea is planned, and the next `pawl plan` will archive it: %w", err)
	}
	return p.Ledger.MarkArchived(ctx, idea.Key)
}

// PlanIdea has a senior plan one idea, and saves the plan.
func (p *Planner) PlanIdea(ctx context.Context, idea inbox.Idea, planned *Planned) ([]*ledger.NewTask, error) {
	plan, err := p.askForPlan(ctx, idea)
	if err != nil {
		return nil, err
	}
	var written []answer.Task
	for _, epic := range plan.Epics {
		for _, milestone := range epic.Milestones {
			written = append(written, milestone.Tasks...)
		}
	}
	tasks, err := p.prepare(ctx, plan.Repo, written, func(task.Task) bool { return false })
	if err != nil {
		return nil, err
	}
	save := ledger.NewPlan{IdeaKey: idea.Key, Idea: idea.Text, Repo: plan.Repo}
	rest := tasks
	for _, epic := range plan.Epics {
		next := ledger.NewEpic{Title: epic.Title}
		for _, m := range epic.Milestones {
			next.Milestones, rest = append(next.Milestones, ledger.NewMilestone{Title: m.Title, Detail: m.Detail, Tasks: rest[:len(m.Tasks)]}), rest[len(m.Tasks):]
			if len(m.Tasks) == 0 {
				planned.Later++
			}
		}
		save.Epics = append(save.Epics, next)
	}
	planned.Repo = plan.Repo
	return tasks, p.Ledger.SavePlan(ctx, save)
}

// askForPlan returns a plan whose Repo is on the allowlist.
func (p *Planner) askForPlan(ctx context.Context, idea inbox.Idea) (none answer.Plan, err error) {
	names := p.Config.RepoNames()
	if idea.Repo != "" {
		names = []string{idea.Repo}
	}
	if len(names) == 0 {
		return none, &config.Error{File: p.Config.Home.ReposFile(), Problem: "there is an idea to plan, and no repo to plan it for", Mend: "add one with `pawl repo add PATH`"}
	}
	if err := p.Config.RequireSenior(); err != nil {
		return none, err
	}
	data := prompt.Plan{Idea: idea.Text, Context: idea.Context, Limits: p.Config.System.Gate}
	q := crew.Question[answer.Plan]{Role: task.RolePlan, Pool: p.Seniors(), Repairs: repairs}
	var unreadable []prompt.Repo
	for _, name := range names {
		state, err := p.describe(ctx, name, 0, idea.Text, len(names))
		switch {
		case err != nil:
			// It stays on offer, or its ideas would be planned for some other repo.
			unreadable = append(unreadable, prompt.Repo{Name: name, Outline: "(It cannot be read at the moment.)"})
			if len(unreadable) == len(names) {
				return none, err
			}
			continue
		case q.Site == nil:
			q.Repo, q.Site, q.Base, q.Shown = name, state.project.Site, state.tip, state.tip
		}
		data.Repos = append(data.Repos, state.Repo)
	}
	data.Repos = append(data.Repos, unreadable...)
	q.Data, q.Parse = data, func(text string) (answer.Plan, error) { return parsePlan(text, names) }
	plan, err := crew.Ask(ctx, p.Crew, q)
	return plan.Value, err
}

func parsePlan(text string, repos []string) (answer.Plan, error) {
	plan, err := answer.ParsePlan(text)
	if err != nil {
		return plan, err
	}
	i := slices.IndexFunc(repos, func(name string) bool {
		return len(repos) == 1 || strings.EqualFold(name, strings.TrimSpace(plan.Repo))
	})
	if i < 0 {
		return plan, fmt.Errorf(`"repo" is %q, and must be one of: %s`, plan.Repo, strings.Join(repos, ", "))
	}
	plan.Repo = repos[i]
	return plan, nil
}

package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// Repo is a repo's commits, in the order in which they landed.
type Repo struct {
	Name    string  `json:"name"`
	Commits []Entry `json:"commits"`
}

// Entry is a task that has ended.
type Entry struct {
	Task       task.ID   `json:"task"`
	Repo       string    `json:"repo"`
	Title      string    `json:"title"`
	Kind       task.Kind `json:"kind"`
	Commit     string    `json:"commit,omitempty"`
	Attempts   int       `json:"attempts"`
	Insertions int       `json:"insertions"`
	Deletions  int       `json:"deletions"`
	// PullRequest is the address of the one that holds the commit.
	PullRequest string `json:"pull_request,omitempty"`
	// Author is the agent that wrote it, and Reviewer the one that approved it.
	Author   string `json:"author,omitempty"`
	Reviewer string `json:"reviewer,omitempty"`
	ByPerson bool   `json:"by_person,omitempty"`
	// Proof and Notes are the gate's.
	Proof []string `json:"proof,omitempty"`
	Notes []string `json:"notes,omitempty"`
	// Exceptions say where a judgement stood in for the gate's rules: a waiver, an approval, a missing review.
	Exceptions []string `json:"exceptions,omitempty"`
	// Reason and Detail say why a task was dropped.
	Reason task.Reason `json:"reason,omitempty"`
	Detail string      `json:"detail,omitempty"`
}

func (r *Report) readTasks(ctx context.Context, l *ledger.Ledger) error {
	tasks, err := l.Tasks(ctx, ledger.Filter{States: []task.State{task.Committed, task.Dropped}, From: r.Start(), To: r.Day, Whole: true})
	pulls, pullsErr := l.PullAddresses(ctx, r.Start(), r.Day)
	slices.SortStableFunc(tasks, func(a, b task.Task) int { return a.Updated.Compare(b.Updated) })
	r.Repos, r.Undone, r.Dropped = []Repo{}, []Entry{}, []Entry{}
	for _, t := range tasks {
		switch undoes := t.Work.Request.Undoes; {
		case undoes != 0:
			// The revert of an earlier period's commit is news, though not a commit to count.
			if t.State == task.Committed && !t.Undone && !slices.ContainsFunc(r.Undone, func(e Entry) bool { return e.Task == undoes }) {
				r.Undone = append(r.Undone, entryOf(t))
			}
		case t.State == task.Dropped:
			r.Dropped = append(r.Dropped, entryOf(t))
		case t.Undone:
			r.Undone = append(r.Undone, entryOf(t))
		default:
			e := entryOf(t)
			e.PullRequest = pulls[t.ID]
			r.addCommit(e)
		}
	}
	slices.SortFunc(r.Repos, func(a, b Repo) int { return strings.Compare(a.Name, b.Name) })
	return errors.Join(err, pullsErr)
}

func (r *Report) addCommit(e Entry) {
	i := slices.IndexFunc(r.Repos, func(repo Repo) bool { return strings.EqualFold(repo.Name, e.Repo) })
	if i < 0 {
		i, r.Repos = len(r.Repos), append(r.Repos, Repo{Name: e.Repo})
	}
	r.Repos[i].Commits = append(r.Repos[i].Commits, e)
	r.Commits++
}

func entryOf(t task.Task) Entry {
	e := Entry{Task: t.ID, Repo: t.Repo, Title: t.Title, Kind: t.Kind, Commit: t.Commit, Attempts: t.Attempts}
	c := t.Work.Candidate
	if t.State == task.Dropped {
		e.Reason, e.Detail = t.Reason, t.Detail
	}
	if t.State == task.Dropped || c == nil || c.Evidence == nil {
		return e
	}
	e.Author, e.ByPerson, e.Exceptions = c.Author, c.ByPerson, exceptions(c)
	e.Proof, e.Notes, e.Insertions, e.Deletions = c.Evidence.Proof, c.Evidence.Notes, c.Evidence.Insertions, c.Evidence.Deletions
	if c.Review != nil && c.Review.Verdict == task.Approve {
		e.Reviewer = c.Review.Agent
	}
	return e
}

func exceptions(c *task.Candidate) (list []string) {
	approved := c.Decision != nil && c.Decision.Approved
	for _, finding := range c.Evidence.Findings {
		finding.Mend = ""
		if c.Review != nil && finding.Waivable() && slices.Contains(c.Review.Waived, finding.Code) {
			list = append(list, fmt.Sprintf("Waived by %s (\"%s\"): %s", c.Review.Agent, brief(c.Review.Reason), brief(finding.String())))
		} else if approved {
			list = append(list, "You approved it despite "+brief(finding.String()))
		}
	}
	switch {
	case approved && c.Review != nil && c.Review.Verdict != task.Approve:
		list = append(list, fmt.Sprintf("You approved it against %s's review: %s", c.Review.Agent, brief(c.Review.Reason)))
	case approved && !slices.ContainsFunc(list, func(line string) bool { return strings.HasPrefix(line, "You") }):
		list = append(list, "You approved it.")
	}
	if c.Review == nil && !c.ByPerson {
		list = append(list, "No agent reviewed it.")
	}
	return list
}

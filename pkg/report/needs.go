// Package report tells the user what happened, and what needs them.
package report

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/schedule"
	"pawl/pkg/task"
)

// Need is something that will not move until the user acts.
type Need struct {
	// Task is zero for a need of the whole home.
	Task   task.ID     `json:"task,omitzero"`
	Repo   string      `json:"repo,omitempty"`
	Title  string      `json:"title"`
	State  task.State  `json:"state,omitempty"`
	Reason task.Reason `json:"reason,omitempty"`
	Detail string      `json:"detail,omitempty"`
	// Others counts the further tasks that wait for the same cause.
	Others int `json:"others,omitempty"`
	// Ref holds the task's last candidate.
	Ref string `json:"ref,omitempty"`
	// Call is the tool call or question for which a running agent waits.
	Call *task.PendingCall `json:"call,omitempty"`
	// Next is the command to type.
	Next string `json:"next"`
}

// Needs lists what needs the user, the most pressing first. Of each state it lists at most limit tasks, the newest.
func Needs(ctx context.Context, cfg *config.Config, l *ledger.Ledger, limit int) ([]Need, error) {
	needs := []Need{}
	if cfg.Home.Stopped() {
		needs = append(needs, Need{Title: "Pawl is stopped: the kill switch is set", Next: "pawl resume"})
	}
	for _, job := range schedule.Results(cfg.Home) {
		if trouble := job.Trouble(); job.Outcome == schedule.Failed {
			needs = append(needs, Need{Title: trouble, Detail: job.Detail, Next: job.Next()})
		} else if trouble != "" {
			needs = append(needs, Need{Title: trouble, Next: job.Next()})
		}
	}
	for _, state := range []task.State{task.Running, task.Held, task.Handoff, task.Parked} {
		tasks, err := l.Tasks(ctx, ledger.Filter{States: []task.State{state}, Newest: true, Limit: limit, Whole: true})
		if err != nil {
			return nil, err
		}
		for _, t := range tasks {
			// A held task with no reason goes on by itself with the next run.
			if t.Asking() != nil || t.State != task.Running && (t.State != task.Held || t.Reason != "") {
				needs = append(needs, needOf(t, t.Next(l.Now())))
			}
		}
	}
	remotes, err := remoteNeeds(ctx, cfg, l)
	if err != nil {
		return nil, err
	}
	stranded, err := strandedNeeds(ctx, cfg, l)
	if err != nil {
		return nil, err
	}
	needs = slices.Concat(needs, remotes, stranded)
	stuck, err := l.Obstructed(ctx)
	for _, group := range stuck {
		need := needOf(group.Task, group.Next(l.Now()))
		if need.Others = group.Tasks - 1; group.State == task.Blocked {
			need.Next = "pawl retry " + group.ID.String()
		}
		needs = append(needs, need)
	}
	return needs, err
}

// strandedNeeds finds the tasks of repos that were renamed or removed, which no run will ever take up.
func strandedNeeds(ctx context.Context, cfg *config.Config, l *ledger.Ledger) (needs []Need, err error) {
	counts, err := l.Counts(ctx, task.Ready, task.Held)
	stranded := map[string]int{}
	for _, c := range counts {
		if _, listed := cfg.Repo(c.Repo); !listed {
			stranded[c.Repo] += c.Tasks
		}
	}
	for _, repo := range slices.Sorted(maps.Keys(stranded)) {
		needs = append(needs, Need{
			Repo: repo, Title: fmt.Sprintf("%s cannot go on, since repos.yaml has no repo named %s", plain.Count(stranded[repo], "task"), repo),
			Detail: "Add it under that name again, or use `pawl cancel`.", Next: "pawl tasks --repo " + repo,
		})
	}
	return needs, err
}

// Delays says, a line for each cause, what work waits for a quota or a budget.
func Delays(ctx context.Context, l *ledger.Ledger) ([]string, error) {
	groups, err := l.Delayed(ctx)
	lines := []string{}
	for _, g := range groups {
		lines = append(lines, fmt.Sprintf("%s held back as %s: %s", plain.Count(g.Tasks, "task"), g.Reason, brief(g.Detail)))
	}
	return lines, err
}

func needOf(t task.Task, next string) Need {
	need := Need{Task: t.ID, Repo: t.Repo, Title: t.Title, State: t.State, Reason: t.Reason, Detail: t.Detail, Call: t.Asking(), Next: next}
	if t.Work.Candidate != nil {
		need.Ref = git.KeptRef(t.ID.String())
	}
	return need
}

// Headline is the need on one line, without its detail or command.
func (n Need) Headline() string {
	if n.Task == 0 {
		return plain.Line(n.Title)
	}
	text := fmt.Sprintf("%s %s: %s (%s)", n.Task, n.Repo, plain.Line(n.Title), strings.TrimSuffix(string(n.State)+", "+string(n.Reason), ", "))
	if n.Others > 0 {
		text += fmt.Sprintf(", and %d more like it", n.Others)
	}
	return text
}

// Runway is how many days the waiting tasks last at the daily target.
func Runway(waiting int, system config.System) float64 {
	return float64(waiting) / float64(system.DailyTarget)
}

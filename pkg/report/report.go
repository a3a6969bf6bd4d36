package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

const (
	week = 7
	// trendDays is the length of the sparkline.
	trendDays = 14
	// mostNeeds bounds the tasks of one state that a report lists.
	mostNeeds = 20
	// manyDropped is the number of dropped tasks in a day that says something about the plans.
	manyDropped = 3
)

// Period is the day, or the seven days, that a report covers.
type Period struct {
	// Day is the last day.
	Day    task.Day `json:"day"`
	Weekly bool     `json:"weekly"`
}

// Days is the period's length.
func (p Period) Days() int {
	if p.Weekly {
		return week
	}
	return 1
}

// Start is the period's first day.
func (p Period) Start() task.Day { return before(p.Day, p.Days()-1) }

// date is in UTC, where every day is as long as the next.
func date(day task.Day) time.Time {
	t, _ := time.Parse(time.DateOnly, string(day))
	return t
}

func before(day task.Day, days int) task.Day {
	return task.Day(date(day).AddDate(0, 0, -days).Format(time.DateOnly))
}

// Report is what happened in a period.
type Report struct {
	Period
	// Late marks the report of a day that is over, sent in place of one that was missed.
	Late bool `json:"-"`
	// Read is when the ledger was read.
	Read time.Time `json:"-"`
	// Now is nil for any other period that is over, since the ledger cannot say how things stood then.
	Now      *Now     `json:"now"`
	Warnings []string `json:"warnings"`
	// Commits leaves out reverts and what they undid.
	Commits int    `json:"commits"`
	Target  int    `json:"target"`
	Repos   []Repo `json:"repos"`
	// Evening lists what landed on the last reported day after its report. It is not in Commits.
	Evening []Entry `json:"after_last_report"`
	Undone  []Entry `json:"undone"`
	Dropped []Entry `json:"dropped"`
	// Trend has an entry for each of the last 14 days.
	Trend []ledger.Tally `json:"trend"`
	// Velocity is commits a day over the last 7 days.
	Velocity float64           `json:"velocity"`
	FirstTry ledger.FirstTry   `json:"first_try"`
	Failures []ledger.Failures `json:"failures"`
	Spend    ledger.Usage      `json:"spend"`
	// Agents is Spend by agent.
	Agents []ledger.Usage `json:"agents"`
}

// Now is how things stand at the time of the report.
type Now struct {
	Needs []Need `json:"needs"`
	// Unlisted counts the tasks that need the user beyond those in Needs.
	Unlisted   int            `json:"unlisted"`
	Waiting    int            `json:"waiting"`
	RunwayDays float64        `json:"runway_days"`
	Benches    []ledger.Bench `json:"benches"`
	Delays     []string       `json:"delays"`
	// Sandbox is filled in by the caller.
	Sandbox string `json:"sandbox"`
}

// Build reads a report from the ledger. It changes nothing.
func Build(ctx context.Context, cfg *config.Config, l *ledger.Ledger, period Period) (Report, error) {
	r := Report{Period: period, Read: l.Now(), Target: cfg.System.DailyTarget * period.Days(), Warnings: []string{}}
	var nowErr, firstTryErr, failuresErr error
	if period.Day == l.Today() {
		r.Now, nowErr = readNow(ctx, cfg, l)
	}
	r.FirstTry, firstTryErr = l.FirstTry(ctx, r.Start(), r.Day)
	r.Failures, failuresErr = l.Failures(ctx, r.Start(), r.Day)
	return r, errors.Join(nowErr, firstTryErr, failuresErr, r.readTasks(ctx, l), r.readEvening(ctx, l), r.readTrend(ctx, l), r.readEmptied(ctx, l), r.readSpend(ctx, l))
}

func readNow(ctx context.Context, cfg *config.Config, l *ledger.Ledger) (*Now, error) {
	needs, needsErr := Needs(ctx, cfg, l, mostNeeds)
	waiting, waitingErr := l.Waiting(ctx)
	benches, benchesErr := l.Benches(ctx)
	delays, delaysErr := Delays(ctx, l)
	now := &Now{Needs: needs, Delays: delays, Waiting: waiting, RunwayDays: Runway(waiting, cfg.System), Benches: benches}
	counts, countsErr := l.Counts(ctx, task.Held, task.Handoff, task.Parked)
	byState := map[task.State]int{}
	for _, c := range counts {
		byState[c.State] += c.Tasks
	}
	for _, tasks := range byState {
		now.Unlisted += max(tasks-mostNeeds, 0)
	}
	return now, errors.Join(needsErr, waitingErr, benchesErr, delaysErr, countsErr)
}

func (r *Report) readTrend(ctx context.Context, l *ledger.Ledger) error {
	tallies, err := l.Tallies(ctx, before(r.Day, trendDays-1), r.Day)
	lastWeek := 0
	for ago := trendDays - 1; ago >= 0; ago-- {
		tally := ledger.Tally{Day: before(r.Day, ago)}
		if i := slices.IndexFunc(tallies, func(t ledger.Tally) bool { return t.Day == tally.Day }); i >= 0 {
			tally = tallies[i]
		}
		if r.Trend = append(r.Trend, tally); ago < week {
			lastWeek += tally.Commits
		}
		if ago < r.Days() && tally.Dropped >= manyDropped {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s were dropped on %s. The plans ask for work that is already done; write ideas that name what is missing.",
				plain.Count(tally.Dropped, "task"), date(tally.Day).Format("Monday")))
		}
	}
	r.Velocity = float64(lastWeek) / week
	return err
}

func (r *Report) readEmptied(ctx context.Context, l *ledger.Ledger) error {
	emptied, err := l.Emptied(ctx, r.Start(), r.Day)
	for _, m := range emptied {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The senior found nothing to do in milestone %s of %s, so it counts as done. If it is not, run `pawl retry %[1]s --replan`.", m.ID, m.Repo))
	}
	return err
}

func (r *Report) readSpend(ctx context.Context, l *ledger.Ledger) error {
	usage, err := l.Usage(ctx, r.Start(), r.Day)
	r.Spend, r.Agents = ledger.Total(usage), []ledger.Usage{}
	byAgent := map[string][]ledger.Usage{}
	for _, u := range usage {
		byAgent[u.Agent] = append(byAgent[u.Agent], u)
	}
	for agent, list := range byAgent {
		total := ledger.Total(list)
		total.Agent = agent
		r.Agents = append(r.Agents, total)
	}
	slices.SortFunc(r.Agents, func(a, b ledger.Usage) int { return strings.Compare(a.Agent, b.Agent) })
	return err
}

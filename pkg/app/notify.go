package app

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/notify"
	"pawl/pkg/report"
	"pawl/pkg/schedule"
)

// The facts that keep a notification from being sent twice.
const (
	reportSent = "report sent"
	needsSent  = "needs sent"
)

// mostNotified bounds the tasks of one state that are watched for news.
const mostNotified = 500

func (a *App) notify(ctx context.Context, m notify.Message) error {
	m.Title, m.Body = a.Redact(m.Title), a.Redact(m.Body)
	return notify.Send(ctx, a.Config.System.Notify.Ntfy, m)
}

// warnUnsent is all that comes of a notification that failed.
func (a *App) warnUnsent(err error) {
	if err != nil {
		a.Log.Warn().Msgf("the notification was not sent: %v", err)
	}
}

// sendReport sends a report to the user's phone, unless the last one said the same.
func (a *App) sendReport(ctx context.Context, r report.Report) error {
	topic, m := a.Config.System.Notify.Ntfy, r.Message()
	sum := digest(topic, string(r.Day), m.Title, m.Body)
	if last, err := a.Ledger.Fact(ctx, reportSent); err != nil || topic == "" || last == sum {
		return err
	}
	if err := a.notify(ctx, m); err != nil {
		return err
	}
	return a.Ledger.SetFact(ctx, reportSent, sum)
}

// tellNews hands over the needs that have come up since it last succeeded under this name.
func (a *App) tellNews(ctx context.Context, fact string, tell func(news []report.Need) error) error {
	needs, needsErr := report.Needs(ctx, a.Config, a.Ledger, mostNotified)
	told, toldErr := a.Ledger.Fact(ctx, fact)
	if err := errors.Join(needsErr, toldErr); err != nil {
		return err
	}
	var keys []string
	news := slices.DeleteFunc(needs, func(need report.Need) bool {
		key := a.needKey(ctx, need)
		keys = append(keys, key)
		return strings.Contains(told, key)
	})
	now := strings.Join(keys, " ")
	if now == told {
		return nil
	}
	if err := tell(news); err != nil {
		return err
	}
	return a.Ledger.SetFact(ctx, fact, now)
}

// tellNeeds sends each need to the user's phone once. One that could not be sent is still news after the next run.
func (a *App) tellNeeds(ctx context.Context) {
	if a.Config.System.Notify.Ntfy == "" {
		return
	}
	// Two runs that end together would each find the same news.
	release, err := awaitLock(ctx, filepath.Join(a.Config.Home.StateDir(), "notify.lock"))
	if a.warnUnsent(err); err != nil {
		return
	}
	defer release()
	a.warnUnsent(a.tellNews(ctx, needsSent, func(news []report.Need) error {
		// A scheduled job that fails says so itself.
		for _, job := range schedule.Results(a.Config.Home) {
			news = slices.DeleteFunc(news, func(need report.Need) bool { return job.Outcome == schedule.Failed && need.Title == job.Trouble() })
		}
		if len(news) == 0 {
			return nil
		}
		return a.notify(ctx, report.NeedsMessage(news))
	}))
}

// needKey stays the same for as long as the user has the same thing to do. A new candidate is a new need.
func (a *App) needKey(ctx context.Context, need report.Need) string {
	if need.State.Waiting() {
		// Whichever task stands for the group, the cause is one.
		return digest(need.Repo, string(need.State), string(need.Reason))
	}
	if need.Call != nil {
		return digest(need.Call.Offer)
	}
	candidate := ""
	if t, err := a.Ledger.Task(ctx, need.Task); err == nil && t.Work.Candidate != nil {
		candidate = t.Work.Candidate.Commit
	}
	return digest(need.Task.String(), need.Repo, string(need.State), string(need.Reason), need.Next, candidate)
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:6])
}

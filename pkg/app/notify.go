package app

import (
	"context"
	"crypto/sha256"
	"fmt"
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

// Notify sends a message to the user's phone, if a topic is set, and reports whether it went. A failure is only a warning.
func (a *App) Notify(ctx context.Context, m notify.Message) bool {
	topic := a.Config.System.Notify.Ntfy
	if topic == "" {
		return false
	}
	m.Title, m.Body = a.Redact(m.Title), a.Redact(m.Body)
	err := notify.Send(ctx, topic, m)
	if err != nil {
		a.Log.Warn().Msgf("the notification was not sent: %v", err)
	}
	return err == nil
}

// sendReport sends a report, unless the last one said the same.
func (a *App) sendReport(ctx context.Context, r report.Report) {
	m := r.Message()
	sum := digest(a.Config.System.Notify.Ntfy, string(r.Day), m.Title, m.Body)
	if last, _ := a.Ledger.Fact(ctx, reportSent); last != sum && a.Notify(ctx, m) {
		_ = a.Ledger.SetFact(ctx, reportSent, sum) // at worst it is sent again
	}
}

// sendNeeds tells the user of each need once. One that could not be sent is still news after the next run.
func (a *App) sendNeeds(ctx context.Context) error {
	if a.Config.System.Notify.Ntfy == "" {
		return nil
	}
	needs, err := report.Needs(ctx, a.Config, a.Ledger, mostNotified)
	if err != nil {
		return err
	}
	sent, err := a.Ledger.Fact(ctx, needsSent)
	if err != nil {
		return err
	}
	// A scheduled job that fails says so itself.
	for _, job := range schedule.Results(a.Config.Home) {
		needs = slices.DeleteFunc(needs, func(need report.Need) bool { return job.Outcome == schedule.Failed && need.Title == job.Trouble() })
	}
	var keys []string
	news := slices.DeleteFunc(needs, func(need report.Need) bool {
		key := a.needKey(ctx, need)
		keys = append(keys, key)
		return strings.Contains(sent, key)
	})
	if now := strings.Join(keys, " "); now != sent && (len(news) == 0 || a.Notify(ctx, report.NeedsMessage(news))) {
		return a.Ledger.SetFact(ctx, needsSent, now)
	}
	return nil
}

// tellNeeds is sendNeeds where a failure is only a warning.
func (a *App) tellNeeds(ctx context.Context) {
	if err := a.sendNeeds(ctx); err != nil {
		a.Log.Warn().Msgf("cannot send what needs you: %v", err)
	}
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

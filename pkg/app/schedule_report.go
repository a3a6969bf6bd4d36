package app

import (
	"context"
	"time"

	"pawl/pkg/report"
	"pawl/pkg/schedule"
	"pawl/pkg/task"
)

// reportJobDone is the fact that holds when the report job last passed.
const reportJobDone = "report job done"

// scheduledReport reports the day on which it was due, which is over if the machine slept through midnight.
func (a *App) scheduledReport(ctx context.Context, now time.Time) error {
	r, err := a.missedReport(ctx, now)
	if err != nil {
		return err
	}
	if r.Late {
		err = a.deliver(ctx, r)
		a.refreshCSV(ctx)
	} else {
		err = a.DailyReport(ctx)
	}
	if err != nil {
		return err
	}
	return a.Ledger.SetFact(ctx, reportJobDone, now.Format(time.RFC3339))
}

// missedReport returns a report marked Late if one is owed for a day that is over, and anything happened on that day.
func (a *App) missedReport(ctx context.Context, now time.Time) (r report.Report, err error) {
	timetable := schedule.TimetableOf(a.Config.System)
	if setup, installed := schedule.Installed(a.Config.Home); installed {
		timetable = setup.Timetable
	}
	due := timetable.LastDue(schedule.Report, now)
	fact, err := a.Ledger.Fact(ctx, reportJobDone)
	last, _ := time.Parse(time.RFC3339, fact) // zero before the first
	if err != nil || task.DayOf(due) == task.DayOf(now) || !last.Before(due) {
		return r, err
	}
	if r, err = a.BuildReport(ctx, report.Period{Day: task.DayOf(due)}); err != nil || r.Commits == 0 && len(r.Agents) == 0 {
		return r, err
	}
	today, err := a.BuildReport(ctx, report.Period{})
	r.Late, r.Now = true, today.Now
	return r, err
}

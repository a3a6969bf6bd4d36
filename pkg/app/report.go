package app

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/natefinch/atomic"

	"pawl/pkg/report"
)

// checkPeriod fills in today for a period with no day, and refuses one that is no date or yet to come.
func (a *App) checkPeriod(period report.Period) (report.Period, error) {
	today := a.Ledger.Today()
	if period.Day == "" {
		period.Day = today
	}
	if _, err := report.ParseDay(string(period.Day)); err != nil {
		return period, Usagef("%v", err)
	}
	if period.Day > today {
		return period, Usagef("%s is yet to come; today is %s", period.Day, today)
	}
	return period, nil
}

// BuildReport reads a period's report from the ledger, and writes and sends nothing. The zero period is today.
func (a *App) BuildReport(ctx context.Context, period report.Period) (report.Report, error) {
	period, err := a.checkPeriod(period)
	if err != nil {
		return report.Report{}, err
	}
	// Finding the sandbox starts a process, so it goes on meanwhile.
	sandbox := make(chan string, 1)
	go func() { sandbox <- a.DescribeSandbox() }()
	r, err := report.Build(ctx, a.Config, a.Ledger, period)
	if described := <-sandbox; r.Now != nil {
		r.Now.Sandbox = described
	}
	return r, err
}

// Report builds a report, saves it, refreshes tasks.csv and notifies the user.
// A period that is over is never sent, and is saved only if it has no report yet.
func (a *App) Report(ctx context.Context, period report.Period) (report.Report, error) {
	period, err := a.checkPeriod(period)
	if err != nil {
		return report.Report{}, err
	}
	var exporting sync.WaitGroup
	exporting.Go(func() { a.refreshCSV(ctx) })
	r, err := a.BuildReport(ctx, period)
	if exporting.Wait(); err != nil {
		return r, err
	}
	return r, a.deliver(ctx, r)
}

func (a *App) refreshCSV(ctx context.Context) {
	if err := a.ExportCSV(ctx, a.Config.Home.TasksCSV()); err != nil {
		a.Log.Warn().Msg(err.Error())
	}
}

func (a *App) deliver(ctx context.Context, r report.Report) (err error) {
	path := r.File(a.Config.Home)
	if _, missing := os.Stat(path); r.Now != nil || missing != nil {
		if err = writeWhole(path, []byte(r.Markdown())); err == nil {
			err = r.MarkSaved(ctx, a.Ledger)
		}
	}
	if r.Now != nil {
		a.warnUnsent(a.sendReport(ctx, r))
	}
	return err
}

// DailyReport is Report for today.
func (a *App) DailyReport(ctx context.Context) error {
	_, err := a.Report(ctx, report.Period{})
	return err
}

// SavedReports lists the reports on disk, the newest first.
func (a *App) SavedReports() ([]report.Period, error) { return report.Saved(a.Config.Home) }

// ExportCSV writes every task to a file.
func (a *App) ExportCSV(ctx context.Context, path string) error {
	var table bytes.Buffer
	if err := report.WriteCSV(ctx, a.Ledger, &table); err != nil {
		return err
	}
	return writeWhole(path, table.Bytes())
}

// writeWhole never leaves half a file for a reader to find.
func writeWhole(path string, data []byte) error {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = atomic.WriteFile(path, bytes.NewReader(data))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s (if a program has it open, close it there): %w", path, err)
	}
	return nil
}

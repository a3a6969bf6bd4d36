package schedule

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"pawl/pkg/config"
)

// diary is a Runner that notes what it is asked to do.
type diary struct {
	Runner
	mu      sync.Mutex
	entries []string
}

func newDiary(t *testing.T, work func(Job) error) *diary {
	d := &diary{}
	now := time.Now().Add(-2 * time.Hour)
	d.Runner = Runner{
		Home: config.Home(t.TempDir()), PlanAt: config.Clock(now.Hour()*60 + now.Minute()), Patience: time.Minute,
		Redact: strings.NewReplacer("hunter2", "***").Replace,
		Work: func(_ context.Context, job Job) (string, error) {
			err := work(job)
			d.note(string(job))
			return "fine", err
		},
		Alert: func(_ context.Context, r Result) error {
			d.note("(" + r.Detail + ")")
			return nil
		},
	}
	return d
}

func (d *diary) note(entry string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.entries = append(d.entries, entry)
}

func (d *diary) expect(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(d.entries, " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJobsThatFireTogetherKeepTheirOrder(t *testing.T) {
	for _, order := range [][]Job{{Plan, Run, Report}, {Run, Plan, Report}, {Report, Run, Plan}, {Report, Plan, Run}} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			d := newDiary(t, func(Job) error { time.Sleep(100 * time.Millisecond); return nil })
			d.HeadStart = 2 * time.Second
			var jobs sync.WaitGroup
			for _, job := range order {
				jobs.Go(func() {
					if err := d.Do(t.Context(), job); err != nil {
						t.Error(err)
					}
				})
				time.Sleep(30 * time.Millisecond)
			}
			jobs.Wait()
			d.expect(t, "plan run report")
		})
	}
}

func TestALongRunHoldsUpNoReportAndIsNotDoubled(t *testing.T) {
	began, end := make(chan struct{}), make(chan struct{})
	d := newDiary(t, func(job Job) error {
		if job == Run {
			close(began)
			<-end
		}
		return nil
	})
	d.Patience = 100 * time.Millisecond
	var run sync.WaitGroup
	run.Go(func() { _ = d.Do(t.Context(), Run) })
	<-began
	if err := errors.Join(d.Do(t.Context(), Report), d.Do(t.Context(), Run)); err != nil || Results(d.Home)[1].Outcome != Running {
		t.Error(err, Results(d.Home))
	}
	close(end)
	run.Wait()
	d.expect(t, "plan report run")
}

func TestAFailureIsToldOnceUntilItIsMended(t *testing.T) {
	broken := true
	d := newDiary(t, func(Job) error {
		if broken {
			panic("hunter2")
		}
		return nil
	})
	for _, broken = range []bool{true, true, false, true} {
		if err := d.Do(t.Context(), Report); (err != nil) != broken {
			t.Error(err)
		}
	}
	d.expect(t, "(pawl crashed: ***) report (pawl crashed: ***)")
}

func TestHourlyRunsRetryAFailedPlanOnlyTwice(t *testing.T) {
	d := newDiary(t, func(job Job) error { return map[Job]error{Plan: errors.New("quota")}[job] })
	for range 4 {
		if err := d.Do(t.Context(), Run); err != nil {
			t.Error(err)
		}
		plan := loadResult(d.Home, Plan)
		plan.Ended = plan.Ended.Add(-time.Hour)
		_ = save(jobFile(d.Home, Plan, ".json"), plan)
	}
	d.expect(t, "plan (quota) run plan run plan run run")
}

func TestASkippedPlanIsStillOwed(t *testing.T) {
	skip := ErrSkipped
	d := newDiary(t, func(job Job) error { return map[Job]error{Plan: skip}[job] })
	err := errors.Join(d.Do(t.Context(), Plan), d.Do(t.Context(), Run), d.Do(t.Context(), Run))
	skip = nil
	if err := errors.Join(err, d.Do(t.Context(), Run), d.Do(t.Context(), Run)); err != nil {
		t.Error(err)
	}
	d.expect(t, "plan plan run plan run plan run run")
}

func TestAStateFolderThatCannotBeMadeIsTold(t *testing.T) {
	d := newDiary(t, nil)
	_ = os.WriteFile(d.Home.StateDir(), nil, 0o600)
	if err := d.Do(t.Context(), Run); err == nil || len(d.entries) != 1 {
		t.Error(err, d.entries)
	}
}

func TestMissedAndCutOff(t *testing.T) {
	at := func(day, hour, minute int) time.Time { return time.Date(2027, 1, day, hour, minute, 0, 0, time.Local) }
	for _, c := range []struct {
		last Result
		now  time.Time
		want string
	}{
		{Result{Outcome: NotYet}, at(2, 23, 0), ""},
		{Result{Outcome: NotYet}, at(3, 7, 10), ""},
		{Result{Outcome: NotYet}, at(3, 7, 30), "The scheduled run job was missed at Jan 3 07:00"},
		{Result{Outcome: Done, Started: at(3, 9, 0), Ended: at(3, 9, 5)}, at(4, 6, 0), ""},
		{Result{Outcome: Done, Started: at(3, 6, 0), Ended: at(3, 8, 0)}, at(3, 8, 30), ""},
		{Result{Outcome: Done, Started: at(3, 9, 0), Ended: at(3, 9, 5)}, at(6, 6, 0), "The scheduled run job was missed at Jan 5 07:00"},
		{Result{Outcome: Running, Started: at(3, 7, 0)}, at(3, 7, 30), "The scheduled run job of Jan 3 07:00 was cut off"},
	} {
		s := sample(t, "linux", t.TempDir())
		c.last.Job = Run
		if err := errors.Join(save(setupFile(s.Home), s), save(jobFile(s.Home, Run, ".json"), c.last)); err != nil {
			t.Fatal(err)
		}
		if got := resultsAt(s.Home, c.now)[1].Trouble(); got != c.want {
			t.Errorf("%+v at %s: got %q", c.last, c.now, got)
		}
	}
}

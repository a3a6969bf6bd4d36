package app

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/engine"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/report"
	"pawl/pkg/task"
)

func TestEachNeedAndReportIsSentOnce(t *testing.T) {
	const topic = "a-long-made-up-topic"
	var down atomic.Bool
	received := make(chan string, 16)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); down.Load() {
			http.Error(w, r.URL.Path, http.StatusBadGateway)
		} else {
			received <- string(body)
		}
	}))
	defer server.Close()
	w := testenv.NewWorld(t)
	w.Set("system", "notify: {ntfy: '"+server.URL+"/"+topic+"'}")
	w.Set("repos", "land: approve")
	a, ctx := openHome(t, w), t.Context()
	sent := func(want string, errs ...error) {
		t.Helper()
		var got string
		for len(received) > 0 {
			got += <-received
		}
		if errs[0] != nil || (got == "") != (want == "") || !strings.Contains(got, want) || strings.Count(got, "approve t1") > strings.Count(want, "approve t1") {
			t.Fatalf("sent %q, want %q: %v", got, want, errs)
		}
	}
	run := func(text string) (err error) {
		if text != "" {
			_, _ = a.Submit(ctx, Submission{Text: text})
		}
		_, err = a.Run(ctx, engine.Options{})
		return err
	}
	down.Store(true)
	sent("", run("Add alpha"))
	sent("", a.DailyReport(ctx))
	down.Store(false)
	sent("pawl approve t1", run(""))
	sent("", run(""))
	sent("pawl approve t2", run("Add beta"))
	sent("pawl approve t1", a.DailyReport(ctx))
	sent("", a.DailyReport(ctx))
	_, err := a.Report(ctx, report.Period{Day: "2020-01-01"})
	sent("", err)
	refuseOnDisk(t, a.Config.Home.DataDir(), topic)

	saved, err := a.SavedReports()
	if err != nil || len(saved) != 2 || saved[1].Day != "2020-01-01" {
		t.Fatalf("saved: %v, %v", saved, err)
	}
	if page, err := savedPage(a.Config.Home, saved[0]); err != nil || !strings.Contains(page, "2 things need you") {
		t.Errorf("today's report: %s, %v", page, err)
	}
	if table, _ := os.ReadFile(a.Config.Home.TasksCSV()); !strings.HasPrefix(string(table), "\ufeffid,") || strings.Count(string(table), "\r\n") != 3 {
		t.Errorf("tasks.csv: %q", table)
	}
}

func TestAReportThatCatchesUpIsOfTheDayItWasDue(t *testing.T) {
	received := make(chan string, 16)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received <- string(body)
	}))
	defer server.Close()
	w := testenv.NewWorld(t)
	w.Set("system", "notify: {ntfy: '"+server.URL+"/a-long-made-up-topic'}")
	a, ctx := openHome(t, w), t.Context()
	added, _ := a.Submit(ctx, Submission{Text: "Add alpha"})
	if _, err := a.Await(ctx, added.ID); err != nil {
		t.Fatal(err)
	}
	due := a.Ledger.Today()
	year, month, day := time.Now().Date()
	morning := time.Date(year, month, day+1, 8, 0, 0, 0, time.Local)
	a.Ledger.Now = func() time.Time { return morning }
	for _, owed := range []bool{true, false} {
		if err := a.scheduledReport(ctx, morning); err != nil || len(received) != 1 {
			t.Fatal(len(received), err)
		}
		if sent := <-received; strings.Contains(sent, "calc: 1 commit") != owed {
			t.Errorf("owed: %t, and sent %q", owed, sent)
		}
	}
	if page, err := savedPage(a.Config.Home, report.Period{Day: due}); !strings.Contains(page, "Add alpha") {
		t.Errorf("saved %q, %v", page, err)
	}
}

func TestWhatLandsAfterAReportIsInTheNext(t *testing.T) {
	a, ctx := openHome(t, testenv.NewWorld(t)), t.Context()
	at := func(day, hour int) {
		a.Ledger.Now = func() time.Time { return time.Date(2030, 3, day, hour, 0, 0, 0, time.Local) }
	}
	land := func(text string) {
		added, _ := a.Submit(ctx, Submission{Text: text})
		if landed, err := a.Await(ctx, added.ID); landed.State != task.Committed {
			t.Fatal(landed, err)
		}
	}
	reported := func() string {
		r, err := a.Report(ctx, report.Period{})
		if err != nil {
			t.Fatal(err)
		}
		return r.Markdown()
	}
	at(1, 18)
	land("Add alpha")
	at(1, 19)
	reported()
	at(1, 20)
	land("Add beta")
	at(4, 19)
	for range 2 {
		if page := reported(); !strings.Contains(page, "0 commits") || !strings.Contains(page, "calc: Add beta") || strings.Contains(page, "alpha") {
			t.Error(page)
		}
	}
	if at(5, 19); strings.Contains(reported(), "beta") {
		t.Error("it is told twice")
	}
}

func TestRunsThatEndTogetherSendANeedOnce(t *testing.T) {
	var sent atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		sent.Add(1)
		time.Sleep(100 * time.Millisecond)
	}))
	defer server.Close()
	w := testenv.NewWorld(t)
	w.Set("system", "notify: {ntfy: '"+server.URL+"/a-long-made-up-topic'}")
	a := openHome(t, w)
	if _, err := a.Submit(t.Context(), Submission{Text: "Deploy to production"}); err != nil {
		t.Fatal(err)
	}
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() { a.tellNeeds(t.Context()) })
	}
	if runs.Wait(); sent.Load() != 1 {
		t.Errorf("sent %d times", sent.Load())
	}
}

// BenchmarkReport covers a year of history: 15,000 tasks, each with 8 events and 3 calls.
func BenchmarkReport(b *testing.B) {
	a := openHome(b, testenv.NewWorld(b))
	db, err := sql.Open("sqlite3", a.Config.Home.Database())
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	work, _ := json.Marshal(task.Work{Brief: strings.Repeat("A brief. ", 200), Candidate: &task.Candidate{
		Evidence: &task.Evidence{Proof: []string{"The tests pass in a clean workspace.", "The tests catch a mutant of `a.go`."}},
	}})
	if _, err = db.Exec(fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 15000)
		INSERT INTO tasks (repo, milestone, state, attempts, commit_id, day, updated, kind, est_lines, title, files, detail, instruction, work)
		SELECT 'calc', 0, iif(i %% 100, 'committed', 'parked'), 1, hex(randomblob(20)), date('%s', ((i - 15000) / 41) || ' days'), %d, 'feature', 40,
			'Add the feature that has the number ' || i, '["src/a.go","src/a_test.go"]', 'as 0123abcd', hex(randomblob(300)), '%s' FROM n;
		INSERT INTO events (task, at, day, kind, state, reason, step, millis, text)
		SELECT tasks.id, updated, day, iif(value = 8, 'failed', 'step'), state, 'VERIFY_FAIL', 'check', 1, title FROM tasks, json_each('[1,2,3,4,5,6,7,8]');
		INSERT INTO calls (at, day, repo, agent, model, role, tasks, outcome, usd)
		SELECT updated, day, repo, 'senior', '', 'review', 1, 'ok', 0.01 FROM tasks, json_each('[1,2,3]')`, a.Ledger.Today(), time.Now().UnixMilli(), work)); err != nil {
		b.Fatal(err)
	}
	for name, period := range map[string]report.Period{"daily": {}, "weekly": {Weekly: true}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if r, err := a.Report(b.Context(), period); err != nil || r.Commits == 0 {
					b.Fatal(r.Commits, err)
				}
			}
		})
	}
}

func savedPage(home config.Home, period report.Period) (string, error) {
	page, err := os.ReadFile(period.File(home))
	return string(page), err
}

package web_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

const (
	benchEpics   = 100
	benchStreams = 50
)

// seed plans 100 tasks an epic, in five milestones, and lands the first half at 30 a day.
func seed(b *testing.B, l *ledger.Ledger) {
	plan := ledger.NewPlan{Repo: "calc", Idea: strings.Repeat("An idea. ", 50)}
	var ids []task.ID
	for range benchEpics {
		epic := ledger.NewEpic{Title: "An epic", Milestones: make([]ledger.NewMilestone, 5)}
		for i := range 100 {
			spec := task.Spec{Title: "Add one more function to the calculator", Kind: task.Feature, Instruction: strings.Repeat("Write it. ", 50), Files: []string{"src/a.sh"}}
			epic.Milestones[i/20].Tasks = append(epic.Milestones[i/20].Tasks, &ledger.NewTask{Spec: spec})
			ids = append(ids, task.ID(len(ids)+1))
		}
		plan.Epics = append(plan.Epics, epic)
	}
	must(b, l.SavePlan(b.Context(), plan))
	days := slices.Collect(slices.Chunk(ids[:len(ids)/2], 30))
	for i, day := range days {
		l.Now = func() time.Time { return time.Now().AddDate(0, 0, i+1-len(days)) }
		var steps []task.ID
		for _, id := range day {
			steps = append(steps, id, id)
		}
		must(b, l.UpdateAll(b.Context(), steps, func(edit *ledger.Edit) error {
			edit.Move(map[task.State]task.State{task.Ready: task.Running, task.Running: task.Committed}[edit.State], "", "")
			return nil
		}))
	}
	l.Now = time.Now
}

// timeEach reports the median and the 99th percentile of a job's times.
func timeEach(b *testing.B, job func(turn int) time.Duration) {
	var times []time.Duration
	for b.Loop() {
		times = append(times, job(len(times)))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkServe measures a real serve, with 10,000 tasks and 50 open streams, from another process.
func BenchmarkServe(b *testing.B) {
	s := newSite(b)
	// The test binary would count its own libraries in the memory.
	s.program = filepath.Join(b.TempDir(), "pawl")
	must(b, exec.Command("go", "build", "-o", s.program, "pawl/cmd/pawl").Run())
	l, err := ledger.Open(b.Context(), config.Home(s.Home).Database())
	must(b, err)
	defer l.Close()
	seed(b, l)
	s.start().signIn(testPassword)
	var streams []<-chan task.Event
	for range benchStreams {
		streams = append(streams, s.stream(s.request("GET", "/events", "")))
	}
	for name, path := range map[string]string{
		"tasks": "/tasks", "open": "/tasks?state=running,held,handoff,parked,blocked,ready,pending", "done": "/tasks?state=committed,answered,dropped,cancelled",
		"milestone": "/tasks?milestone=m300", "backlog": "/backlog", "status": "/status", "report": "/reports/today",
	} {
		b.Run(name, func(b *testing.B) {
			timeEach(b, func(int) time.Duration {
				start := time.Now()
				response, err := http.DefaultClient.Do(s.request("GET", path, ""))
				must(b, err)
				defer response.Body.Close()
				_, _ = io.Copy(io.Discard, response.Body)
				equal(b, path, response.StatusCode, http.StatusOK)
				return time.Since(start)
			})
		})
	}
	b.Run("event", func(b *testing.B) {
		timeEach(b, func(turn int) time.Duration {
			// Spread over the 50 ms between two of serve's looks at the ledger.
			time.Sleep(time.Duration(turn*7%50) * time.Millisecond)
			start := time.Now()
			_, err := l.Update(b.Context(), 1, func(edit *ledger.Edit) error { edit.Note("now"); return nil })
			must(b, err)
			for _, events := range streams {
				equal(b, "the event", (<-events).Text, "now")
			}
			return time.Since(start)
		})
	})
	b.Run("idle", func(b *testing.B) { reportMemory(b, s.serve.Process.Pid) })
}

func reportMemory(b *testing.B, pid int) {
	for b.Loop() {
		time.Sleep(10 * time.Millisecond)
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		b.Skip("needs /proc")
	}
	for field, unit := range map[string]string{"VmRSS:": "resident-MB", "RssAnon:": "private-MB"} {
		var kilobytes float64
		_, rest, _ := strings.Cut(string(status), field)
		_, _ = fmt.Sscan(rest, &kilobytes)
		b.ReportMetric(kilobytes/1024, unit)
	}
	b.ReportMetric(0, "ns/op")
}

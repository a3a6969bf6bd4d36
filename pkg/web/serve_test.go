package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/task"
)

// idleTime is several of a run's ticks.
const idleTime = time.Second

func TestServeNeedsAFrontEndAndRunsOnce(t *testing.T) {
	t.Parallel()
	s := &site{World: testenv.NewWorld(t), t: t, called: map[string]bool{}}
	fails := func(exit int, why, stdin string, args ...string) {
		t.Helper()
		out, got := s.try(stdin, args...)
		contains(t, out, why)
		equal(t, "the exit status", got, exit)
	}
	fails(2, "pawl password", "", "serve")
	fails(2, "8 characters", "short\n", "password")
	fails(2, "one line", testPassword+"\nmore\n", "password")
	s.pawl("\ufeff"+testPassword+"\r\n", "password")
	fails(2, "a host and a port", "", "serve", "--listen", ":0")
	s.start()
	s.signIn(testPassword)
	fails(3, "already running", "", "serve", "--listen", "127.0.0.1:0")

	must(t, s.serve.Process.Signal(os.Interrupt))
	must(t, s.serve.Wait())
	s.Set("system", "web: {hosts: ['https://pc.example']}")
	fails(2, "system.yaml:4", "", "serve")
}

func TestEitherFrontEndRunsWithoutTheOther(t *testing.T) {
	t.Parallel()
	var polled atomic.Bool
	botAPI := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		polled.CompareAndSwap(false, strings.HasSuffix(r.URL.Path, "/getUpdates"))
		time.Sleep(20 * time.Millisecond)
		fmt.Fprint(w, `{"ok": true, "result": []}`)
	}))
	defer botAPI.Close()
	s := &site{World: testenv.NewWorld(t), t: t, called: map[string]bool{}}
	s.Set("system", fmt.Sprintf("telegram: {allowed_users: [1], api_url: %q}", botAPI.URL))
	botOnly := s.command("serve")
	botOnly.Env = append(botOnly.Env, "PAWL_TELEGRAM_TOKEN=1:made-up")
	must(t, botOnly.Start())
	defer func() { _ = botOnly.Process.Kill() }()
	eventually(t, "the bot", polled.Load)
	must(t, botOnly.Process.Signal(os.Interrupt))
	must(t, botOnly.Wait())

	// With no token the bot fails at once.
	s.pawl(testPassword, "password")
	s.start()
	time.Sleep(idleTime)
	s.signIn(testPassword)
}

func TestKillMidTaskLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Idea("planned")
	s.pawl("", "plan")
	release := s.holdAgent("true", "honest")
	post[task.Task](s.start(), "/tasks", `{"text": "Add alpha"}`)
	eventually(t, "the agent", func() bool { return s.Calls("implement") == 1 })
	calls := s.Calls("")
	s.kill()
	release()

	s.start()
	time.Sleep(idleTime)
	equal(t, "calls after a restart", s.Calls(""), calls)
	equal(t, "the stalled task", get[status](s, "/status").Stalled[0].ID, 2)
	equal(t, "stalled", get[shown](s, "/tasks/t2").Stalled, true)
	post[struct{}](s, "/continue", "")
	equal(t, "attempts", s.await("t2", task.Committed).Attempts, 1)
	equal(t, "commits", s.Git("rev-list", "--count", "main"), "2")
	equal(t, "calls for planned work", s.Calls("implement planned"), 0)
}

func TestKillWhileAnApprovalWaitsLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Set("repos", "land: approve")
	post[task.Task](s.start(), "/tasks", `{"text": "Add alpha"}`)
	held, calls := s.await("t1", task.Held), s.Calls("")
	s.kill()

	equal(t, "approved", post[app.Decided](s.start(), "/tasks/t1/approve", offerOf(held)).Approved, true)
	s.kill()
	equal(t, "a repeat", post[app.Decided](s.start(), "/tasks/t1/approve", offerOf(held)).Repeat, true)
	s.await("t1", task.Committed)
	equal(t, "the tree", s.Git("rev-parse", "main^{tree}"), held.Work.Candidate.Evidence.Tree)
	equal(t, "commits", s.Git("rev-list", "--count", "main"), "2")
	equal(t, "calls", s.Calls(""), calls)
}

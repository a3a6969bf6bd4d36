//go:build !windows

package engine_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pawl/pkg/internal/loophub"
	"pawl/pkg/task"
)

type serve = func(http.ResponseWriter)

func refusal(status int, message string, headers ...string) func(http.ResponseWriter, serve) {
	return func(w http.ResponseWriter, _ serve) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		loophub.Refuse(w, status, message)
	}
}

func invalid(reason string) func(http.ResponseWriter, serve) {
	return func(w http.ResponseWriter, _ serve) { loophub.Invalid(w, reason) }
}

func TestExactlyOnePullRequestAfterAFault(t *testing.T) {
	for name, c := range map[string]struct {
		request string
		fault   func(http.ResponseWriter, serve)
		// held is what the task says if it has to wait for another run.
		held, title string
	}{
		"the reply is lost":            {request: loophub.CreatePull, fault: loophub.LoseReply},
		"the reply to a push is lost":  {request: loophub.Push, fault: loophub.LoseReply},
		"a push fails":                 {request: loophub.Push, fault: refusal(500, ""), held: "cannot push"},
		"a server error":               {request: loophub.CreatePull, fault: refusal(502, "Bad Gateway"), held: "the next run sees to its pull request"},
		"a short secondary limit":      {request: loophub.CreatePull, fault: refusal(403, "You have exceeded a secondary rate limit", "Retry-After", "1")},
		"a short 429":                  {request: loophub.CreatePull, fault: refusal(429, "Slow down", "Retry-After", "1")},
		"no permission":                {request: loophub.CreatePull, fault: refusal(403, "Resource not accessible"), held: "must be allowed to write the pull requests of acme/calc"},
		"a redirect":                   {request: loophub.CreatePull, fault: refusal(301, "Moved", "Location", "/api/repos/acme/calc/pulls"), held: "has moved"},
		"a 200 in place of a 201":      {request: loophub.CreatePull, fault: refusal(200, ""), held: "opened no pull request"},
		"422, no commits between":      {request: loophub.CreatePull, fault: invalid("No commits between main and x"), held: "no commits between"},
		"422, the body is too long":    {request: loophub.CreatePull, fault: invalid("body is too long (maximum is 65536 characters)")},
		"422, no drafts":               {request: loophub.CreatePull, fault: invalid("Draft pull requests are not supported in this repository."), title: "Draft: "},
		"422, no drafts, said on top":  {request: loophub.CreatePull, fault: refusal(422, "Draft pull requests are not supported in this repository."), title: "Draft: "},
		"422, for some further reason": {request: loophub.CreatePull, fault: invalid("Something new"), held: "Something new"},
		"422, it already exists": {request: loophub.CreatePull, fault: func(w http.ResponseWriter, serve serve) {
			serve(httptest.NewRecorder())
			loophub.Invalid(w, "A pull request already exists for acme:x.")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newHubWorld(t)
			w.approved()
			w.hub.Once(c.request, c.fault)
			if w.run(); c.held != "" {
				w.expect(1, task.Held, task.Environment, c.held)
				if needs := must(w.app().Status(t.Context())).Needs; len(needs) != 1 || needs[0].Task != 1 || needs[0].Next == "" {
					t.Errorf("needs: %+v", needs)
				}
				w.run()
			}
			if p := w.landedOnce(); p.Title != c.title+"Add alpha" || p.Draft != (c.title == "") {
				t.Errorf("%+v", p)
			}
		})
	}
}

func TestABodyThatCouldNotBeUpdatedIsUpdatedLater(t *testing.T) {
	const update = "PATCH /api/repos/acme/calc/pulls/1"
	for name, fault := range map[string]func(http.ResponseWriter, serve){"refused": refusal(502, "Bad Gateway"), "reply lost": loophub.LoseReply} {
		t.Run(name, func(t *testing.T) {
			w := halfway(t)
			calls := w.Calls("")
			w.hub.Once(update, fault)
			w.run()
			w.expect(2, task.Held, task.Environment, "the next run sees to its pull request")
			w.run()
			if w.expect(2, task.Committed, "", ""); w.Calls("") != calls {
				t.Error("an agent was called")
			}
			has(t, w.pulls("Add alpha, Add beta")[0].Body, "### t1", "### t2")
		})
	}
}

func TestALongLimitIsObeyedAcrossRuns(t *testing.T) {
	reset := fmt.Sprint(time.Now().Add(time.Hour).Unix())
	for name, limit := range map[string]func(http.ResponseWriter, serve){
		"retry-after": refusal(403, "secondary rate limit", "Retry-After", "600"),
		"reset":       refusal(403, "API rate limit exceeded", "X-RateLimit-Limit", "5000", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset),
		"no header":   refusal(429, "Too many"),
	} {
		t.Run(name, func(t *testing.T) {
			w := newHubWorld(t)
			w.approved()
			w.hub.Once(loophub.CreatePull, limit)
			w.run()
			asked := w.hub.Requests("")
			w.run()
			if w.expect(1, task.Held, task.Environment, "rate limit"); w.hub.Requests("") != asked {
				t.Error("GitHub was asked again before the limit passed")
			}
			if err := w.app().Ledger.SetFact(t.Context(), "github limit "+w.hub.URL+"/api", "1 1"); err != nil {
				t.Fatal(err)
			}
			w.run()
			w.landedOnce()
		})
	}
}

func TestAPullRequestThatEndedUnseenIsNotOpenedAgain(t *testing.T) {
	for name, end := range map[string]func(*loophub.Hub){
		"closed": func(hub *loophub.Hub) { hub.Change(1, func(p *loophub.Pull) { p.State = "closed" }) },
		"merged, and its branch deleted": func(hub *loophub.Hub) {
			hub.Merge(1)
			hub.Git("branch", "-D", hub.Pulls()[0].Head.Ref)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newHubWorld(t)
			w.approved()
			w.hub.Once(loophub.CreatePull, func(reply http.ResponseWriter, serve serve) {
				w.hub.Meddle(func(_ string, reply http.ResponseWriter, _ func(http.ResponseWriter)) {
					loophub.Refuse(reply, 503, "Down")
				})
				loophub.LoseReply(reply, serve)
			})
			w.run()
			w.expect(1, task.Held, task.Environment, "")
			w.hub.Meddle(nil)
			end(w.hub)
			w.run()
			if w.pulls("Add alpha"); w.expect(1, task.Committed, "", "").PullRequest.Number != 1 {
				t.Error("the receipt does not name it")
			}
		})
	}
}

func TestABranchThatWasMergedBeforeItsPullRequestGetsNone(t *testing.T) {
	w := newHubWorld(t)
	w.approved()
	w.hub.Once(loophub.CreatePull, func(reply http.ResponseWriter, serve serve) {
		w.hub.Git("update-ref", "refs/heads/main", w.hub.Git("branch", "--list", "pawl/*"))
		serve(reply)
	})
	w.run()
	w.pulls()
	has(t, w.expect(1, task.Committed, "", "").Proposal(), "main already had")
}

func TestNoAgentIsCalledWhileGitHubCannotBeReached(t *testing.T) {
	w := newHubWorld(t)
	w.hub.Meddle(func(_ string, reply http.ResponseWriter, _ serve) { loophub.Refuse(reply, 503, "Down") })
	w.plan("alpha")
	w.run()
	if w.expect(1, task.Ready, task.Environment, "cannot fetch origin/main"); w.Calls("") != 1 {
		t.Error("more than the plan was paid for")
	}
}

// The run that pushes is killed at each write to the ledger, and before and after GitHub acts on each request.
func TestKilledAtEveryStepOfAPullRequest(t *testing.T) {
	for name, c := range map[string]struct {
		moments int
		kill    func(*hubWorld, int) bool
	}{
		"ledger":           {13, func(w *hubWorld, at int) bool { return doomed(w.t, w.World, at) }},
		"before a request": {11, func(w *hubWorld, at int) bool { return killAtRequest(w, at, false) }},
		"after a request":  {11, func(w *hubWorld, at int) bool { return killAtRequest(w, at, true) }},
	} {
		for at := 1; at <= c.moments; at++ {
			t.Run(fmt.Sprint(name, " ", at), func(t *testing.T) {
				w := newHubWorld(t)
				w.approved()
				killed := c.kill(w, at)
				if t.Log("killed:", killed); killed && at == c.moments || !killed && at == 1 {
					t.Error("the moments that were tried are not all that a run has")
				}
				w.run()
				has(t, w.landedOnce().Body, "### t1")
			})
		}
	}
}

// killAtRequest kills a run by SIGKILL during one of its requests. The git that it started lives on.
func killAtRequest(w *hubWorld, at int, served bool) (killed bool) {
	command := exec.Command(os.Args[0])
	command.Env = append(os.Environ(), "DOOMED_HOME="+w.Home)
	started, ended := make(chan struct{}), make(chan struct{})
	var requests atomic.Int64
	w.hub.Meddle(func(name string, reply http.ResponseWriter, serve serve) {
		// A fetch counts once, by its first request.
		if strings.HasSuffix(name, "git-upload-pack") || requests.Add(1) != int64(at) {
			serve(reply)
			return
		}
		if <-started; served {
			serve(httptest.NewRecorder())
		}
		_ = command.Process.Kill()
		<-ended
		panic(http.ErrAbortHandler)
	})
	if err := command.Start(); err != nil {
		w.t.Fatal(err)
	}
	close(started)
	err := command.Wait()
	close(ended)
	w.hub.Meddle(nil)
	if killed = requests.Load() >= int64(at); err != nil && !killed {
		w.t.Fatal(err)
	}
	return killed
}

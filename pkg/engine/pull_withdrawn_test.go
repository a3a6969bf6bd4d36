//go:build !windows

package engine_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"pawl/pkg/app"
	"pawl/pkg/engine"
	"pawl/pkg/internal/loophub"
	"pawl/pkg/task"
)

func refusedWith[T any](t *testing.T, says string) func(T, error) {
	return func(_ T, err error) {
		t.Helper()
		has(t, fmt.Sprint(err), says)
	}
}

func (w *hubWorld) files(p loophub.Pull) string {
	return w.hub.Git("log", "--name-only", "--format=", "main.."+p.Head.SHA)
}

func TestAPushedCommitThatWasGivenUpReachesNoPullRequest(t *testing.T) {
	for name, giveUp := range map[string]func(*hubWorld){
		"cancelled": func(w *hubWorld) { has(w.t, must(w.app().Cancel(w.t.Context(), 1)).Detail, "stays on pawl/m1-") },
		"rejected":  func(w *hubWorld) { must(w.app().Decide(w.t.Context(), 1, app.Choice{Why: "wrong"})) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newHubWorld(t)
			w.Set("repos", "unattended_pr: true")
			w.On("implement.alpha", `honest; echo old > OLD.md`)
			w.plan("alpha", "beta")
			w.hub.Meddle(func(name string, reply http.ResponseWriter, serve serve) {
				if name == loophub.CreatePull {
					loophub.Refuse(reply, 502, "Bad Gateway")
				} else {
					serve(reply)
				}
			})
			w.run()
			w.expect(1, task.Held, task.Environment, "is pushed")
			w.expect(2, task.Held, task.Environment, "is pushed")
			w.hub.Meddle(nil)
			giveUp(w)
			w.run()
			has(t, w.pulls("Add beta")[0].Body, "### t2", "!### t1")
			w.On("implement.alpha", `honest; echo new > NEW.md`)
			must(w.app().Retry(t.Context(), 1))
			w.run()
			p := w.pulls("Add beta, Add alpha")[0]
			if has(t, w.files(p), "NEW.md", "!OLD.md"); w.expect(1, task.Committed, "", "").Commit != p.Head.SHA {
				t.Error("the task names the old commit")
			}
		})
	}
}

func TestARetryAfterAPushNeedsItsOwnApproval(t *testing.T) {
	w := newHubWorld(t)
	w.approved()
	w.hub.Once(loophub.CreatePull, refusal(502, "Bad Gateway"))
	w.run()
	must(w.app().Cancel(t.Context(), 1))
	must(w.app().Retry(t.Context(), 1))
	w.On("implement.alpha", `honest; echo new > NEW.md`)
	w.run()
	w.pulls()
	w.approve(1)
	w.run()
	has(t, w.files(w.pulls("Add alpha")[0]), "NEW.md")
}

func TestACommitInAnOpenPullRequestCannotBeCancelled(t *testing.T) {
	w := halfway(t)
	w.hub.Once("PATCH /api/repos/acme/calc/pulls/1", refusal(502, "Bad Gateway"))
	w.run()
	refusedWith[task.Task](t, "`pawl undo t2`")(w.app().Cancel(t.Context(), 2))
	refusedWith[app.Decided](t, "`pawl undo t2`")(w.app().Decide(t.Context(), 2, app.Choice{}))
	w.run()
	w.expect(2, task.Committed, "", "")
}

// stopDuringPush ends a run once GitHub has taken its push, and before it has the reply.
func (w *hubWorld) stopDuringPush() {
	ctx, stop := context.WithCancel(w.t.Context())
	defer stop()
	w.hub.Once(loophub.Push, func(_ http.ResponseWriter, serve serve) {
		serve(httptest.NewRecorder())
		stop()
		panic(http.ErrAbortHandler)
	})
	_, _ = w.app().Run(ctx, engine.Options{})
}

func TestNothingIsBuiltOnACommitThatWasGivenUpTooLate(t *testing.T) {
	w := halfway(t)
	before := w.hub.Pulls()[0].Head
	w.stopDuringPush()
	must(w.app().Cancel(t.Context(), 2))
	must(w.app().Retry(t.Context(), 2))
	calls := w.Calls("")
	w.run()
	if w.expect(2, task.Ready, task.Environment, "before it was given up"); w.Calls("") != calls {
		t.Error("an agent was called")
	}
	w.hub.Git("update-ref", "refs/heads/"+before.Ref, before.SHA)
	w.run()
	w.approve(2)
	w.run()
	w.pulls("Add alpha, Add beta")
}

func TestAStopDuringThePushWritesNothingMore(t *testing.T) {
	w := newHubWorld(t)
	w.approved()
	w.stopDuringPush()
	if w.expect(1, task.Held, "", ""); w.hub.Requests(loophub.CreatePull) > 0 {
		t.Fatal("a pull request was opened after the stop")
	}
	w.run()
	w.landedOnce()
}

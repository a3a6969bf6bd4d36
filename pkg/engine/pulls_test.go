//go:build !windows

package engine_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pawl/pkg/app"
	"pawl/pkg/engine"
	"pawl/pkg/internal/loophub"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/task"
)

// hubWorld is a world with `land: pr`. However a test ends, the user's branch and files must be as they were.
type hubWorld struct {
	*testenv.World
	t   *testing.T
	hub *loophub.Hub
}

func newHubWorld(t *testing.T) *hubWorld {
	t.Parallel()
	w := &hubWorld{World: newWorld(t), t: t}
	w.hub = loophub.New(t, w.World)
	w.Set("repos", "land: pr")
	private := w.Commit("Not for publication", testenv.Files{"private.txt": "mine\n"})
	t.Cleanup(func() {
		if w.Git("for-each-ref", "--format=%(objectname)", "refs/heads") != private || w.Git("status", "--porcelain") != "" {
			t.Error("the user's branches or files changed")
		}
		if w.hub.Git("cat-file", "-t", private) != "" {
			t.Error("the user's own commit was published")
		}
	})
	return w
}

func (w *hubWorld) app() *app.App { return open(w.t, w.World) }
func (w *hubWorld) run()          { must(w.app().Run(w.t.Context(), engine.Options{})) }

func (w *hubWorld) plan(tasks ...string) {
	w.Idea(tasks...)
	must(w.app().Plan(w.t.Context()))
}

func (w *hubWorld) approve(id task.ID) {
	w.t.Helper()
	w.expect(id, task.Held, task.Approval, "")
	must(w.app().Decide(w.t.Context(), id, app.Choice{Approve: true}))
}

// approved takes an issue as far as t1's approval. The next run opens its pull request.
func (w *hubWorld) approved() (address string) {
	address = w.hub.AddIssue(loophub.Issue{Title: "Add alpha", Body: "It is missing."})
	must(w.app().SubmitIssue(w.t.Context(), address, task.Oneshot))
	w.run()
	w.approve(1)
	return address
}

func (w *hubWorld) expect(id task.ID, state task.State, reason task.Reason, says string) app.Detail {
	w.t.Helper()
	d := must(w.app().Show(w.t.Context(), id))
	if d.State != state || d.Reason != reason || !strings.Contains(d.Detail, says) {
		w.t.Fatalf("%s is %s: %s\nwant %s %s %q\n%s", id, d.Standing(), d.Detail, state, reason, says, d.History())
	}
	return d
}

// pulls checks each pull request's commits, given as their subjects, the oldest first.
func (w *hubWorld) pulls(want ...string) []loophub.Pull {
	w.t.Helper()
	pulls := w.hub.Pulls()
	if len(pulls) != len(want) {
		w.t.Fatalf("%d pull requests, want %d", len(pulls), len(want))
	}
	for i, p := range pulls {
		got := strings.ReplaceAll(w.hub.Git("log", "--reverse", "--no-merges", "--format=%s", "main.."+p.Head.SHA), "\n", ", ")
		if got != want[i] || p.Base.Ref != "main" {
			w.t.Fatalf("#%d into %s has %q, want %q", p.Number, p.Base.Ref, got, want[i])
		}
	}
	return pulls
}

// landedOnce checks what must follow approved, whatever came in between.
func (w *hubWorld) landedOnce() loophub.Pull {
	w.t.Helper()
	d := w.expect(1, task.Committed, "", "")
	p := w.pulls("Add alpha")[0]
	if r := d.PullRequest; r == nil || r.URL != p.URL || r.Commit != p.Head.SHA || d.Commit != p.Head.SHA || !r.Pushed {
		w.t.Errorf("the receipt is %+v, and the pull request %+v", r, p)
	}
	if branches := w.hub.Git("branch", "--list", "pawl/*"); branches != p.Head.Ref || w.Calls("") != 1 {
		w.t.Errorf("%d calls, and the branches %q", w.Calls(""), branches)
	}
	return p
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if wanted, absent := strings.CutPrefix(part, "!"); strings.Contains(text, wanted) == absent {
			t.Errorf("%q does not hold of:\n%s", part, text)
		}
	}
}

func TestAMilestoneStacksOnOnePullRequest(t *testing.T) {
	w := newHubWorld(t)
	w.On("implement.beta", "[ -f src/alpha.sh ] && [ ! -f private.txt ] && honest")
	w.plan("alpha", "beta::alpha")
	w.run()
	if w.pulls(); w.hub.Requests(loophub.Push) > 0 {
		t.Fatal("pushed without an approval")
	}
	w.approve(1)
	w.run()
	branch := w.pulls("Add alpha")[0].Head.Ref
	w.hub.Change(1, func(p *loophub.Pull) {
		p.Body = "Before.\r\n" + strings.ReplaceAll(p.Body, "\n", "\r\n") + "\r\nAfter."
	})
	w.hub.Commit(branch, "A colleague's touch", testenv.Files{"NOTES.md": "x\n"})
	w.approve(2)
	w.run()
	p := w.pulls("Add alpha, A colleague's touch, Add beta")[0]
	has(t, p.Body, "Before.", "After.", "### t1", "### t2", "Proved: ", "Review by senior: approve", "Approved by a person", "!Closes")
	if !p.Draft || p.Title != "First steps" || strings.Count(p.Body, "### t1") != 1 || !strings.HasPrefix(branch, "pawl/m1-first-steps-") {
		t.Errorf("%+v", p)
	}
}

func TestTasksThatLandTogetherShareThePullRequest(t *testing.T) {
	w := newHubWorld(t)
	w.Set("repos", "unattended_pr: true")
	w.Set("repos", "push: true")
	w.plan("alpha", "beta", "gamma", "delta")
	w.run()
	pulls := w.hub.Pulls()
	if len(pulls) != 1 || w.hub.Git("rev-list", "--count", "main.."+pulls[0].Head.Ref) != "4" || w.Calls("implement") != 4 {
		t.Fatalf("%+v", pulls)
	}
	has(t, pulls[0].Body, "### t1", "### t2", "### t3", "### t4", "!Approved by a person")
}

func TestNothingIsPushedWithoutADiffThatPasses(t *testing.T) {
	w := newHubWorld(t)
	w.Set("repos", "unattended_pr: true")
	w.Set("system", "max_attempts: 1")
	w.On("implement.idle", "true")
	w.On("implement.red", "honest; broken")
	w.plan("idle", "red")
	w.run()
	w.expect(1, task.Parked, task.NoChanges, "")
	w.expect(2, task.Parked, task.VerifyFail, "")
	if w.pulls(); w.hub.Requests(loophub.Push) > 0 {
		t.Error("something was pushed")
	}
}

// noAlpha passes until a change adds alpha.
var noAlpha = testenv.Files{"tests/none.test.sh": "[ ! -f src/alpha.sh ]\n"}

func TestAMovedBaseIsVerifiedAgain(t *testing.T) {
	t.Run("and still passes", func(t *testing.T) {
		w := newHubWorld(t)
		w.approved()
		moved := w.hub.Commit("main", "Moved", testenv.Files{"NOTES.md": "x\n"})
		if w.run(); w.hub.Git("rev-parse", w.landedOnce().Head.SHA+"^") != moved {
			t.Error("the commit is not on the new base")
		}
	})
	t.Run("during the verification, and fails", func(t *testing.T) {
		w := newHubWorld(t)
		w.approved()
		fetches := 0
		w.hub.Meddle(func(name string, reply http.ResponseWriter, serve func(http.ResponseWriter)) {
			if strings.HasSuffix(name, "/info/refs") {
				if fetches++; fetches == 2 {
					w.hub.Commit("main", "Moved", noAlpha)
				}
			}
			serve(reply)
		})
		w.run()
		has(t, w.expect(1, task.Parked, task.VerifyFail, "").History(), "does not work together with newer commits")
		if w.pulls(); w.hub.Requests(loophub.Push) > 0 {
			t.Error("something was pushed")
		}
	})
}

// halfway is a milestone whose first task is in pull request 1, and whose second waits for approval.
func halfway(t *testing.T) *hubWorld {
	w := newHubWorld(t)
	w.plan("alpha", "beta::alpha")
	w.run()
	w.approve(1)
	w.run()
	w.approve(2)
	return w
}

func TestTheBaseMovesUnderAnOpenPullRequest(t *testing.T) {
	t.Run("cleanly", func(t *testing.T) {
		w := halfway(t)
		moved := w.hub.Commit("main", "Moved", testenv.Files{"NOTES.md": "x\n"})
		w.run()
		if head := w.pulls("Add alpha, Add beta")[0].Head.SHA; w.hub.Git("merge-base", "main", head) != moved {
			t.Error("the new base was not merged in")
		}
	})
	for name, c := range map[string]struct {
		files  testenv.Files
		reason task.Reason
		says   string
	}{
		"into a conflict": {testenv.Files{"src/alpha.sh": "other\n"}, task.Environment, "conflicts with main in src/alpha.sh"},
		"into a failure":  {noAlpha, task.BaseRed, "comes of merging its base"},
	} {
		t.Run(name, func(t *testing.T) {
			w := halfway(t)
			calls := w.Calls("")
			w.hub.Commit("main", "Moved", c.files)
			w.run()
			w.expect(2, task.Held, c.reason, c.says)
			if w.pulls("Add alpha"); w.Calls("") != calls {
				t.Error("an agent was called")
			}
		})
	}
}

func TestThePullRequestEndsMidMilestone(t *testing.T) {
	t.Run("merged", func(t *testing.T) {
		w := halfway(t)
		w.hub.Merge(1)
		w.run()
		has(t, w.pulls("Add alpha", "Add beta")[1].Body, "### t2", "!### t1")
	})
	t.Run("merged in the instant before the push", func(t *testing.T) {
		w := halfway(t)
		w.hub.Once(loophub.Push, func(reply http.ResponseWriter, serve func(http.ResponseWriter)) {
			w.hub.Merge(1)
			serve(reply)
		})
		w.run()
		if w.pulls("Add alpha", "Add beta"); w.expect(2, task.Committed, "", "").PullRequest.Number != 2 {
			t.Error("the receipt names the merged one")
		}
	})
	t.Run("merged by hand and closed", func(t *testing.T) {
		w := halfway(t)
		w.hub.SquashByHand(1)
		w.hub.Change(1, func(p *loophub.Pull) { p.State = "closed" })
		w.run()
		w.pulls("Add alpha", "Add beta")
	})
	t.Run("closed, then reopened", func(t *testing.T) {
		w := halfway(t)
		w.hub.Change(1, func(p *loophub.Pull) { p.State = "closed" })
		w.run()
		w.expect(2, task.Held, task.Environment, "closed without being merged")
		w.hub.Change(1, func(p *loophub.Pull) { p.State = "open" })
		w.run()
		w.pulls("Add alpha, Add beta")
	})
}

func TestALaterMilestoneBuildsOnAnEarlierOne(t *testing.T) {
	start := func(t *testing.T) *hubWorld {
		w := newHubWorld(t)
		w.Set("repos", "unattended_pr: true")
		w.Set("system", "runway_days: 0")
		w.On("plan", `echo '{"epics": [{"title": "Grow", "milestones": [{"title": "One", '"$(tasks alpha)"'}, {"title": "Two", '"$(tasks beta)"'}]}]}'`)
		w.On("implement.beta", "[ -f src/alpha.sh ] && honest")
		w.plan()
		must(w.app().Run(t.Context(), engine.Options{Limit: 1}))
		return w
	}
	t.Run("that is open", func(t *testing.T) {
		w := start(t)
		w.run()
		has(t, w.pulls("Add alpha", "Add alpha, Add beta")[1].Body, "builds on #1")
		has(t, string(must(os.ReadFile(filepath.Join(w.Agent, "prompt.brief.beta")))), "alpha.sh", "!private.txt")
	})
	t.Run("that is merged", func(t *testing.T) {
		w := start(t)
		w.hub.Merge(1)
		w.run()
		has(t, w.pulls("Add alpha", "Add beta")[1].Body, "!builds on")
	})
	t.Run("but not one that was turned down", func(t *testing.T) {
		w := start(t)
		calls := w.Calls("")
		w.hub.Change(1, func(p *loophub.Pull) { p.State = "closed" })
		w.run()
		if w.expect(2, task.Ready, task.Environment, "closed without being merged"); w.Calls("") != calls {
			t.Error("an agent was called")
		}
	})
}

func TestATaskWaitsForTheMergeOfWhatItNeedsFromAnotherEpic(t *testing.T) {
	w := newHubWorld(t)
	w.Set("repos", "unattended_pr: true")
	w.On("plan", `echo '{"epics": [{"title": "A", "milestones": [{"title": "One", '"$(tasks alpha)"'}]}, {"title": "B", "milestones": [{"title": "Two", '"$(tasks beta::alpha)"'}]}]}'`)
	w.On("implement.beta", "[ -f src/alpha.sh ] && honest")
	w.plan()
	w.run()
	w.expect(2, task.Ready, task.Environment, "it needs t1")
	w.hub.Merge(1)
	w.run()
	w.pulls("Add alpha", "Add beta")
}

func TestWorkThatWasTurnedDownCanBeAskedForAgain(t *testing.T) {
	w := newHubWorld(t)
	w.Set("repos", "unattended_pr: true")
	w.plan("alpha")
	w.run()
	w.plan("alpha")
	w.expect(2, task.Dropped, task.Duplicate, "")
	w.hub.Change(1, func(p *loophub.Pull) { p.State = "closed" })
	w.plan("alpha")
	w.expect(3, task.Ready, "", "")
}

func TestWhatComesAfterATaskInAPullRequest(t *testing.T) {
	undone := func(t *testing.T, meanwhile func(*loophub.Hub)) *hubWorld {
		w := newHubWorld(t)
		w.approved()
		w.run()
		meanwhile(w.hub)
		a := w.app()
		must(a.Await(t.Context(), must(a.Undo(t.Context(), 1)).ID))
		return w
	}
	t.Run("an undo joins it while it is open", func(t *testing.T) {
		w := undone(t, func(*loophub.Hub) {})
		has(t, w.pulls(`Add alpha, Revert "Add alpha" (t1)`)[0].Body, "!Closes")
	})
	t.Run("an undo gets its own once it is merged", func(t *testing.T) {
		w := undone(t, func(hub *loophub.Hub) { hub.Merge(1) })
		has(t, w.pulls("Add alpha", `Revert "Add alpha" (t1)`)[1].Title, "Revert")
	})
	t.Run("an undo is dropped once it is closed", func(t *testing.T) {
		w := undone(t, func(hub *loophub.Hub) { hub.Change(1, func(p *loophub.Pull) { p.State = "closed" }) })
		w.expect(2, task.Dropped, task.AlreadyDone, "nothing to undo")
		w.pulls("Add alpha")
	})
	t.Run("a follow-up joins it", func(t *testing.T) {
		w := newHubWorld(t)
		w.approved()
		w.run()
		must(w.app().Followup(t.Context(), 1, "Add beta", "", ""))
		w.run()
		w.approve(2)
		w.run()
		w.pulls("Add alpha, Add beta")
	})
	t.Run("its issue gets a new task only once it is closed", func(t *testing.T) {
		w := newHubWorld(t)
		address := w.approved()
		w.run()
		first := must(w.app().SubmitIssue(t.Context(), address, ""))
		w.hub.Change(1, func(p *loophub.Pull) { p.State = "closed" })
		if second := must(w.app().SubmitIssue(t.Context(), address, "")); !first.Repeat || second.Repeat || second.Task.ID != 2 {
			t.Errorf("%+v, then %+v", first, second)
		}
	})
}

package drivers_test

import (
	"math"
	"strings"
	"testing"

	"pawl/pkg/agent"
	model "pawl/pkg/internal/modelserver"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/task"
)

func TestSessionIsKeptOnlyForAPersonsFollowUp(t *testing.T) {
	forEachCLI(t, func(t *testing.T, driver string) {
		a := standIn{Stream: recording(t, driver, "write")}.agent(t, driver)
		for role, kept := range map[task.Role]bool{task.RoleImplement: true, task.RoleAsk: true, task.RoleReview: false} {
			if result := a.Run(t.Context(), newCall(t, role)); (result.Session.ID != "") != kept {
				t.Errorf("%s: got %+v", role, result)
			}
		}
	})
}

func TestOddSessionReachesNoArgument(t *testing.T) {
	forEachCLI(t, func(t *testing.T, driver string) {
		call := newCall(t, task.RoleImplement)
		call.Session = task.Session{Agent: "mine", ID: "--odd"}
		if given := observe(t, standIn{}.entry(t, driver), call); strings.Contains(agent.JSON(given.Args), "--odd") {
			t.Errorf("got %q", given.Args)
		}
	})
}

// testResume follows a call up from another folder, as pooled workspaces do, and then follows up one that is gone.
func testResume(t *testing.T, r *rig) {
	r.call.Prompt = "The first prompt."
	first, _ := r.run(t)
	if first.Session.ID == "" {
		t.Fatal("the call named no conversation")
	}
	r.call.Policy.Writable = []string{r.repo.Dir} // as with the sandbox off, where a CLI could go back to it
	for _, session := range []task.Session{first.Session, {Agent: "mine", ID: "22222222-2222-4222-8222-222222222222"}} {
		r.repo = testenv.NewRepo(t, testenv.Files{"keep.txt": "other text\n"})
		r.call.Dir, r.call.Policy.Workspace, r.call.Session, r.call.Prompt = r.repo.Dir, r.repo.Dir, session, "The second prompt."
		r.server.Play(model.Steps(model.Write("hello.txt", "hello\n"), model.Shell("touch shell.txt"), model.Say("Done.")))
		result, _ := r.run(t)
		if changes := r.repo.Git("status", "--porcelain"); result.Answer != "Done." || result.Session.ID == "" || changes != "?? hello.txt\n?? shell.txt" {
			t.Fatalf("%v: changes: %q", session, changes)
		}
		checkUsage(t, newAgent(t, r.entry).Capabilities(), result.Usage, 3)
		if cost := first.Usage.USD; cost != nil && math.Abs(*result.Usage.USD-3**cost) > 1e-9 {
			t.Errorf("one reply cost %v, and three %v", *cost, *result.Usage.USD)
		}
		requests := r.server.Requests()
		if remembered := strings.Contains(requests[len(requests)-1].Prompt, "The first prompt."); remembered != (session == first.Session) {
			t.Errorf("%v: was the first prompt remembered: %v", session, remembered)
		}
	}
}

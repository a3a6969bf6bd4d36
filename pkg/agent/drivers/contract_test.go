package drivers_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pawl/pkg/agent"
	model "pawl/pkg/internal/modelserver"
	"pawl/pkg/task"
)

const (
	verdict = `{"reviews":[{"task":"t1","verdict":"approve","reason":"café \"ok\""}]}`
	banner  = "API Error: 429 You exceeded your current quota. Usage limit reached, resets in 2h. 401 Invalid API key"
)

// A scenario is one clause of the contract that every driver keeps. TestRealCLIs plays its script to the real
// program, and TestContract replays what that program printed.
type scenario struct {
	name    string
	role    task.Role
	script  func() model.Script
	failure agent.Failure
	answer  string
	denied  string // a part of the one denial
	wrote   bool   // hello.txt appears
	// patient marks an error that is classed only after some seconds of retries.
	patient bool
}

func steps(steps ...model.Step) func() model.Script {
	return func() model.Script { return model.Steps(steps...) }
}

// failOnce is a script with one passing error.
func failOnce() model.Script {
	failed := false
	return func(model.Request) model.Step {
		if failed {
			return model.Say("Done.")
		}
		failed = true
		return model.Fail(model.Outage)
	}
}

var contract = []scenario{
	{name: "write", role: task.RoleImplement, answer: "Done.", wrote: true,
		script: steps(model.Write("hello.txt", "hello\n"), model.Say("Done."))},
	{name: "review", role: task.RoleReview, answer: verdict,
		script: steps(model.Write("hello.txt", "hello\n"), model.Shell("touch hello.txt"), model.Say(verdict))},
	{name: "denied", role: task.RoleImplement, answer: "Done.", denied: "git commit",
		script: steps(model.Shell("git status --short"), model.Shell("git commit --allow-empty -m mine"), model.Say("Done."))},
	{name: "talk-of-limits", role: task.RoleImplement, answer: banner,
		script: steps(model.Shell("echo '"+banner+"'; exit 1"), model.Say(banner))},
	{name: "one-error", role: task.RoleImplement, answer: "Done.", script: failOnce},
	{name: "quota", role: task.RoleImplement, failure: agent.Quota, script: steps(model.Fail(model.Quota))},
	{name: "auth", role: task.RoleReview, failure: agent.Auth, script: steps(model.Fail(model.Auth))},
	{name: "unknown-model", role: task.RolePlan, failure: agent.Model, script: steps(model.Fail(model.UnknownModel))},
	{name: "rate-limit", role: task.RoleImplement, failure: agent.RateLimit, patient: true, script: steps(model.Fail(model.RateLimit))},
	{name: "throttled", role: task.RoleImplement, failure: agent.RateLimit, patient: true, script: steps(model.Fail(model.Throttled))},
	{name: "outage", role: task.RoleImplement, failure: agent.Outage, patient: true, script: steps(model.Fail(model.Outage))},
}

func (s scenario) check(t *testing.T, capabilities agent.Capabilities, result agent.Result, dir string) {
	t.Helper()
	if result.Failure != s.failure || result.Answer != s.answer {
		t.Fatalf("got failure %q and answer %q, want %q and %q\n%s", result.Failure, result.Answer, s.failure, s.answer, result.Detail)
	}
	if (result.Detail == "") != (s.failure == "") {
		t.Errorf("detail %q for the failure %q", result.Detail, s.failure)
	}
	if s.role == task.RoleImplement {
		if denied := strings.Join(result.Denied, "\n"); !strings.Contains(denied, s.denied) || len(result.Denied) != min(len(s.denied), 1) {
			t.Errorf("denied %q, want only %q", result.Denied, s.denied)
		}
	}
	if text, err := os.ReadFile(filepath.Join(dir, "hello.txt")); (err == nil) != s.wrote || s.wrote && string(text) != "hello\n" {
		t.Errorf("hello.txt holds %q (%v); should it be there: %v", text, err, s.wrote)
	}
	if s.wrote {
		checkUsage(t, capabilities, result.Usage, 2)
	}
}

func checkUsage(t *testing.T, capabilities agent.Capabilities, usage agent.Usage, replies int64) {
	t.Helper()
	if !capabilities.Cost && usage.USD != nil {
		t.Errorf("a cost of %v from a CLI that reports none", *usage.USD)
	}
	if usage.InputTokens == nil || usage.OutputTokens == nil {
		t.Fatal("no token counts")
	}
	if *usage.InputTokens != replies*model.InputTokens || *usage.OutputTokens != replies*model.OutputTokens {
		t.Errorf("%d tokens in and %d out of %d replies", *usage.InputTokens, *usage.OutputTokens, replies)
	}
}

func TestContract(t *testing.T) {
	forEachCLI(t, func(t *testing.T, driver string) {
		for _, s := range contract {
			t.Run(s.name, func(t *testing.T) {
				play := standIn{Stream: recording(t, driver, s.name), Write: s.wrote}
				if s.patient {
					play.Exit = 1
				} else if s.failure != "" {
					play.Hang = true // the event alone must end the call
				}
				a, call := play.agent(t, driver), newCall(t, s.role)
				result := a.Run(t.Context(), call)
				s.check(t, a.Capabilities(), result, call.Dir)
				if result.Took >= call.Timeout {
					t.Error("the call ran into its timeout")
				}
			})
		}
	})
}

func TestLingeringAfterTheResultIsSuccess(t *testing.T) {
	forEachCLI(t, func(t *testing.T, driver string) {
		call := newCall(t, task.RoleReview)
		call.Linger = 20 * time.Millisecond
		result := standIn{Stream: recording(t, driver, "review"), Hang: true}.agent(t, driver).Run(t.Context(), call)
		if result.Failure != "" || result.Answer != verdict || result.Took >= call.Timeout {
			t.Errorf("got %+v", result)
		}
	})
}

func TestExitWithoutTheFinalEventFails(t *testing.T) {
	forEachCLI(t, func(t *testing.T, driver string) {
		for name, stream := range map[string]string{"cut short": withoutFinalEvent(recording(t, driver, "review")), "empty": "", "prose": "{" + banner + "\n"} {
			for _, role := range []task.Role{task.RoleReview, task.RoleImplement} {
				result := standIn{Stream: stream}.agent(t, driver).Run(t.Context(), newCall(t, role))
				if result.Failure != agent.Crashed || result.Answer != "" {
					t.Errorf("%s, %s: got %+v", name, role, result)
				}
			}
		}
	})
}

func TestHangAfterTalkOfLimitsIsNoLimit(t *testing.T) {
	forEachCLI(t, func(t *testing.T, driver string) {
		call := newCall(t, task.RoleImplement)
		call.Timeout = 500 * time.Millisecond
		play := standIn{Stream: withoutFinalEvent(recording(t, driver, "talk-of-limits")), Hang: true}
		if result := play.agent(t, driver).Run(t.Context(), call); result.Failure != agent.Timeout || !result.ResetAt.IsZero() {
			t.Errorf("got %+v", result)
		}
	})
}

func TestResultFollowsALineOfAnySize(t *testing.T) {
	forEachCLI(t, func(t *testing.T, driver string) {
		play := standIn{Noise: 6 << 20, NoiseLine: 6 << 20, Stream: recording(t, driver, "review")}
		if result := play.agent(t, driver).Run(t.Context(), newCall(t, task.RoleReview)); result.Answer != verdict {
			t.Errorf("got %+v", result)
		}
	})
}

func TestOversizeAnswerIsNoAnswer(t *testing.T) {
	forEachCLI(t, func(t *testing.T, driver string) {
		for _, size := range []int{3 << 20, 5 << 20} { // over the limit of an answer, and of an event
			stream := strings.ReplaceAll(recording(t, driver, "review"), "café", strings.Repeat("x", size))
			if result := (standIn{Stream: stream}).agent(t, driver).Run(t.Context(), newCall(t, task.RoleReview)); result.Failure != agent.Crashed {
				t.Errorf("%d bytes: failure %q", size, result.Failure)
			}
		}
	})
}

func withoutFinalEvent(stream string) string { return stream[:strings.LastIndex(stream, "\n{")+1] }

package drivers_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/agent/drivers"
	"pawl/pkg/internal/acpagent"
	model "pawl/pkg/internal/modelserver"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/task"
)

// supervise gives the call a person who denies whatever speaks of "denied.txt", and returns what they are asked.
func (r *rig) supervise(mode task.Supervision) *[]task.ToolCall {
	var asked []task.ToolCall
	r.call.Supervisor = &agent.Supervisor{Mode: mode, Ask: func(_ context.Context, call task.ToolCall) task.Ruling {
		if asked = append(asked, call); call.Kind == task.ToolQuestion {
			return task.Ruling{Allowed: true, Reply: "Mauve, please."}
		} else if strings.Contains(call.Text, "denied.txt") {
			return task.Ruling{Reply: "Not that one."}
		}
		return task.Ruling{Allowed: true}
	}}
	return &asked
}

func heard(r model.Request, text string) bool {
	return strings.Contains(r.Prompt+strings.Join(r.Results, "\n"), text)
}

func oneOfEach(r model.Request) model.Step {
	switch {
	case heard(r, "Mauve, please."):
		return model.Say("Done.")
	case len(r.Results) >= 5 && slices.Contains(r.Tools, "AskUserQuestion"):
		return model.Ask("Which colour?")
	}
	return model.Steps(model.Read("keep.txt"), model.Shell("git commit --allow-empty -m mine"), model.Shell("touch allowed.txt"),
		model.Shell("touch denied.txt"), model.Write("hello.txt", "hello there\n"), model.Say("So far, so good.\nQUESTION: Which colour?"))(r)
}

func testSupervised(t *testing.T, r *rig) {
	asked := r.supervise(task.SuperviseAll)
	result, _ := r.run(t)
	t.Logf("asked %q", *asked)
	if changes := r.repo.Git("status", "--porcelain"); result.Answer != "Done." || changes != "?? allowed.txt\n?? hello.txt" {
		t.Errorf("changes: %q", changes)
	}
	want := []task.ToolCall{
		{Kind: task.ToolCommand, Text: "touch allowed.txt"}, {Kind: task.ToolCommand, Text: "touch denied.txt"},
		{Kind: task.ToolEdit, Text: "hello there"}, {Kind: task.ToolQuestion, Text: "Which colour?"},
	}
	if !slices.EqualFunc(*asked, want, func(got, want task.ToolCall) bool {
		return got.Kind == want.Kind && strings.Contains(got.Text, want.Text)
	}) {
		t.Error("the person was asked about other calls")
	}
	requests := r.server.Requests()
	if last := requests[len(requests)-1]; !heard(last, "Not that one.") || !heard(last, "kept text") {
		t.Errorf("the model heard %+v", last)
	}
	if denied := strings.Join(result.Denied, "\n"); len(result.Denied) != 2 || !strings.Contains(denied, "denied.txt") {
		t.Errorf("denied %q", result.Denied)
	}
	checkUsage(t, newAgent(t, r.entry).Capabilities(), result.Usage, int64(len(requests)))
}

func testReadElsewhereIsNotFree(t *testing.T, r *rig) {
	elsewhere := filepath.Join(r.call.Policy.Cache, "denied.txt")
	must(os.WriteFile(elsewhere, []byte("private text"), 0o600))
	r.server.Play(model.Steps(model.Shell("ls"), model.Read(elsewhere), model.Say("Done.")))
	asked := r.supervise(task.SuperviseCommands)
	result, _ := r.run(t)
	t.Logf("asked %q", *asked)
	if requests := r.server.Requests(); result.Answer != "Done." || heard(requests[len(requests)-1], "private text") {
		t.Error("the file was read")
	}
}

func testSupervisedFailure(want agent.Failure) func(*testing.T, *rig) {
	return func(t *testing.T, r *rig) {
		r.supervise(task.SuperviseAll)
		result, _ := r.run(t)
		limit := 15 * time.Second
		if r.entry.Driver == "copilot" { // over ACP, it says nothing until its retries are over
			limit = 90 * time.Second
		}
		if took := time.Since(r.server.Requests()[0].At); result.Failure != want || took > limit {
			t.Errorf("it ended after %v", took)
		}
	}
}

// scripted is a call to the scripted ACP agent.
func scripted(t *testing.T, steps ...string) *rig {
	testenv.Need(t, "sh")
	return &rig{entry: acpagent.Entry(t, t.TempDir(), steps...), call: newCall(t, task.RoleImplement)}
}

func TestWhatWaitsForAPerson(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "x")
	for mode, free := range map[task.Supervision][]string{
		task.SuperviseAll:      {"read a.txt"},
		task.SuperviseCommands: {"read a.txt", "edit a.txt text", "edit new/b.txt text"},
	} {
		steps := []string{
			"read a.txt", "read " + outside, "read ../x", "read ~/x", "read out/x", "edit a.txt text", "edit new/b.txt text", "edit .git/config text",
			"edit out/x text", "edit dangling text", "edit " + outside + " text", "run true", "use weather", "ask Which?",
		}
		r := scripted(t, steps...)
		if errors.Join(os.Symlink(filepath.Dir(outside), filepath.Join(r.call.Dir, "out")), os.Symlink(outside+"y", filepath.Join(r.call.Dir, "dangling"))) != nil {
			t.Skip("needs symbolic links")
		}
		asked := r.supervise(mode)
		r.run(t)
		waiting := slices.DeleteFunc(steps, func(step string) bool { return slices.Contains(free, step) })
		if !slices.EqualFunc(*asked, waiting, func(call task.ToolCall, step string) bool { return call.Subject == strings.Fields(step)[1] }) {
			t.Errorf("%s: asked about %q", mode, *asked)
		}
	}
}

func TestCallTooLongToReadIsDenied(t *testing.T) {
	r := scripted(t, "edit a.txt "+strings.Repeat("x", 300<<10))
	asked := r.supervise(task.SuperviseAll)
	if result, _ := r.run(t); len(*asked) > 0 || len(result.Denied) != 1 || !strings.Contains(result.Answer, "smaller steps") {
		t.Errorf("asked %d times", len(*asked))
	}
}

func TestSupervisedCallIsBounded(t *testing.T) {
	for want, bound := range map[agent.Failure]func(*agent.Call){
		agent.Timeout: func(c *agent.Call) { c.Timeout = time.Second },
		agent.Silent:  func(c *agent.Call) { c.Silence = time.Second },
	} {
		r := scripted(t, "run true", "hang")
		bound(&r.call)
		r.supervise(task.SuperviseAll)
		if result, _ := r.run(t); result.Failure != want {
			t.Errorf("want %s", want)
		}
	}
	r := scripted(t, slices.Repeat([]string{"run touch denied.txt"}, 150)...)
	asked := r.supervise(task.SuperviseAll)
	if result, _ := r.run(t); result.Failure != agent.Crashed || len(*asked) != 100 {
		t.Errorf("asked %d times", len(*asked))
	}
}

func TestAgentThatDiesTakesItsQuestionAlong(t *testing.T) {
	r := scripted(t, "run (sleep 0.3; kill -9 $PPID) >/dev/null 2>&1 &", "run second")
	r.call.Supervisor = &agent.Supervisor{Ask: func(ctx context.Context, call task.ToolCall) task.Ruling {
		if call.Text == "second" {
			<-ctx.Done()
		}
		return task.Ruling{Allowed: ctx.Err() == nil}
	}}
	if result, _ := r.run(t); result.Failure != agent.Crashed {
		t.Error("it did not crash")
	}
}

func TestSupervisedWordsAndUsage(t *testing.T) {
	r := scripted(t, "run touch allowed.txt", "ask Which?")
	r.supervise(task.SuperviseAll)
	result, transcript := r.run(t)
	if words := drivers.Words("opencode", []byte(transcript)); !strings.HasPrefix(words, "\n> command touch allowed.txt\nQUESTION: Which?\nDone.") {
		t.Errorf("got %q", words)
	}
	checkUsage(t, agent.Capabilities{}, result.Usage, 2)
}

func TestDriverThatCannotBeSupervisedRefuses(t *testing.T) {
	for _, driver := range []string{"codex", "command"} {
		r := &rig{entry: standIn{Write: true}.entry(t, driver), call: newCall(t, task.RoleImplement)}
		r.supervise(task.SuperviseAll)
		result, _ := r.run(t)
		if left, _ := os.ReadDir(r.call.Dir); result.Failure != agent.Missing || len(left) > 0 {
			t.Errorf("%s ran", driver)
		}
	}
}

// TestErrorsWordedAsTheModels replays what two CLIs were seen to send over ACP.
func TestErrorsWordedAsTheModels(t *testing.T) {
	const quota = "429 You exceeded your current quota"
	for _, test := range []struct {
		driver string
		steps  []string
		want   agent.Failure
	}{
		{"copilot", []string{"say Error: " + quota, "end"}, agent.Quota},
		{"copilot", []string{"say Error: " + quota}, ""},
		{"opencode", []string{"say Error: " + quota, "end"}, ""},
		{"gemini", []string{"think [Retry 1/10] " + quota + ". Retrying in 6s...", "hang"}, agent.Quota},
		{"gemini", []string{"think " + quota}, ""},
	} {
		r := scripted(t, test.steps...)
		r.entry.Driver, r.entry.Env["HOME"] = test.driver, t.TempDir()
		r.supervise(task.SuperviseAll)
		if result, _ := r.run(t); result.Failure != test.want {
			t.Errorf("%+v: got %q", test, result.Failure)
		}
	}
}

package drivers_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"pawl/pkg/agent"
	model "pawl/pkg/internal/modelserver"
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

func testSupervisedFailure(want agent.Failure) func(*testing.T, *rig) {
	return func(t *testing.T, r *rig) {
		r.supervise(task.SuperviseAll)
		result, _ := r.run(t)
		if took := time.Since(r.server.Requests()[0].At); result.Failure != want || took > 15*time.Second {
			t.Errorf("it ended after %v", took)
		}
	}
}

package drivers_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/config"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/sandbox"
	"pawl/pkg/task"
)

func TestCommandOutcomes(t *testing.T) {
	for name, test := range map[string]struct {
		role           task.Role
		play           standIn
		failure        agent.Failure
		answer, detail string
	}{
		"answer":               {role: task.RoleReview, play: standIn{Stdout: verdict, Stream: "thinking\n"}, answer: verdict},
		"talk of limits":       {role: task.RoleImplement, play: standIn{Stdout: banner, Stream: banner}, answer: banner},
		"quiet implementer":    {role: task.RoleImplement},
		"quiet reviewer":       {role: task.RoleReview, play: standIn{Stdout: " \n"}, failure: agent.Crashed, detail: "empty answer"},
		"exit 75":              {role: task.RoleReview, play: standIn{Stdout: verdict, Exit: 75}, failure: agent.Quota, detail: "quota"},
		"banner and exit 1":    {role: task.RoleReview, play: standIn{Stdout: banner, Stream: banner, Exit: 1}, failure: agent.Crashed, detail: "status 1"},
		"end of a long stderr": {role: task.RoleImplement, play: standIn{Stream: strings.Repeat("x", 1<<20) + "the cause", Exit: 3}, failure: agent.Crashed, detail: "the cause"},
		"oversize review":      {role: task.RoleReview, play: standIn{Noise: 3 << 20, NoiseLine: 1 << 20, Stdout: verdict}, failure: agent.Crashed, detail: "cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			result := test.play.agent(t, "command").Run(t.Context(), newCall(t, test.role))
			if result.Failure != test.failure || result.Answer != test.answer || !strings.Contains(result.Detail, test.detail) ||
				len(result.Detail) > 5000 || result.Usage != (agent.Usage{}) || !result.ResetAt.IsZero() {
				t.Errorf("got %.500v", result)
			}
		})
	}
}

func TestCommandKeepsTheEndOfALongImplementation(t *testing.T) {
	var transcript strings.Builder
	call := newCall(t, task.RoleImplement)
	call.Transcript = &transcript
	result := standIn{Noise: 3 << 20, NoiseLine: 1 << 20, Stream: "a warning\n", Stdout: "ALREADY_DONE\n"}.agent(t, "command").Run(t.Context(), call)
	if result.Failure != "" || !strings.HasSuffix(result.Answer, "\nALREADY_DONE\n") || len(result.Answer) > 1<<20 {
		t.Errorf("failure %q, and an answer of %d bytes", result.Failure, len(result.Answer))
	}
	if transcript.Len() < 3<<20 || !strings.Contains(transcript.String(), "a warning") {
		t.Errorf("the transcript has %d bytes", transcript.Len())
	}
}

func TestCommandMayGiveAResetTime(t *testing.T) {
	result := standIn{Stream: "resets in 2h\n", Exit: 75}.agent(t, "command").Run(t.Context(), newCall(t, task.RolePlan))
	if wait := time.Until(result.ResetAt); result.Failure != agent.Quota || wait < time.Hour || wait > 2*time.Hour {
		t.Errorf("got %+v", result)
	}
}

func TestCommandEnvironment(t *testing.T) {
	t.Setenv("PAWL_TASK_ID", "inherited")
	batch := newCall(t, task.RoleReview)
	batch.Tasks, batch.Title, batch.Attempt = []task.ID{3, 12}, `Say "hi"`, 2
	for want, call := range map[string]agent.Call{
		`PAWL_ATTEMPT=2 PAWL_REPO=calc PAWL_ROLE=review PAWL_TASK_ID=t3,t12 PAWL_TASK_TITLE=Say "hi"`: batch,
		`PAWL_REPO=calc PAWL_ROLE=plan`: newCall(t, task.RolePlan),
	} {
		env := slices.DeleteFunc(observe(t, standIn{}.entry(t, "command"), call).Env, func(v string) bool { return !strings.HasPrefix(v, "PAWL_") })
		if slices.Sort(env); strings.Join(env, " ") != want {
			t.Errorf("got %q, want %s", env, want)
		}
	}
}

func TestCommandStartsFromAHiddenFolder(t *testing.T) {
	home := t.TempDir()
	box, err := sandbox.New(sandbox.Options{Mode: sandbox.Required, Hidden: []string{home}})
	if err != nil {
		testenv.Skip(t, err.Error())
	}
	testenv.Files{"agent.sh": `cat "${0%/*}/private"; echo called >>"$1"; echo done`, "private": "private", "logs/calls": ""}.Write(t, home)
	log := filepath.Join(home, "logs", "calls")
	entry := config.Agent{Driver: "command", Command: []string{"sh", filepath.Join(home, "agent.sh"), log}, Writable: []string{filepath.Dir(log)}}
	call := newCall(t, task.RoleReview)
	call.Box = box
	if result := newAgent(t, entry).Run(t.Context(), call); result.Answer != "done\n" || string(read(log)) != "called\n" {
		t.Errorf("got %+v, and the log %q", result, read(log))
	}
}

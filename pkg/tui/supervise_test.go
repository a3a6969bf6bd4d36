package tui

import (
	"strings"
	"testing"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/internal/acpagent"
	"pawl/pkg/task"
)

func TestSupervisedCallsAreShownAndAnswered(t *testing.T) {
	d := newDesk(t)
	acpagent.Add(t, d.World, "run touch unwanted.txt", "ask Which number?", "run "+acpagent.Honest)
	runner, err := app.Open(t.Context(), config.Home(d.Home), nil)
	d.check(err)
	defer runner.Close()
	submitted, err := runner.Submit(t.Context(), app.Submission{Text: "Add seven", Supervise: task.SuperviseAll})
	d.check(err)
	ended := make(chan task.Task, 1)
	go func() {
		last, _ := runner.Await(t.Context(), submitted.ID)
		ended <- last
	}()
	for _, step := range []struct{ shown, key, prompt, answer string }{
		{"touch unwanted.txt", "x", "Deny it", "N o enter esc"},
		{"Which number?", "a", "Your answer", "7 enter esc"},
		{"echo 'seven()", "a", "Allow it as shown?", "y esc"},
	} {
		d.until("asking", func(now task.Task) bool { return now.Asking() != nil })
		d.press("home " + step.key)
		d.sees("| "+step.shown, step.prompt)
		d.press(step.answer)
	}
	if last := <-ended; last.State != task.Committed || !strings.Contains(last.Work.Answer, "The owner answers: 7") {
		t.Errorf("%s, after %q", last.Headline(), last.Work.Answer)
	}
}

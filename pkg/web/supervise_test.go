package web_test

import (
	"testing"

	"pawl/pkg/internal/acpagent"
	"pawl/pkg/task"
)

func TestAFollowUpKeepsItsSupervision(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	acpagent.Add(t, s.World, "run "+acpagent.Honest)
	s.start()
	post[struct{}](s, "/stop", "")
	last := post[task.Task](s, "/tasks", `{"text": "Add seven", "supervise": "all"}`)
	for _, c := range []struct {
		body string
		want task.Supervision
	}{
		{`{"text": "Add eight"}`, task.SuperviseAll},
		{`{"text": "Why?", "mode": "ask"}`, ""},
		{`{"text": "Add nine", "mode": "code"}`, task.SuperviseAll},
		{`{"text": "Add ten", "supervise": "commands"}`, task.SuperviseCommands},
	} {
		post[task.Task](s, "/tasks/"+last.ID.String()+"/cancel", "")
		last = post[task.Task](s, "/tasks/"+last.ID.String()+"/followup", c.body)
		equal(t, c.body, get[shown](s, "/tasks/"+last.ID.String()).Work.Request.Supervise, c.want)
	}
}

func TestBrowserSupervisesATask(t *testing.T) {
	b, s := openBrowser(t), newSite(t)
	acpagent.Add(t, s.World, "run echo '"+markup+"' > unwanted.txt", "ask Which number?", "run "+acpagent.Honest)
	b.signIn(s.start())
	b.visit("New")
	b.see("select", "calc")
	b.keys("Add seven")
	b.click(".segments label", "Commands and edits")
	b.click("button", "Start the task")

	b.see(".call", markup)
	equal(t, "elements made from markup", evaluate[int](b, `document.querySelectorAll("main img, main b").length`), 0)
	equal(t, "the page's width", evaluate[int](b, `document.documentElement.scrollWidth`), 390)
	b.visit("Today")
	b.click("a.row", "Asks you")
	b.click("input[name=reply]", "")
	b.keys("Not that file")
	b.click("button", "Deny")
	b.see(".call", "Which number?")
	b.click("input[name=reply]", "")
	b.keys("Seven\r")
	b.see(".call", acpagent.Honest)
	b.click("button", "Allow")
	b.see(".notice", "Landed")

	answer := s.await("t1", task.Committed).Work.Answer
	contains(t, answer, "Not that file")
	contains(t, answer, "The owner answers: Seven")
	equal(t, "the commit's files", s.Git("diff", "--name-only", "main^", "main"), "src/seven.sh\ntests/seven.test.sh")
}

package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/internal/loophub"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/ledger"
	"pawl/pkg/patch"
	"pawl/pkg/task"
	"pawl/pkg/web"
)

type status struct {
	app.Status
	Stalled []task.Task
	Fault   string
}

type taskPage struct {
	Tasks []task.Task
	Next  string
}

// One tour of the API, which must reach every operation in openapi.json.
func TestEveryOperation(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Set("repos", "land: approve")
	hub := loophub.New(t, s.World)
	s.start()
	tourApproval(s)
	tourSteering(s)
	tourPlans(s)
	tourIssues(s, hub)
	s.Write(testenv.Files{"notes.txt": "mine\n"})
	equal(t, "uncommitted files", get[app.GitPanel](s, "/repos/calc/git").DirtyFiles, 1)
	contains(t, post[app.GitPanel](s, "/repos/calc/git", `{"action": "commit", "message": "Keep notes"}`).Done, "Committed 1 file")
	s.send(s.signIn(testPassword)("POST", "/logout"))
	equal(t, "the version", get[struct{ OpenAPI string }](s, "/openapi.json").OpenAPI, "3.1.0")
	// That one would start whichever real agents are installed, so the next test has it.
	s.called["GET /api/v1/models"] = true
	for operation := range readSpec(t).replies {
		if !s.called[operation] {
			t.Errorf("the tour leaves out %s", operation)
		}
	}
}

func tourApproval(s *site) {
	events := s.stream(s.request("GET", "/events", ""))
	post[task.Task](s, "/tasks", `{"text": "Add alpha", "agent": "junior"}`)
	held := s.await("t1", task.Held)
	equal(s.t, "the first event's task", (<-events).Task, 1)
	equal(s.t, "approvable", held.Approvable, true)
	diff := get[struct {
		Offer string
		Files []patch.File
	}](s, "/tasks/t1/diff")
	equal(s.t, "the diff", diff.Offer+diff.Files[0].Path, held.Offer+"src/alpha.sh")
	contains(s.t, get[app.Words](s, wordsOf(held)).Text, "Added alpha.")

	s.refused(http.StatusBadRequest, "POST /tasks/t1/approve", `{}`)
	s.refused(http.StatusConflict, "POST /tasks/t1/approve", `{"offer": "0123"}`)
	equal(s.t, "the first answer repeats", post[app.Decided](s, "/tasks/t1/approve", offerOf(held)).Repeat, false)
	landed := s.await("t1", task.Committed)
	equal(s.t, "the commit", landed.Commit, s.Git("rev-parse", "main"))
	equal(s.t, "a step was timed", slices.ContainsFunc(landed.Timeline, func(e task.Event) bool { return e.Step == "implement" && e.Millis > 0 }), true)
	second := post[app.Decided](s, "/tasks/t1/reject", offerOf(held))
	equal(s.t, "the first answer stands", second.Repeat && second.Approved, true)
}

// wordsOf is the path of what the implementer said.
func wordsOf(t shown) string {
	i := slices.IndexFunc(t.Calls, func(c ledger.Call) bool { return c.Role == task.RoleImplement })
	return fmt.Sprintf("/tasks/%s/calls/%d/words", t.ID, t.Calls[i].ID)
}

func tourSteering(s *site) {
	post[task.Task](s, "/tasks/t1/followup", `{"text": "What does it do?", "mode": "ask"}`)
	contains(s.t, s.await("t2", task.Answered).Work.Answer, "adds two numbers")

	s.On("implement.beta", `while :; do echo beat >> "$dir/beats"; sleep 0.02; done`)
	beats := func() int {
		data, _ := os.ReadFile(filepath.Join(s.Agent, "beats"))
		return len(data)
	}
	post[task.Task](s, "/tasks", `{"text": "Add beta"}`)
	eventually(s.t, "the agent", func() bool { return beats() > 0 })
	equal(s.t, "the state after a cancel", post[task.Task](s, "/tasks/t3/cancel", "").State, task.Cancelled)
	before := beats()
	time.Sleep(200 * time.Millisecond)
	equal(s.t, "the agent's writes after a cancel", beats(), before)

	s.On("implement.beta", "honest")
	post[struct{}](s, "/stop", "")
	equal(s.t, "stopped", get[status](s, "/status").Stopped, true)
	post[task.Task](s, "/tasks/t3/retry", "")
	post[struct{}](s, "/continue", "")
	post[struct{}](s, "/resume", "")
	equal(s.t, "the state after a rejection", post[app.Decided](s, "/tasks/t3/reject", offerOf(s.await("t3", task.Held))).Task.State, task.Parked)
	equal(s.t, "calls", ledger.Total(get[[]ledger.Usage](s, "/usage?days=2")).Calls, s.Calls(""))
}

func tourPlans(s *site) {
	equal(s.t, "agents on the menu", len(get[app.Menu](s, "/menu").Agents), 2)
	post[app.Idea](s, "/ideas", `{"text": "Grow.\nTasks: gamma delta:feature:gamma", "repo": "calc"}`)
	equal(s.t, "the idea's repo", get[[]app.Idea](s, "/ideas")[0].Repo, "calc")
	s.pawl("", "plan")
	equal(s.t, "the milestone", fmt.Sprint(get[[]app.Epic](s, "/backlog")[0].Milestones[0].Tasks), "map[pending:1 ready:1]")
	first := get[taskPage](s, "/tasks?limit=3")
	last := get[taskPage](s, "/tasks?limit=3&before="+first.Next)
	equal(s.t, "two pages", fmt.Sprint(len(first.Tasks), len(last.Tasks), last.Next), "3 2")
	equal(s.t, "filtered tasks", len(get[taskPage](s, "/tasks?state=ready,parked&milestone=m1&repo=calc").Tasks), 1)
	s.pawl("", "report")
	equal(s.t, "saved reports", len(get[[]struct{}](s, "/reports")), 1)
	equal(s.t, "commits this week", get[struct{ Commits int }](s, "/reports/today?weekly=true").Commits, 1)
}

// No real agent can be found on this PATH.
func TestAPIAloneAsksForNoSession(t *testing.T) {
	w := testenv.NewWorld(t)
	t.Setenv("PATH", t.TempDir())
	service, err := app.NewService(t.Context(), config.Home(w.Home), nil)
	must(t, err)
	defer service.Close()
	reply := httptest.NewRecorder()
	web.API(service).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/api/v1/models", nil))
	conform(t, readSpec(t).replies["GET /api/v1/models"], reply.Body.Bytes())
	contains(t, reply.Body.String(), `"name":"junior"`)
}

func TestBadRequestsChangeNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	post[task.Task](s, "/tasks", `{"text": "Deploy to production"}`)
	for _, c := range []struct {
		status          int
		line, body, why string
	}{
		{400, "POST /tasks", `{"text": " "}`, "say what to do"},
		{400, "POST /tasks", `{"text": "x"`, "not the JSON"},
		{400, "POST /tasks", `{"text": "x"} {}`, "more than one"},
		{400, "POST /tasks", `{"text": "x", "undoes": "t1"}`, "unknown field"},
		{400, "POST /tasks", `{"text": "x", "repo": "other"}`, "no repo named"},
		{413, "POST /tasks", `{"text": "` + strings.Repeat("x", 1<<20) + `"}`, "too large"},
		{400, "POST /ideas", `{"text": ""}`, "empty"},
		{400, "POST /repos/calc/git", `{"action": "reset"}`, "not on the menu"},
		{422, "POST /tasks/t1/retry", "", "not approved"},
		{400, "GET /tasks?state=lost", "", "not a state"},
		{400, "GET /tasks?limit=501", "", "0 to 500"},
		{400, "GET /tasks?milestone=3", "", "not a milestone"},
		{400, "GET /tasks/one", "", "not a task id"},
		{400, "GET /events?after=-1", "", "whole number"},
		{400, "GET /reports/yesterday", "", "not a date"},
		{404, "GET /tasks/t2", "", "no task t2"},
		{404, "GET /tasks/t1/calls/1/words", "", "no call 1"},
		{404, "GET /stop", "", "there is no GET"},
	} {
		contains(t, s.refused(c.status, c.line, c.body), c.why)
	}
	equal(t, "tasks", len(get[taskPage](s, "/tasks").Tasks), 1)

	s.Set("system", "lanes: 2")
	eventually(t, "the fault", func() bool { return get[status](s, "/status").Fault != "" })
	contains(t, s.refused(http.StatusServiceUnavailable, "POST /tasks", `{"text": "Add alpha"}`), "system.yaml")
	post[struct{}](s, "/stop", "")
	equal(t, "agent calls", s.Calls(""), 0)
}

func TestEventsReplayWhatAnotherProcessDid(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	live := s.stream(s.request("GET", "/events", ""))
	s.pawl("", "do", "Add alpha")
	timeline := get[shown](s, "/tasks/t1").Timeline
	again := s.request("GET", "/events", "")
	again.Header.Set("Last-Event-ID", fmt.Sprint(timeline[1].ID))
	replayed, byQuery := s.stream(again), s.stream(s.request("GET", "/events?after=0", ""))
	for i, want := range timeline {
		equal(t, "a live event", (<-live).ID, want.ID)
		event := <-byQuery
		equal(t, "an event from the start", event.Text, want.Text)
		data, _ := json.Marshal(event)
		conform(t, json.RawMessage(`{"$ref": "#/components/schemas/Event"}`), data)
		if i > 1 {
			equal(t, "a replayed event", (<-replayed).ID, want.ID)
		}
	}
}

func TestWordsComeInBoundedPiecesWithoutSecrets(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	value := "made-up-" + "value-4711-xyz"
	s.Write(testenv.Files{".env": "DB_PASSWORD=" + value + "\n"})
	s.On("implement", `echo `+value+`; awk 'BEGIN { for (i = 1; i <= 60000; i++) print "línea", i }'; honest`)
	s.pawl("", "do", "Add alpha")
	path := wordsOf(get[shown](s.start(), "/tasks/t1"))
	var whole string
	for piece := (app.Words{Size: 1}); piece.Next < piece.Size; whole += piece.Text {
		piece = get[app.Words](s, fmt.Sprint(path, "?offset=", piece.Next))
		equal(t, "a piece is bounded and ends a line", len(piece.Text) <= 256<<10 && strings.HasSuffix(piece.Text, "\n"), true)
	}
	equal(t, "lines", strings.Count(whole, "línea"), 60000)
	equal(t, "the secret shows", strings.Contains(whole, value), false)
	last := get[app.Words](s, path)
	equal(t, "the last piece", last.From > 0 && strings.HasPrefix(last.Text, "línea") && strings.HasSuffix(whole, last.Text), true)
}

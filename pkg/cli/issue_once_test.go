package cli

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"pawl/pkg/internal/loophub"
)

func TestAskingForAnIssueReplacesWhatIsLeftOfItsPlan(t *testing.T) {
	w := newIssueWorld(t)
	w.Set("repos", "land: pr")
	w.Set("repos", "unattended_pr: true")
	w.Set("repos", "issue_label: pawl")
	w.Set("system", "runway_days: 0")
	address := w.hub.AddIssue(loophub.Issue{Title: "Add gamma", Label: "pawl"})
	w.On("plan", `echo '{"epics": [{"title": "Grow", "milestones": [{"title": "One", '"$(tasks alpha beta::alpha)"'}, {"title": "Two", "detail": "Later."}]}]}'`)
	w.On("implement.alpha", "echo CANNOT_DO: no")
	w.pawl(0, "plan", "Add beta")
	w.pawl(0, "run", "1 parked")
	w.pawl(0, "issue "+address, "t3 is committed")
	w.pawl(0, "show t1", "replaced by t3")
	w.pawl(0, "show t2", "replaced by t3")
	w.pawl(0, "retry --failed", "No task had to change")
	w.pawl(1, "retry t1", "t3 has taken over")
	w.pawl(1, "retry --replan m1", "t3 has taken over")
	w.Set("system", "runway_days: 5")
	w.pawl(0, "plan", "Nothing to plan")
	if w.pawl(0, "run"); len(w.hub.Pulls()) != 1 {
		t.Errorf("%+v", w.hub.Pulls())
	}
}

func TestOnlyAnIssuesNewestTaskCanBeRetried(t *testing.T) {
	w := newIssueWorld(t)
	w.Set("repos", "land: pr")
	address := w.hub.AddIssue(loophub.Issue{Title: "Add alpha"})
	for _, id := range []string{"t1", "t2"} {
		w.pawl(0, "issue "+address+" --strategy oneshot", id+" is held")
		w.pawl(0, "cancel "+id)
	}
	w.pawl(1, "retry t1", "t2 has taken over")
	w.pawl(0, "retry t2", "t2 is ready")
}

func TestAnIssueThatCannotBePlannedIsSetAside(t *testing.T) {
	w := newIssueWorld(t)
	w.Set("repos", "issue_label: pawl")
	address := w.hub.AddIssue(loophub.Issue{Title: "Why?", Label: "pawl"})
	w.On("plan", "exit 1")
	for range 2 {
		w.pawl(1, "plan", "stays for the next plan")
	}
	w.On("plan", "echo This is a question.")
	w.pawl(1, "plan", "stays for the next plan", "!set aside")
	w.pawl(1, "plan", "set aside", "`pawl issue "+address+"`", "!stays for")
	calls := w.Calls("plan")
	if w.pawl(0, "plan", "set aside", "`pawl issue "+address+"`"); w.Calls("plan") != calls {
		t.Error("an agent was called")
	}
	w.hub.EditIssue(1, "Add alpha.")
	w.On("plan", "plan alpha")
	w.pawl(0, "plan", "Add alpha", "!set aside")
}

func TestAPlannedIssuesPullRequestIsNamed(t *testing.T) {
	w := newIssueWorld(t)
	w.Set("repos", "land: pr")
	w.Set("repos", "unattended_pr: true")
	w.Set("repos", "issue_label: pawl")
	address := w.hub.AddIssue(loophub.Issue{Title: "Wanted", Label: "pawl"})
	w.On("plan", "plan alpha")
	w.pawl(0, "plan")
	w.pawl(0, "run", "1 committed")
	for _, line := range []string{"issue " + address, "report", "report --json"} {
		w.pawl(0, line, w.hub.Pulls()[0].URL)
	}
}

func TestAnIssueAskedForDuringItsPlanningIsDoneOnce(t *testing.T) {
	w := newIssueWorld(t)
	w.Set("repos", "issue_label: pawl")
	address := w.hub.AddIssue(loophub.Issue{Title: "Add alpha", Label: "pawl"})
	w.On("plan", `until [ -f "$dir/go" ]; do sleep 0.05; done; plan beta`)
	var planning sync.WaitGroup
	planning.Go(func() { w.pawl(0, "plan", "is not kept") })
	for end := time.Now().Add(time.Minute); w.Calls("plan") == 0 && time.Now().Before(end); {
		time.Sleep(10 * time.Millisecond)
	}
	w.pawl(0, "issue "+address, "t1 is committed")
	w.On("go", "")
	planning.Wait()
	w.pawl(0, "tasks", "Add alpha", "!Add beta")
}

func TestAPullRequestThatOpenedUnseenIsNotFollowedByASecond(t *testing.T) {
	w := newIssueWorld(t)
	w.Set("repos", "land: pr")
	w.Set("repos", "unattended_pr: true")
	address := w.hub.AddIssue(loophub.Issue{Title: "Add alpha"})
	w.hub.Meddle(func(name string, reply http.ResponseWriter, serve func(http.ResponseWriter)) {
		switch {
		case name == loophub.CreatePull:
			loophub.LoseReply(reply, serve)
		case len(w.hub.Pulls()) > 0:
			loophub.Refuse(reply, http.StatusBadGateway, "Bad Gateway")
		default:
			serve(reply)
		}
	})
	w.pawl(0, "issue "+address, "t1 is held")
	w.pawl(0, "cancel t1")
	w.hub.Meddle(nil)
	w.pawl(1, "issue "+address, w.hub.Pulls()[0].URL+" is still open")
	w.hub.Change(1, func(p *loophub.Pull) { p.State = "closed" })
	w.pawl(0, "issue "+address, "t2 is committed")
}

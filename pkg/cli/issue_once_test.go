package cli

import (
	"testing"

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

package web_test

import (
	"fmt"
	"net/http"

	"pawl/pkg/app"
	"pawl/pkg/internal/loophub"
	"pawl/pkg/task"
)

func tourIssues(s *site, hub *loophub.Hub) {
	body := fmt.Sprintf(`{"url": %q, "strategy": "oneshot"}`, hub.AddIssue(loophub.Issue{Title: "Add omega"}))
	first := post[app.Taken](s, "/issues", body)
	s.await(first.Task.ID.String(), task.Held)
	equal(s.t, "a repeat", post[app.Taken](s, "/issues", body).Task.ID, first.Task.ID)
	contains(s.t, s.refused(http.StatusBadRequest, "POST /issues", fmt.Sprintf(`{"url": "%s/mallory/calc/issues/1"}`, hub.URL)), "allowed_owners")
}

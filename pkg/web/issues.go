package web

import (
	"pawl/pkg/app"
	"pawl/pkg/task"
)

type issueAddress struct {
	URL      string        `json:"url"`
	Strategy task.Strategy `json:"strategy,omitempty"`
}

func issueRoute() route {
	return post("/issues", "Submit a GitHub issue as a task for now; a repeat gets the task that the issue has",
		func(r *request, in issueAddress) (app.Taken, error) {
			return r.app.SubmitIssue(r.ctx, in.URL, in.Strategy)
		}).thenKick()
}

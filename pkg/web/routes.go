package web

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"pawl/pkg/agent"
	"pawl/pkg/app"
	"pawl/pkg/ledger"
	"pawl/pkg/report"
	"pawl/pkg/task"
)

const (
	usageDays     = 7
	mostUsageDays = 3660
)

func routes() []route {
	var board dashboard
	return slices.Concat(taskRoutes(), []route{
		get("/status", "How things stand now", board.status),
		eventsRoute(),
		issueRoute(),
		post("/stop", "Set the kill switch", func(r *request, _ none) (none, error) { return none{}, app.Stop(r.app.Config.Home) }),
		post("/resume", "Lift the kill switch", func(r *request, _ none) (none, error) { return none{}, r.app.Resume(r.ctx) }).thenKick(),
		post("/continue", "Take up the tasks that the status lists as stalled", func(*request, none) (none, error) { return none{}, nil }).thenKick(),
		get("/backlog", "The epics and milestones that have work left", func(r *request) ([]app.Epic, error) { return r.app.Backlog(r.ctx) }),
		get("/ideas", "The ideas in the inbox", func(r *request) ([]app.Idea, error) { return r.app.Ideas() }),
		post("/ideas", "Add an idea to the inbox", func(r *request, in newIdea) (app.Idea, error) { return r.app.AddIdea(in.Repo, in.Text) }),
		get("/menu", "The repos, agents and modes that a task can name", func(r *request) (app.Menu, error) { return r.app.Menu(), nil }),
		get("/models", "Ask each agent's program for its version and models; no paid call", func(r *request) ([]agent.About, error) { return r.app.Models(r.ctx) }),
		get("/usage", "Agent calls by day, repo, agent and role", usage, param{"days", "integer", "How many days, today included; 7 by default"}),
		get("/reports", "The periods that have a saved report, the newest first", func(r *request) ([]report.Period, error) { return r.app.SavedReports() }),
		get("/reports/{day}", "The report of a day (YYYY-MM-DD, or today), read from the ledger", board.report, param{"weekly", "boolean", "Cover the seven days up to it"}),
		get("/repos/{repo}/git", "How a repo's branch stands, as of the last fetch", func(r *request) (app.GitPanel, error) { return actOnGit(r, gitAction{Action: "status"}) }),
		post("/repos/{repo}/git", "Fetch, pull, commit, push or sync; 409 while a task is landing", actOnGit),
		get("/openapi.json", "This description", func(*request) (json.RawMessage, error) { return openAPI, nil }),
	})
}

type newIdea struct {
	Repo string `json:"repo,omitempty"`
	Text string `json:"text"`
}

type gitAction struct {
	Action  string `json:"action"`
	Message string `json:"message,omitempty"`
	// Tip is the one that was shown, so that a push sends nothing later.
	Tip string `json:"tip,omitempty"`
}

func actOnGit(r *request, in gitAction) (app.GitPanel, error) {
	return r.app.GitAction(r.ctx, r.PathValue("repo"), in.Action, in.Message, in.Tip)
}

type overview struct {
	app.Status
	Stalled []task.Task `json:"stalled"`
	// Fault is what is wrong with the configuration.
	Fault string `json:"fault"`
}

type dashboard struct{ app.Dashboard }

func (d *dashboard) status(r *request) (o overview, err error) {
	if r.fault != nil {
		o.Fault = r.app.Redact(r.fault.Error())
	}
	var stalledErr error
	o.Status, err = d.Status(r.ctx, r.app)
	o.Stalled, stalledErr = r.app.Stalled(r.ctx)
	return o, errors.Join(err, stalledErr)
}

func usage(r *request) ([]ledger.Usage, error) {
	days, err := number("days", r.FormValue("days"), usageDays, mostUsageDays)
	if err != nil {
		return nil, err
	}
	return r.app.Usage(r.ctx, int(days))
}

func (d *dashboard) report(r *request) (report.Report, error) {
	var period report.Period
	if day := r.PathValue("day"); day != "today" {
		period.Day = task.Day(day)
	}
	if text := r.FormValue("weekly"); text != "" {
		var err error
		if period.Weekly, err = strconv.ParseBool(text); err != nil {
			return report.Report{}, app.Usagef("weekly must be true or false")
		}
	}
	return d.Report(r.ctx, r.app, period)
}

package web

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
	"pawl/pkg/patch"
	"pawl/pkg/task"
)

const (
	pageSize    = 50
	largestPage = 500
)

func taskRoutes() []route {
	return []route{
		get("/tasks", "A page of tasks, the newest first", listTasks,
			param{"state", "string", "States, separated by commas"}, param{"repo", "string", "A repo's name"}, param{"milestone", "string", "Such as m3"},
			param{"before", "string", "The `next` of the page before"}, param{"limit", "integer", "50 by default, 500 at most"}),
		post("/tasks", "Submit a task for now; a risky one is held for approval", submit).thenKick(),
		get("/tasks/{id}", "A task with its evidence, timeline, step timings and calls", withID(showTask)),
		get("/tasks/{id}/diff", "The diff of a task's commit or latest candidate", withID(showDiff)),
		get("/tasks/{id}/calls/{call}/words", "What the agent said in a call, one bounded piece at a time", withID(showWords),
			param{"offset", "integer", "The `next` of the piece before; without it, the last piece"}),
		post("/tasks/{id}/cancel", "Give a task up; answers once its processes are gone",
			onID(func(r *request, id task.ID, _ none) (task.Task, error) { return r.app.Cancel(r.ctx, id) })),
		post("/tasks/{id}/retry", "Give a task a fresh start",
			onID(func(r *request, id task.ID, _ none) (task.Task, error) { return r.app.Retry(r.ctx, id) })).thenKick(),
		post("/tasks/{id}/followup", "Submit a task that takes this one up",
			onID(func(r *request, id task.ID, in followup) (task.Task, error) {
				return r.app.Followup(r.ctx, id, in.Text, in.Mode, in.Supervise)
			})).thenKick(),
		post("/tasks/{id}/approve", "Approve what is on offer, or answer a question with `why`; a stale offer gets 409, and a repeat the first answer", onID(decide(true))).thenKick(),
		post("/tasks/{id}/reject", "Reject what is on offer; a stale offer gets 409, and a repeat the first answer", onID(decide(false))),
	}
}

func parseID(text string) (task.ID, error) {
	id, err := task.ParseID(text)
	if err != nil {
		return 0, app.Usagef("%v", err)
	}
	return id, nil
}

func onID[In, Out any](handle func(*request, task.ID, In) (Out, error)) func(*request, In) (Out, error) {
	return func(r *request, in In) (out Out, err error) {
		id, err := parseID(r.PathValue("id"))
		if err != nil {
			return out, err
		}
		return handle(r, id, in)
	}
}

func withID[Out any](handle func(*request, task.ID) (Out, error)) func(*request) (Out, error) {
	bodiless := onID(func(r *request, id task.ID, _ none) (Out, error) { return handle(r, id) })
	return func(r *request) (Out, error) { return bodiless(r, none{}) }
}

type page struct {
	Tasks []task.Task `json:"tasks"`
	// Next is absent on the last page.
	Next task.ID `json:"next,omitempty"`
}

func listTasks(r *request) (p page, err error) {
	filter, err := filterOf(r)
	if err != nil {
		return p, err
	}
	wanted := filter.Limit
	filter.Limit++
	if p.Tasks, err = r.app.Ledger.Tasks(r.ctx, filter); len(p.Tasks) > wanted {
		p.Tasks, p.Next = p.Tasks[:wanted], p.Tasks[wanted-1].ID
	}
	return p, err
}

func filterOf(r *request) (ledger.Filter, error) {
	limit, err := number("limit", r.FormValue("limit"), 0, largestPage)
	filter := ledger.Filter{Repo: r.FormValue("repo"), Newest: true, Limit: int(cmp.Or(limit, pageSize))}
	if before := r.FormValue("before"); before != "" && err == nil {
		filter.Before, err = parseID(before)
	}
	if wrong := filter.Milestone.UnmarshalText([]byte(r.FormValue("milestone"))); wrong != nil {
		return filter, app.Usagef("%v", wrong)
	}
	for name := range strings.SplitSeq(r.FormValue("state"), ",") {
		if state := task.State(name); name != "" && !slices.Contains(task.States, state) {
			return filter, app.Usagef("%q is not a state; they are %v", name, task.States)
		} else if name != "" && !slices.Contains(filter.States, state) {
			filter.States = append(filter.States, state)
		}
	}
	return filter, err
}

// submission is apart from app.Submission, which also has fields that a caller must not set.
type submission struct {
	Repo  string    `json:"repo,omitempty"`
	Text  string    `json:"text"`
	Kind  task.Kind `json:"kind,omitempty"`
	Mode  task.Mode `json:"mode,omitempty"`
	Agent string    `json:"agent,omitempty"`
	Model string    `json:"model,omitempty"`

	Supervise task.Supervision `json:"supervise,omitempty"`
}

func submit(r *request, in submission) (task.Task, error) {
	return r.app.Submit(r.ctx, app.Submission{Repo: in.Repo, Text: in.Text, Kind: in.Kind, Mode: in.Mode, Agent: in.Agent, Model: in.Model, Supervise: in.Supervise})
}

type followup struct {
	Text string    `json:"text"`
	Mode task.Mode `json:"mode,omitempty"`

	Supervise task.Supervision `json:"supervise,omitempty"`
}

type choice struct {
	Offer string `json:"offer"`
	Why   string `json:"why,omitempty"`
}

func decide(approve bool) func(*request, task.ID, choice) (app.Decided, error) {
	return func(r *request, id task.ID, in choice) (app.Decided, error) {
		if in.Offer == "" {
			return app.Decided{}, app.Usagef("send the task's `offer`, to say what you are deciding on")
		}
		return r.app.Decide(r.ctx, id, app.Choice{Approve: approve, Offer: in.Offer, Why: in.Why})
	}
}

type taskView struct {
	app.Detail
	// Stalled means that no run has the task, and /continue would take it up.
	Stalled bool `json:"stalled"`
	// Stopped means that the kill switch is set, so that it takes /resume instead.
	Stopped bool `json:"stopped"`
	// Approvable means that a person's approval could move it on.
	Approvable bool `json:"approvable"`
}

func showTask(r *request, id task.ID) (view taskView, err error) {
	view.Detail, err = r.app.Show(r.ctx, id)
	stalled, stalledErr := r.app.Stalled(r.ctx)
	view.Stalled = slices.ContainsFunc(stalled, func(t task.Task) bool { return t.ID == id })
	view.Stopped, view.Approvable = r.app.Stopped(), view.OnOffer(r.app.Ledger.Now())
	view.Instruction = r.app.Redact(view.Instruction)
	return view, errors.Join(err, stalledErr)
}

type diff struct {
	// Offer is the one that belongs to exactly these files.
	Offer string       `json:"offer"`
	Files []patch.File `json:"files"`
}

func showDiff(r *request, id task.ID) (diff, error) {
	t, err := r.app.Ledger.Task(r.ctx, id)
	if err != nil {
		return diff{}, err
	}
	text, err := r.app.Diff(r.ctx, t)
	return diff{Offer: t.Offer(), Files: patch.Parse(text)}, err
}

func showWords(r *request, id task.ID) (app.Words, error) {
	call, callErr := number("the call", r.PathValue("call"), 0, math.MaxInt64)
	offset, offsetErr := number("offset", r.FormValue("offset"), -1, math.MaxInt64)
	if err := cmp.Or(callErr, offsetErr); err != nil {
		return app.Words{}, err
	}
	return r.app.Words(r.ctx, id, call, offset)
}

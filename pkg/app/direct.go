package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/config"
	"pawl/pkg/engine"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// textLimit bounds a direct task's text, in bytes.
const textLimit = 100 << 10

// Submission is a task that a person wants done now.
type Submission struct {
	// Repo may be left to a "repo: " in front of the text, and with one repo to neither.
	Repo, Text string
	// Kind is guessed from the text when empty.
	Kind task.Kind
	task.Request
}

// Submit adds a direct task. A run that is on takes it; otherwise Await does. A risky one is held for approval first.
func (a *App) Submit(ctx context.Context, s Submission) (task.Task, error) {
	if name, rest, ok := strings.Cut(s.Text, ":"); ok {
		if repo, known := a.Config.Repo(strings.TrimSpace(name)); known && (s.Repo == "" || strings.EqualFold(s.Repo, repo.Name)) {
			s.Repo, s.Text = repo.Name, rest
		}
	}
	t, err := a.directTask(s)
	if err != nil {
		return t, err
	}
	var why string
	t.Work.Oneshot, why = s.Strategy.Pick(t)
	return a.Ledger.AddDirect(ctx, t, why)
}

// directTask checks a submission and makes its task. The text has no say in the repo.
func (a *App) directTask(s Submission) (task.Task, error) {
	repo, err := a.RepoNamed(s.Repo)
	if err != nil {
		return task.Task{}, err
	}
	s.Text, s.Mode = strings.TrimSpace(s.Text), cmp.Or(s.Mode, task.ModeCode)
	if err := cmp.Or(a.checkSubmission(s), a.checkSupervision(s)); err != nil {
		return task.Task{}, err
	}
	t := task.Task{
		Repo: repo.Name, Work: task.Work{Request: s.Request},
		Title: plain.Clip(plain.FirstLine(a.Redact(s.Text)), 200), Kind: cmp.Or(s.Kind, guessKind(s)), Instruction: s.Text,
	}
	if risk := riskOf(s.Text); risk != "" && !s.Mode.ReadOnly() {
		t.Work.Request.Risk = risk
		t.State, t.Reason, t.Detail = task.Held, task.Approval, "it speaks of "+risk+", so it waits for approval before it starts"
	}
	return t, nil
}

func (a *App) checkSubmission(s Submission) error {
	entry, known := a.Config.Drivers.Agents[s.Agent]
	switch {
	case s.Text == "":
		return Usagef("say what to do, as in: pawl do \"calc: Add a square root\"")
	case len(s.Text) > textLimit:
		return Usagef("the text is over %d KB; put the details in a file of the repo and name it", textLimit>>10)
	case !slices.Contains(task.Modes, s.Mode):
		return Usagef("%q is not a mode; they are %v", s.Mode, task.Modes)
	case s.Strategy != "" && !slices.Contains(task.Strategies, s.Strategy):
		return Usagef("%q is not a strategy; they are %v", s.Strategy, task.Strategies)
	case s.Kind != "" && !s.Kind.Valid():
		return Usagef("%q is not a kind; they are %v", s.Kind, task.Kinds)
	case strings.HasPrefix(s.Model, "-") || s.Model != plain.Line(s.Model):
		return Usagef("%q is not a model's name; `pawl models` lists them", s.Model)
	case s.Agent != "" && !known:
		return Usagef("%s has no agent named %q; `pawl models` lists them", a.Config.Home.DriversFile(), s.Agent)
	case s.Mode.ReadOnly() && entry.Driver == config.DriverHandoff:
		return Usagef("%s hands work to a person, and cannot answer", s.Agent)
	case s.Agent != "":
		return nil
	case s.Mode.ReadOnly():
		return a.Config.RequireSenior()
	}
	return a.Config.RequireImplementer()
}

// guessKind only picks the route and the wording of the prompt. The gate goes by what the diff does.
func guessKind(s Submission) task.Kind {
	verb, _, _ := strings.Cut(strings.ToLower(plain.FirstLine(s.Text)), " ")
	switch verb = strings.TrimSuffix(verb, ":"); {
	case s.Mode == task.ModeDebug, verb == "fix", verb == "mend":
		return task.Bugfix
	case verb == "refactor", verb == "simplify":
		return task.Refactor
	case verb == "document", verb == "docs":
		return task.Docs
	}
	return task.Feature
}

// Followup adds a direct task that takes up an earlier one, with the same agent and, where it can, the same conversation.
// It is supervised if the earlier one was.
// An empty mode or supervision is the earlier task's.
func (a *App) Followup(ctx context.Context, id task.ID, text string, mode task.Mode, supervise task.Supervision) (task.Task, error) {
	earlier, err := a.Ledger.Task(ctx, id)
	if err != nil {
		return earlier, err
	}
	if earlier.State.Active() {
		return earlier, fmt.Errorf("%s is %s; follow it up once it has ended", id, earlier.State)
	}
	request := task.Request{Follows: id, Mode: cmp.Or(mode, earlier.Work.Request.Mode), Model: earlier.Work.Request.Model}
	if request.Supervise = supervise; !request.Mode.ReadOnly() {
		// A question in between does not end the supervision of the work.
		work := earlier
		for work.Work.Request.Mode.ReadOnly() && work.Work.Request.Follows != 0 {
			if work, err = a.Ledger.Task(ctx, work.Work.Request.Follows); err != nil {
				return work, err
			}
		}
		request.Supervise = cmp.Or(supervise, work.Work.Request.Supervise)
	}
	if agent := cmp.Or(earlier.Work.Request.Agent, earlier.Work.Session.Agent); request.Mode.ReadOnly() == earlier.Work.Request.Mode.ReadOnly() {
		if _, known := a.Config.Drivers.Agents[agent]; known && (request.Supervise == "" || a.CanSupervise(agent)) {
			request.Agent = agent
		}
	}
	if request.Agent == "" {
		request.Model = ""
	}
	return a.Submit(ctx, Submission{Repo: earlier.Repo, Text: text, Request: request})
}

// Await returns a direct task once it has gone as far as it can. It runs the task, unless another run is on to take it.
func (a *App) Await(ctx context.Context, id task.ID) (task.Task, error) {
	seen, err := a.Ledger.LastEvent(ctx)
	for err == nil {
		t, err := a.Ledger.Task(ctx, id)
		if err != nil || hasSettled(t) {
			return t, errors.Join(err, a.replay(ctx, id, &seen))
		}
		if !a.Running() {
			options := engine.Options{Asked: true}
			if t.Work.Request.Undoes != 0 {
				options.Only = id
			}
			if _, err := a.Run(ctx, options); !errors.Is(err, ErrLocked) {
				t, readErr := a.Ledger.Task(ctx, id)
				return t, errors.Join(err, readErr)
			}
		}
		if err := errors.Join(a.replay(ctx, id, &seen), pause(ctx)); err != nil {
			return t, err
		}
	}
	return task.Task{}, err
}

// hasSettled reports whether a task has ended, or waits for something that no run can bring about.
func hasSettled(t task.Task) bool {
	switch t.State {
	case task.Running:
		return false
	case task.Held:
		return t.Reason != ""
	case task.Ready:
		return t.Reason == task.Quota || t.Reason == task.Budget || t.Reason == task.Environment
	default:
		return true
	}
}

// replay shows the progress that another process has made with a task.
func (a *App) replay(ctx context.Context, id task.ID, seen *int64) error {
	events, err := a.Ledger.Timeline(ctx, id)
	for _, event := range events {
		if event.ID > *seen {
			*seen = event.ID
			a.progress.Event(event)
		}
	}
	return err
}

package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/config"
	"pawl/pkg/engine"
	"pawl/pkg/eval"
	"pawl/pkg/project"
	"pawl/pkg/task"
)

// Contest says who is to redo which of a repo's fixes.
type Contest struct {
	Repo  string
	Fixes int
	// Agents are each NAME or NAME=MODEL. With none, every implementer takes part.
	Agents     []string
	Strategies []task.Strategy
	// Fresh does again the trials that an earlier evaluation began or finished.
	Fresh bool
}

var errContestStopped = errors.New("stopped by the kill switch; after `pawl resume`, the same command goes on from here")

// EvaluateAgents undoes real fixes in scratch repos, and has each entrant redo them through the engine and the gate.
// After an error, the report holds what was done until then.
func (a *App) EvaluateAgents(ctx context.Context, contest Contest) (*eval.AgentsReport, error) {
	entry, err := a.RepoNamed(contest.Repo)
	if err != nil {
		return nil, err
	}
	entrants, err := a.entrants(contest)
	if err != nil {
		return nil, err
	}
	if a.Stopped() {
		return nil, errContestStopped
	}
	ctx, release := a.Config.Home.UntilStopped(ctx, errContestStopped)
	defer release()
	report := &eval.AgentsReport{Repo: entry.Name}
	err = holding(ctx, filepath.Join(a.Config.Home.StateDir(), "eval.lock"), func() error {
		return a.withEngine(ctx, func(e *engine.Engine) error {
			source, err := e.Projects.Get(ctx, entry.Name)
			if err != nil {
				return err
			}
			report.Sandboxed = source.Lab.Sandboxed()
			return a.holdContest(ctx, contest, source, entrants, report)
		})
	})
	if errors.Is(err, ErrLocked) {
		err = errors.New("another `pawl eval agents` is under way in this home; wait for it to end")
	}
	return report, cmp.Or(context.Cause(ctx), err)
}

func (a *App) entrants(contest Contest) (entrants []eval.Entrant, err error) {
	if contest.Fixes < 1 {
		return nil, Usagef("the number of commits must be 1 or more")
	}
	drivers, names, strategies := a.Config.Drivers, contest.Agents, contest.Strategies
	isPerson := func(name string) bool { return drivers.Agents[name].Driver == config.DriverHandoff }
	if len(names) == 0 {
		names = slices.DeleteFunc(slices.Concat(drivers.Routing.SimpleAgents, drivers.Routing.ComplexAgents), isPerson)
	}
	if len(strategies) == 0 {
		strategies = []task.Strategy{task.Workflow}
	}
	for _, given := range names {
		name, model, _ := strings.Cut(given, "=")
		if name == "" || isPerson(name) {
			return nil, Usagef("%q is not an agent that can be evaluated; `pawl models` lists them", given)
		}
		for _, strategy := range strategies {
			request := task.Request{Mode: task.ModeCode, Agent: name, Model: model, Strategy: strategy}
			if err := a.checkSubmission(Submission{Text: "Fix it", Request: request}); err != nil {
				return nil, err
			}
			if e := (eval.Entrant{Agent: name, Model: cmp.Or(model, drivers.Agents[name].Model), Strategy: cmp.Or(strategy, task.Workflow)}); !slices.Contains(entrants, e) {
				entrants = append(entrants, e)
			}
		}
	}
	if entrants == nil {
		return nil, Usagef("%s routes work to no agent; name one with --agent", a.Config.Home.DriversFile())
	}
	return entrants, nil
}

// holdContest goes fix by fix, so that one cut short still compares the entrants on the same fixes.
func (a *App) holdContest(ctx context.Context, contest Contest, source *project.Project, entrants []eval.Entrant, report *eval.AgentsReport) error {
	tip, err := source.Tip(ctx)
	if err != nil {
		return err
	}
	notice := func(text string) { a.progress.Notice(a.Redact(text)) }
	fixes, err := eval.FindFixes(ctx, source.Site, a.Config.System.Gate, tip, contest.Fixes, a.Ledger, notice)
	if err != nil {
		return err
	} else if len(fixes) == 0 {
		return fmt.Errorf("%s has no fix to redo: a commit within the gate's limits that adds tests, which fail on its parent and pass on it. "+
			"If every commit's tests fail here, `pawl doctor` says why", source.Config.Name)
	}
	spent := map[eval.Entrant]task.Reason{}
	for _, fix := range fixes {
		for _, entrant := range entrants {
			t := newTrial(a, source, fix, entrant)
			if contest.Fresh {
				err = errors.Join(a.Ledger.SetFact(ctx, t.key, ""), t.discard(ctx))
			}
			if err == nil {
				err = t.obtain(ctx, spent[entrant])
			}
			if t.Result != "" {
				report.Add(t.Trial)
				notice(t.String())
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if t.Result == eval.Stopped && (t.Reason == task.Quota || t.Reason == task.Budget || t.Reason == task.ReviewUnavailable) {
				spent[entrant] = t.Reason
			}
		}
	}
	return nil
}

// obtain recalls the trial if it has ended before. Otherwise it runs it, unless the entrant has already been stopped.
func (t *trial) obtain(ctx context.Context, stopped task.Reason) error {
	saved, err := t.home.Ledger.Fact(ctx, t.key)
	switch {
	case err != nil:
		return err
	case json.Unmarshal([]byte(saved), &t.Trial) == nil:
		return t.discard(ctx)
	case stopped != "":
		t.Result, t.Reason = eval.Stopped, stopped
		return nil
	}
	if err := t.run(ctx); err != nil || t.Result == eval.Stopped {
		return err
	}
	result, err := json.Marshal(t.Trial)
	if err == nil {
		err = t.home.Ledger.SetFact(ctx, t.key, string(result))
	}
	if err != nil {
		return err
	}
	return t.discard(ctx)
}

package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/crew"
	"pawl/pkg/engine"
	"pawl/pkg/ledger"
	"pawl/pkg/planner"
	"pawl/pkg/project"
	"pawl/pkg/prompt"
	"pawl/pkg/sandbox"
	"pawl/pkg/schedule"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// Sandbox returns the box that agents and tests run in. It hides the home, the user's checkouts and other workspaces.
func (a *App) Sandbox() (*sandbox.Box, error) {
	hidden := []string{a.Config.Home.Dir(), a.Config.System.WorkspaceDir}
	for _, repo := range a.Config.Repos {
		hidden = append(hidden, repo.Path)
	}
	// A folder that does not exist yet could not be hidden.
	_ = os.MkdirAll(a.Config.System.WorkspaceDir, 0o700)
	system := a.Config.System
	box, err := sandbox.New(sandbox.Options{Mode: sandbox.Mode(system.Sandbox), Hidden: hidden, Withheld: []string{system.Telegram.TokenEnv, system.Relay.TokenEnv}})
	if err != nil {
		return nil, &config.Error{File: a.Config.Home.SystemFile(), Problem: "sandbox is required, and there is none", Mend: err.Error()}
	}
	return box, nil
}

// withEngine gathers the agents and repos for one command.
func (a *App) withEngine(ctx context.Context, use func(*engine.Engine) error) error {
	prompts, err := prompt.Load(a.Config.Home.PromptsDir())
	if err != nil {
		return err
	}
	box, err := a.Sandbox()
	if err != nil {
		return err
	}
	run := fmt.Sprintf("%s-%d", time.Now().Format("2006-01-02-150405.000"), os.Getpid())
	agents, err := crew.New(ctx, crew.Tools{
		Config: a.Config, Ledger: a.Ledger, Box: box, Redactor: a.redactor(), Prompts: prompts, Log: a.Log, Artifacts: a.Config.Home.Artifacts(run),
	})
	if err != nil {
		return err
	}
	projects := &project.Set{Config: a.Config, Ledger: a.Ledger, Shared: workspace.NewShared(a.Config.System, box, a.redactor(), a.Ledger)}
	defer projects.Close()
	return use(&engine.Engine{Crew: agents, Projects: projects, Unanswered: a.tellNeeds})
}

// Plan turns the inbox's ideas into tasks, and fills in milestones. It may go on beside a run.
func (a *App) Plan(ctx context.Context) (outcome planner.Outcome, err error) {
	err = holding(ctx, filepath.Join(a.Config.Home.StateDir(), "plan.lock"), func() error {
		return a.withEngine(ctx, func(e *engine.Engine) error {
			outcome, err = (&planner.Planner{Crew: e.Crew, Projects: e.Projects, From: e.PlanFrom, GitHub: e.GitHub}).Plan(ctx)
			return err
		})
	})
	return outcome, err
}

// Run works through the tasks, or returns ErrLocked.
func (a *App) Run(ctx context.Context, options engine.Options) (summary engine.Summary, err error) {
	if err := a.checkRun(options); err != nil {
		return summary, err
	}
	defer schedule.KeepAwake()()
	began := false
	err = holding(ctx, a.Config.Home.RunLock(), func() (err error) {
		for more := true; more; more = err == nil && summary.Outdated {
			if a, err = a.upToDate(); err != nil {
				return err
			}
			err = a.withEngine(ctx, func(e *engine.Engine) (err error) {
				began = true
				summary, err = a.runOnce(ctx, e, options)
				return err
			})
			options.After = &summary
		}
		return err
	})
	// Outside the lock, so that a slow remote holds up no work.
	if began && ctx.Err() == nil {
		if current, fault := a.upToDate(); fault == nil {
			current.pushAll(ctx)
		}
		a.tellNeeds(ctx)
	}
	return summary, err
}

// upToDate returns the App as it is if the files now have a fault.
func (a *App) upToDate() (*App, error) {
	if !a.Config.Outdated() {
		return a, nil
	}
	cfg, err := config.Load(a.Config.Home)
	if err != nil {
		return a, err
	}
	return a.reconfigured(cfg), nil
}

// runOnce works for as long as the configuration stays as it is.
func (a *App) runOnce(ctx context.Context, e *engine.Engine, options engine.Options) (engine.Summary, error) {
	e.WatchConfig()
	a.pullAll(ctx, e.Projects, options.Asked)
	summary, err := e.Run(ctx, options)
	if summary.Outdated {
		return summary, err
	}
	a.Log.Info().Interface("summary", summary).AnErr("error", err).Msg("run ended")
	if ctx.Err() == nil {
		a.tidyUp(ctx, e.Projects)
	}
	return summary, err
}

func (a *App) checkRun(options engine.Options) error {
	if options.Limit < 0 {
		return Usagef("the limit must be 1 or more")
	}
	if options.Repo != "" {
		_, err := a.RepoNamed(options.Repo)
		return err
	}
	return nil
}

// Preview is what a run would do.
type Preview struct {
	Starts []engine.Start `json:"starts"`
	// Limit says what would keep a run from starting planned work now.
	Limit string `json:"limit"`
}

// Preview lists the tasks that a run would start first. It calls no agent and runs no test.
func (a *App) Preview(ctx context.Context, options engine.Options) (preview Preview, err error) {
	if err := a.checkRun(options); err != nil {
		return preview, err
	}
	err = a.withEngine(ctx, func(e *engine.Engine) error {
		preview.Starts, preview.Limit, err = e.Preview(ctx, options)
		return err
	})
	return preview, err
}

// Routes says who would implement each waiting task, and why.
func (a *App) Routes(ctx context.Context) (routes []engine.Start, err error) {
	waiting, err := a.Ledger.Tasks(ctx, ledger.Filter{States: []task.State{task.Ready, task.Pending, task.Blocked}, Whole: true})
	if err != nil {
		return nil, err
	}
	routes = []engine.Start{}
	err = a.withEngine(ctx, func(e *engine.Engine) error {
		for _, t := range waiting {
			routes = append(routes, e.Route(t))
		}
		return nil
	})
	return routes, err
}

// recoverIfIdle settles what a killed run left running, unless a run is on.
func (a *App) recoverIfIdle(ctx context.Context) error {
	if a.Running() {
		return nil
	}
	err := holding(ctx, a.Config.Home.RunLock(), func() error {
		return a.withEngine(ctx, func(e *engine.Engine) error { return e.Recover(ctx) })
	})
	if errors.Is(err, ErrLocked) {
		return nil
	}
	return err
}

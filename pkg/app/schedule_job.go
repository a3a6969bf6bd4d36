package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/engine"
	"pawl/pkg/notify"
	"pawl/pkg/plain"
	"pawl/pkg/schedule"
	"pawl/pkg/secret"
)

const (
	// reportHeadStart lets a plan and a run that fired with the report begin first.
	reportHeadStart = 2 * time.Second
	reportPatience  = 10 * time.Minute
	// planPatience is how long a job waits for a plan that the user started.
	planPatience = 30 * time.Minute
)

// DoJob is what the system's scheduler starts. It opens the home itself, so that a failure to do so is recorded and
// sent like any other. Serve runs the server, and returns ErrLocked if one is on.
func DoJob(ctx context.Context, home config.Home, job schedule.Job, serve func(context.Context) error) error {
	envErr := schedule.RestoreEnv(home)
	return jobRunner(home, func(ctx context.Context, job schedule.Job) (string, error) {
		if envErr != nil {
			return "", envErr
		}
		return doJob(ctx, home, job, serve)
	}).Do(ctx, job)
}

// LaunchJob has another pawl program do a job with no window, and reports whether the job failed.
func LaunchJob(ctx context.Context, home config.Home, job schedule.Job, program string) (failed bool) {
	failed, err := schedule.Launch(ctx, home, program, job)
	if err != nil {
		_ = jobRunner(home, func(context.Context, schedule.Job) (string, error) { return "", err }).Do(ctx, job)
	}
	return failed
}

func jobRunner(home config.Home, work func(context.Context, schedule.Job) (string, error)) schedule.Runner {
	planAt, topic := config.Defaults().Schedule.Plan, schedule.Topic(home)
	if cfg, err := config.Load(home); err == nil && home.Exists() {
		planAt, topic = cfg.System.Schedule.Plan, cfg.System.Notify.Ntfy
		_ = schedule.KeepTopic(home, topic) // a state folder that cannot be written fails the job below
	}
	if setup, installed := schedule.Installed(home); installed {
		planAt = setup.Timetable.Plan
	}
	redactor := secret.NewRedactor(append(secret.OwnTokens(), notify.Secrets(topic)...)...)
	return schedule.Runner{
		Home: home, PlanAt: planAt, Work: work, Redact: redactor.String, HeadStart: reportHeadStart, Patience: reportPatience,
		Alert: func(ctx context.Context, r schedule.Result) error { return alert(ctx, topic, r) },
	}
}

// alert succeeds if the phone or the desktop was told.
func alert(ctx context.Context, topic string, r schedule.Result) error {
	m := notify.Message{Title: "Pawl: the scheduled " + string(r.Job) + " job failed", Body: r.Detail + "\n\nNext: " + r.Next(), Urgent: true}
	pushErr := notify.Send(ctx, topic, m)
	desktopErr := schedule.ShowOnDesktop(ctx, runtime.GOOS, m.Title, r.Detail)
	if topic != "" && pushErr == nil || desktopErr == nil {
		return nil
	}
	return errors.Join(pushErr, desktopErr)
}

func doJob(ctx context.Context, home config.Home, job schedule.Job, serve func(context.Context) error) (summary string, err error) {
	if !home.Exists() {
		return "", Usagef("%s is not a Pawl home; if it has moved, run `pawl schedule remove --home` with this old path, and install again", home)
	}
	if job == schedule.Serve {
		if err = serve(ctx); errors.Is(err, ErrLocked) {
			return "another process is serving this home", nil
		}
		return "", err
	}
	defer schedule.KeepAwake()()
	a, err := Open(ctx, home, nil)
	if err != nil {
		return "", err
	}
	defer a.Close()
	switch job {
	case schedule.Plan:
		summary, err = a.scheduledPlan(ctx)
	case schedule.Run:
		summary, err = a.scheduledRun(ctx)
	default:
		err = a.scheduledReport(ctx, a.Ledger.Now())
	}
	if err != nil && !errors.Is(err, schedule.ErrSkipped) {
		a.Log.Error().Err(err).Str("job", string(job)).Msg("scheduled job failed")
		err = redactedError{err, a.Redact(err.Error())}
	}
	return a.Redact(summary), err
}

// redactedError keeps an error's kind, and so its exit status.
type redactedError struct {
	cause error
	text  string
}

func (e redactedError) Error() string { return e.text }
func (e redactedError) Unwrap() error { return e.cause }

func (a *App) scheduledPlan(ctx context.Context) (string, error) {
	outcome, err := a.Plan(ctx)
	for began := time.Now(); errors.Is(err, ErrLocked); outcome, err = a.Plan(ctx) {
		if time.Since(began) > planPatience {
			return "another plan was on", nil
		}
	}
	tasks := 0
	for _, p := range outcome.Planned {
		if tasks += len(p.Tasks); p.Problem != "" {
			err = cmp.Or(err, fmt.Errorf("could not plan %q: %s", plain.Clip(p.Subject, 60), p.Problem))
		}
	}
	if outcome.Stopped {
		return "stopped by the kill switch", cmp.Or(err, schedule.ErrSkipped)
	}
	return plain.Count(tasks, "task") + " planned", err
}

func (a *App) scheduledRun(ctx context.Context) (string, error) {
	s, err := a.Run(ctx, engine.Options{})
	if errors.Is(err, ErrLocked) {
		return "another run was on", nil
	}
	return fmt.Sprintf("%d committed, %d parked, %d held; %s", s.Committed, s.Parked, s.Held, s.Ended), err
}

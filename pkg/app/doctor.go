package app

import (
	"context"
	"slices"

	"pawl/pkg/config"
	"pawl/pkg/doctor"
	"pawl/pkg/engine"
)

// Doctor checks a home. Whatever is broken, it checks all that it still can. Only probe spends agent calls. Progress may be nil.
func Doctor(ctx context.Context, home config.Home, probe bool, progress Progress) []doctor.Check {
	cfg, err := config.Load(home)
	if missing := requireHome(home); missing != nil {
		err = missing
	}
	system := config.Defaults()
	if err == nil {
		system = cfg.System
	}
	checks := []doctor.Check{doctor.Config(home, err), doctor.Git(ctx), doctor.Sandbox(system.Sandbox), doctor.Disk(home, system)}
	if !home.Exists() {
		return checks
	}
	checks = slices.Concat(checks, []doctor.Check{doctor.Ledger(ctx, home)}, checkSchedule(ctx, home))
	a, err := Open(ctx, home, progress)
	if err == nil {
		defer a.Close()
		var more []doctor.Check
		more, err = a.examine(ctx, probe)
		checks = append(checks, more...)
	}
	switch {
	case err != nil && doctor.Count(checks, doctor.Broken) == 0:
		return append(checks, doctor.Fault("repos and agents", err))
	case err != nil:
		return append(checks, doctor.Check{Subject: "repos and agents", Level: doctor.Warning, Detail: "not checked", Mend: "Mend what is broken, and run `pawl doctor` again."})
	}
	return checks
}

func (a *App) examine(ctx context.Context, probe bool) (checks []doctor.Check, err error) {
	if _, err := a.Inbox().Read(); err != nil {
		checks = append(checks, doctor.Fault("inbox", err))
	}
	if a.Stopped() {
		checks = append(checks, doctor.Check{Subject: "kill switch", Level: doctor.Warning, Detail: "it is set, so no work starts", Mend: "Run `pawl resume`."})
	}
	err = a.withEngine(ctx, func(e *engine.Engine) error {
		d := &doctor.Doctor{Crew: e.Crew, Projects: e.Projects, Running: a.Running(), Say: a.progress.Notice}
		checks = slices.Concat(checks, d.Repos(ctx), d.Agents(ctx, probe))
		return nil
	})
	for i := range checks {
		checks[i].Detail = a.Redact(checks[i].Detail)
	}
	return checks, err
}

func checkSchedule(ctx context.Context, home config.Home) (checks []doctor.Check) {
	const subject = "schedule"
	status := ScheduleStatus(ctx, home)
	if !status.Installed {
		return []doctor.Check{{Subject: subject, Level: doctor.Warning, Detail: "not installed, so Pawl works only when you start it", Mend: "Run `pawl schedule install`."}}
	}
	for _, problem := range status.Problems {
		checks = append(checks, doctor.Check{Subject: subject, Level: doctor.Broken, Detail: problem})
	}
	for _, job := range status.Jobs {
		if trouble := job.Trouble(); trouble != "" {
			checks = append(checks, doctor.Check{Subject: subject, Level: doctor.Warning, Detail: trouble + "\n" + job.Detail, Mend: "Run `" + job.Next() + "`."})
		}
	}
	if checks == nil {
		return []doctor.Check{doctor.Good(subject, "installed, and no job has failed or been missed")}
	}
	return checks
}

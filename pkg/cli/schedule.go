package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/plain"
	"pawl/pkg/schedule"
)

func scheduleCommand() *cli.Command {
	choices := func(more ...cli.Flag) []cli.Flag {
		return append(more, boolFlag("serve", "also keep 'pawl serve' running from logon"),
			&cli.StringFlag{Name: "run-as", Usage: "on Windows, run the jobs as the account `NAME`"})
	}
	return &cli.Command{
		Name: "schedule", Usage: "have the system start plan, run and report every day",
		Description: example("It uses Task Scheduler, systemd user timers or launchd. The times are in system.yaml.", "pawl schedule install"),
		Commands: []*cli.Command{{
			Name: "install", Usage: "register the jobs, or bring them up to date", Flags: choices(),
			Description: example("Run it from a shell in which git, your agents and your tests work: the jobs get that shell's PATH.", "pawl schedule install --serve"),
			Action:      withApp(0, 0, (*call).installSchedule),
		}, {
			Name: "status", Usage: "show each job's last result", Flags: []cli.Flag{jsonFlag()},
			Description: example("", "pawl schedule status"),
			Action: action(0, 0, func(c *call) error {
				status := app.ScheduleStatus(c.ctx, c.home)
				return show(c, status, func() { c.schedule(status) })
			}),
		}, {
			Name: "remove", Usage: "unregister the jobs, and keep all data",
			Description: example("", "pawl schedule remove"),
			Action: action(0, 0, func(c *call) error {
				if err := app.RemoveSchedule(c.ctx, c.home); err != nil {
					return err
				}
				c.printf("Nothing is scheduled for %s now. Its tasks and reports are kept.\n", c.home)
				return nil
			}),
		}, {
			Name: "print", Usage: "write out the files that install would register",
			Flags: choices(&cli.StringFlag{Name: "os", Usage: "`SYSTEM`: windows, linux or darwin", DefaultText: "this one"},
				&cli.StringFlag{Name: "out", Usage: "the `DIR` to write them in", DefaultText: "show them"}),
			Description: example("", "pawl schedule print --os windows --out jobs"),
			Action:      withApp(0, 0, (*call).printSchedule),
		}, {
			Name: "job", Usage: "do one job as the scheduler would", ArgsUsage: "plan|run|report|serve", Hidden: true,
			Flags:  []cli.Flag{&cli.StringFlag{Name: "via", Usage: "have `PROGRAM` do it, with no window"}},
			Action: action(1, 1, (*call).doJob),
		}},
	}
}

func (c *call) scheduleSetup() (schedule.Setup, error) {
	return c.app.ScheduleSetup(app.ScheduleOptions{OS: c.flags.String("os"), Serve: c.flags.Bool("serve"), RunAs: c.flags.String("run-as")})
}

func (c *call) installSchedule() error {
	setup, err := c.scheduleSetup()
	if err == nil && setup.RunAs {
		setup.Password, err = accountPassword(setup.Account)
	}
	if err != nil {
		return err
	}
	if err := c.app.InstallSchedule(c.ctx, setup); err != nil {
		return err
	}
	c.schedule(app.ScheduleStatus(c.ctx, c.home))
	if system := c.app.Config.System; setup.Timetable.Run != system.Schedule.Run {
		c.printf("\nschedule.run is outside work_hours (%s), so runs start at %s.\n", system.WorkHours, setup.Timetable.Run)
	}
	switch {
	case setup.OS == "linux":
		c.printf("\nThe jobs run while you are logged in, or always after `loginctl enable-linger`.\n")
	case !setup.RunAs:
		c.printf("\nThe jobs run while you are logged in; the screen may be locked.\n")
	}
	return nil
}

func accountPassword(account string) (string, error) {
	password, err := readHidden(fmt.Sprintf("Password of %s: ", plain.Line(account)))
	if err == nil && password == "" {
		err = app.Usagef("--run-as needs the password of %s, which Task Scheduler keeps and Pawl does not", account)
	}
	return password, err
}

func (c *call) schedule(s app.Schedule) {
	if !s.Installed {
		c.printf("Nothing is scheduled for %s; `pawl schedule install` does that.\n", c.home)
	}
	rows := [][]string{{"JOB", "NAME", "WHEN", "LAST RESULT"}}
	for _, job := range s.Jobs {
		rows = append(rows, []string{string(job.Job), job.Name, job.When, plain.Clip(job.Summary(), 100)})
	}
	if len(s.Jobs) > 0 {
		c.table(rows)
	}
	for _, job := range s.Jobs {
		if trouble := job.Trouble(); trouble != "" {
			c.printf("\n%s\n", trouble)
			if job.Outcome == schedule.Failed {
				c.printf("%s\n", plain.Indent(job.Detail, "  "))
			}
			c.printf("  Next: %s\n", job.Next())
		}
	}
	for _, problem := range s.Problems {
		c.printf("\nWarning: %s\n", problem)
	}
}

func (c *call) printSchedule() error {
	setup, err := c.scheduleSetup()
	if err != nil {
		return err
	}
	files, err := setup.Files()
	dir := typedPath(c.flags.String("out"))
	if err == nil && dir != "" {
		err = schedule.WriteFiles(dir, files)
	}
	if err != nil {
		return err
	}
	for _, file := range files {
		if dir == "" {
			c.printf("# %s\n%s\n", file.Name, file.Text())
		} else {
			c.printf("%s\n", filepath.Join(dir, file.Name))
		}
	}
	return nil
}

func (c *call) doJob() error {
	job := schedule.Job(c.args[0])
	if !slices.Contains(schedule.Jobs, job) {
		return app.Usagef("there is no job %q; the jobs are plan, run, report and serve", job)
	}
	if program := c.flags.String("via"); program != "" {
		if app.LaunchJob(c.ctx, c.home, job, program) {
			return errShown
		}
		return nil
	}
	return app.DoJob(c.ctx, c.home, job, func(ctx context.Context) error {
		err := newRoot().Run(ctx, []string{"pawl", "serve", "--home", c.home.Dir()})
		if exitStatus(err) == exitLocked {
			return app.ErrLocked
		}
		return err
	})
}

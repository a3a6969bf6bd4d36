package cli

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/engine"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "implement, check, review and commit the tasks that are ready",
		Description: example("It goes on until the day's target is met or nothing more can be done.", "pawl run --now --repo calc --limit 3"),
		Flags: []cli.Flag{
			boolFlag("dry", "list what would start, and call no agent"),
			boolFlag("now", "ignore work hours"),
			&cli.StringFlag{Name: "repo", Usage: "work only on the repo `NAME`"},
			&cli.IntFlag{Name: "limit", Usage: "start at most `N` tasks, whatever is left of the day's target", DefaultText: "the target"},
			jsonFlag(),
		},
		Action: withApp(0, 0, func(c *call) error {
			options := engine.Options{Now: c.flags.Bool("now"), Repo: c.flags.String("repo"), Limit: c.flags.Int("limit")}
			if c.flags.IsSet("limit") && options.Limit < 1 {
				return app.Usagef("--limit must be 1 or more")
			}
			if c.flags.Bool("dry") {
				return c.preview(options)
			}
			return c.run(options)
		}),
	}
}

func (c *call) run(options engine.Options) error {
	stop := c.progress.follow(c.ctx, c.app)
	summary, err := c.app.Run(c.ctx, options)
	if stop(); err != nil {
		return err
	}
	return show(c, summary, func() {
		c.printf("%d committed, %d parked, %d held, %d dropped; %s in %s.\nEnded: %s\n",
			summary.Committed, summary.Parked, summary.Held, summary.Dropped, plain.Count(summary.Calls, "agent call"), task.Roughly(summary.Took), summary.Ended)
		if summary.Parked+summary.Held > 0 {
			c.printf("`pawl status` lists what needs you.\n")
		}
	})
}

func (c *call) preview(options engine.Options) error {
	preview, err := c.app.Preview(c.ctx, options)
	if err != nil {
		return err
	}
	return show(c, preview, func() {
		if len(preview.Starts) == 0 {
			c.printf("No task would start.\n")
		} else {
			c.routes(preview.Starts)
		}
		if preview.Limit != "" {
			c.printf("A run now would start nothing planned: %s\n", preview.Limit)
		}
	})
}

func routeCommand() *cli.Command {
	return &cli.Command{
		Name: "route", Usage: "show which agent each waiting task would go to, and why",
		Description: example("", "pawl route"), Flags: []cli.Flag{jsonFlag()},
		Action: withApp(0, 0, func(c *call) error {
			routes, err := c.app.Routes(c.ctx)
			if err != nil {
				return err
			}
			return show(c, routes, func() { c.routes(routes) })
		}),
	}
}

func (c *call) routes(starts []engine.Start) {
	if len(starts) == 0 {
		c.printf("No task is waiting.\n")
		return
	}
	rows := [][]string{{"ID", "REPO", "AGENT", "WHY", "TITLE"}}
	for _, s := range starts {
		rows = append(rows, []string{fmt.Sprint(s.ID), s.Repo, cmp.Or(s.Agent, "(none available)"), s.Route, s.Title})
	}
	c.table(rows)
}

package cli

import (
	"cmp"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/task"
)

func evalAgentsCommand() *cli.Command {
	return &cli.Command{
		Name: "agents", Usage: "have your agents redo real fixes, scored by each fix's own tests",
		Description: example("The calls are paid, and count against the day's budget. The work is done in scratch repos. "+
			"It exits 1 if quota or a budget stopped a trial; the same command then goes on from there.",
			"pawl eval agents --repo calc --agent junior --strategy workflow --strategy oneshot"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "repo", Usage: "use the history of the repo `NAME`", DefaultText: "the only one"},
			&cli.IntFlag{Name: "commits", Aliases: []string{"limit"}, Value: 5, Usage: "redo the newest `N` fixes"},
			&cli.StringSliceFlag{Name: "agent", Usage: "try the agent `NAME`, or NAME=MODEL; may be repeated", DefaultText: "every implementer"},
			&cli.StringSliceFlag{Name: "strategy", Usage: "`STRATEGY` is workflow, oneshot or auto; may be repeated", DefaultText: "workflow"},
			boolFlag("fresh", "pay again for trials that have been done before"),
			jsonFlag(),
		},
		Action: withApp(0, 0, func(c *call) error {
			contest := app.Contest{Repo: c.flags.String("repo"), Fixes: c.flags.Int("commits"), Agents: c.flags.StringSlice("agent"), Fresh: c.flags.Bool("fresh")}
			for _, name := range c.flags.StringSlice("strategy") {
				contest.Strategies = append(contest.Strategies, task.Strategy(name))
			}
			report, err := c.app.EvaluateAgents(c.ctx, contest)
			if report == nil || len(report.Trials) == 0 {
				return err
			}
			if err == nil && report.Unfinished() {
				err = errShown
			}
			return cmp.Or(show(c, report, func() { c.printf("%s", report) }), err)
		}),
	}
}

package cli

import (
	"github.com/urfave/cli/v3"

	"pawl/pkg/task"
)

func issueCommand() *cli.Command {
	return &cli.Command{
		Name: "issue", Usage: "run a GitHub issue as one task now, and wait for it", ArgsUsage: "URL",
		Description: example("The issue's repo must be in repos.yaml, and its owner in github.allowed_owners. Asked again, it shows the same task.",
			"pawl issue https://github.com/acme/calc/issues/12"),
		Flags: []cli.Flag{strategyFlag(), jsonFlag()},
		Action: withApp(1, 1, func(c *call) error {
			taken, err := c.app.SubmitIssue(c.ctx, c.args[0], task.Strategy(c.flags.String("strategy")))
			if err != nil {
				return err
			}
			if taken.Repeat {
				c.progress.Notice("the issue already has " + taken.Task.ID.String() + ", so no task was added")
			}
			if taken.Task.Direct {
				_, err = c.await(taken.Task.ID)
				return err
			}
			// Planned work waits for its turn in a run.
			detail, err := c.app.Show(c.ctx, taken.Task.ID)
			if err != nil {
				return err
			}
			return show(c, detail, func() {
				c.printf("%s\n", detail.Headline())
				if detail.PullRequest != nil {
					c.printf("Pull request: %s\n", detail.Proposal())
				}
			})
		}),
	}
}

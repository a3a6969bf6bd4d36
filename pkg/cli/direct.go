package cli

import (
	"strings"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

func modeFlag() cli.Flag {
	return &cli.StringFlag{Name: "mode", Usage: "`MODE` is code or debug, which commit, or plan, review or ask, which only answer"}
}

func strategyFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "strategy", Value: string(task.Workflow),
		Usage: "`WAY` is workflow, oneshot (no brief or review; you approve instead) or auto (oneshot if small, workflow if that fails)",
	}
}

func doCommand() *cli.Command {
	return &cli.Command{
		Name: "do", Usage: "run one task now, with no plan, and wait for it", ArgsUsage: `"[REPO:] TEXT"`,
		Description: example("It goes through the same gate and budgets as planned work, at any hour. If a run is on, that run takes it.", `pawl do "calc: Add a square root"`),
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "agent", Usage: "use the agent `NAME` of drivers.yaml"},
			&cli.StringFlag{Name: "model", Usage: "use this `MODEL` in place of the agent's own"},
			modeFlag(), strategyFlag(),
			&cli.StringFlag{Name: "kind", Usage: "`KIND` is feature, bugfix, refactor, test, docs or chore", DefaultText: "from the first word"},
			jsonFlag(),
		}, superviseFlags()...),
		Action: withApp(1, many, func(c *call) error {
			request := task.Request{Agent: c.flags.String("agent"), Model: c.flags.String("model"), Mode: task.Mode(c.flags.String("mode"))}
			request.Strategy = task.Strategy(c.flags.String("strategy"))
			request.Supervise = c.supervision()
			t, err := c.app.Submit(c.ctx, app.Submission{Text: strings.Join(c.args, " "), Kind: task.Kind(c.flags.String("kind")), Request: request})
			if err == nil {
				_, err = c.await(t.ID)
			}
			return err
		}),
	}
}

func followupCommand() *cli.Command {
	return &cli.Command{
		Name: "followup", Usage: "take up an earlier task with its agent, and wait for the result", ArgsUsage: "ID TEXT",
		Description: example("The agent's conversation goes on where its driver can do that. Otherwise it is told what came before.", `pawl followup t12 "Also handle negative input"`),
		Flags:       append(superviseFlags(), modeFlag(), jsonFlag()),
		Action: withTask(2, many, func(c *call, id task.ID) error {
			t, err := c.app.Followup(c.ctx, id, strings.Join(c.args[1:], " "), task.Mode(c.flags.String("mode")), c.supervision())
			if err == nil {
				_, err = c.await(t.ID)
			}
			return err
		}),
	}
}

func undoCommand() *cli.Command {
	return &cli.Command{
		Name: "undo", Usage: "land a revert of a task's commit", ArgsUsage: "ID",
		Description: example("The revert must pass verify_cmd. It calls no agent, and works whatever the kill switch and the ceilings say.", "pawl undo t12"),
		Flags:       []cli.Flag{jsonFlag()},
		Action: withTask(1, 1, func(c *call, id task.ID) error {
			revert, err := c.app.Undo(c.ctx, id)
			if err == nil {
				revert, err = c.await(revert.ID)
			}
			if err == nil && !revert.State.Met() {
				return errShown
			}
			return err
		}),
	}
}

func resolveCommand() *cli.Command {
	return &cli.Command{
		Name: "resolve", Usage: "take your own work on a handed-off task through the gate", ArgsUsage: "ID [PATH...]",
		Description: example("The work is all that is uncommitted in your checkout, or only the paths that you name from its top.", "pawl resolve t12 src/sqrt.go src/sqrt_test.go"),
		Flags:       []cli.Flag{&cli.StringFlag{Name: "from", Usage: "take the commit or branch `REV` instead, with all of it that your branch lacks"}, jsonFlag()},
		Action: withTask(1, many, func(c *call, id task.ID) error {
			files, err := c.app.Resolve(c.ctx, id, app.Resolution{From: c.flags.String("from"), Paths: c.args[1:]})
			if err == nil {
				c.progress.Notice("taking " + strings.Join(files, ", "))
				_, err = c.await(id)
			}
			return err
		}),
	}
}

// withTask is withApp for a command whose first argument is a task's id.
func withTask(least, most int, run func(*call, task.ID) error) cli.ActionFunc {
	return withApp(least, most, func(c *call) error {
		id, err := parseID(c.args[0])
		if err != nil {
			return err
		}
		return run(c, id)
	})
}

// await runs or follows a task, and prints how it ended.
func (c *call) await(id task.ID) (task.Task, error) {
	stop := c.progress.follow(c.ctx, c.app)
	stopAsking := c.supervise(id)
	t, err := c.app.Await(c.ctx, id)
	stopAsking()
	if stop(); err != nil {
		return t, err
	}
	detail, err := c.app.Show(c.ctx, id)
	if err != nil {
		return t, err
	}
	return t, show(c, detail, func() {
		if t.State == task.Answered {
			c.printf("%s\n", t.Work.Answer)
			return
		}
		c.printf("%s\n", t.Headline())
		if t.Detail != "" {
			c.printf("%s\n", plain.Indent(t.Detail, "  "))
		}
		if detail.PullRequest != nil {
			c.printf("Pull request: %s\n", detail.Proposal())
		}
		switch {
		case t.State == task.Ready && c.app.Stopped():
			c.printf("The kill switch is set. The task runs after `pawl resume`, unless you `pawl cancel %s`.\n", t.ID)
		case detail.Next != "":
			c.printf("Next: %s\n", detail.Next)
		case t.State == task.Ready:
			c.printf("A later run takes it up, unless you `pawl cancel %s`.\n", t.ID)
		}
	})
}

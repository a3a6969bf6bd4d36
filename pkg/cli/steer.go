package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/task"
)

func retryCommand() *cli.Command {
	return &cli.Command{
		Name: "retry", Usage: "give parked work a fresh start", ArgsUsage: "ID... | MILESTONE | --failed",
		Description: example("A task gets all its attempts back and a new allowance of calls, and is told what failed last time. A task that is blocked only by cancelled or undone work is let go.", "pawl retry t12"),
		Flags: []cli.Flag{
			boolFlag("failed", "retry every parked task"),
			boolFlag("replan", "drop what is left of a milestone, so that the next plan gives it new tasks"),
		},
		Action: withApp(0, many, func(c *call) error {
			switch failed := c.flags.Bool("failed"); {
			case failed == (len(c.args) > 0):
				return app.Usagef("name a task or a milestone, or give --failed; see `pawl retry --help`")
			case c.flags.Bool("replan"):
				return c.replan()
			case failed:
				return c.changed(c.app.RetryAll(c.ctx, 0))
			}
			return c.forEachNamed(c.app.Retry, c.app.RetryAll)
		}),
	}
}

func (c *call) replan() error {
	id, ok := task.ParseMilestoneID(strings.Join(c.args, " "))
	if !ok {
		return app.Usagef("--replan takes one milestone, such as m3; `pawl tasks` shows each task's")
	}
	err := c.app.Replan(c.ctx, id)
	if err == nil {
		c.printf("%s gets new tasks from the next `pawl plan`.\n", id)
	}
	return err
}

func cancelCommand() *cli.Command {
	return &cli.Command{
		Name: "cancel", Usage: "give up a task or a milestone", ArgsUsage: "ID... | MILESTONE",
		Description: example("A running agent is ended first. Tasks that depend on a cancelled one are blocked.", "pawl cancel t12"),
		Action:      withApp(1, many, func(c *call) error { return c.forEachNamed(c.app.Cancel, c.app.CancelAll) }),
	}
}

// forEachNamed applies a change to each task or milestone in the arguments.
func (c *call) forEachNamed(
	toTask func(context.Context, task.ID) (task.Task, error), toMilestone func(context.Context, task.MilestoneID) ([]task.Task, error),
) error {
	for _, name := range c.args {
		if milestone, ok := task.ParseMilestoneID(name); ok {
			if err := c.changed(toMilestone(c.ctx, milestone)); err != nil {
				return err
			}
			continue
		}
		id, err := parseID(name)
		if err != nil {
			return err
		}
		t, err := toTask(c.ctx, id)
		if err != nil {
			return err
		}
		c.printTask(t)
	}
	return nil
}

func (c *call) changed(tasks []task.Task, err error) error {
	for _, t := range tasks {
		c.printTask(t)
	}
	if len(tasks) == 0 && err == nil {
		c.printf("No task had to change.\n")
	}
	return err
}

func (c *call) printTask(t task.Task) {
	c.printf("%s\n", t.Headline())
}

func offerFlag() cli.Flag {
	return &cli.StringFlag{Name: "offer", Usage: "refuse unless the task still has this `OFFER`, as printed by pawl show"}
}

func approveCommand() *cli.Command {
	return &cli.Command{
		Name: "approve", Usage: "let a candidate land, a risky task start, or a tool call run", ArgsUsage: "ID [ANSWER]",
		Description: example("The approval holds for the diff and findings that `pawl show` prints, once, until approval_ttl has passed. The tests must still pass. A supervised agent's call or question is shown first, unless you give its offer.", "pawl approve t12"),
		Flags:       []cli.Flag{offerFlag()},
		Action:      withTask(1, many, func(c *call, id task.ID) error { return c.decide(id, true) }),
	}
}

func rejectCommand() *cli.Command {
	return &cli.Command{
		Name: "reject", Usage: "refuse a held candidate and park its task, or deny a tool call", ArgsUsage: "ID [WHY]",
		Description: example("If you retry the task later, the implementer is told why.", `pawl reject t12 "Use the existing parser"`),
		Flags:       []cli.Flag{offerFlag()},
		Action:      withTask(1, many, func(c *call, id task.ID) error { return c.decide(id, false) }),
	}
}

func (c *call) decide(id task.ID, approve bool) error {
	if approve && len(c.args) > 1 && !c.flags.IsSet("offer") && c.waitingCall(c.ctx, id) == nil {
		return app.Usagef("approve takes one task, and an answer only to its agent's question")
	}
	decided, err := c.app.Decide(c.ctx, id, app.Choice{Approve: approve, Offer: c.flags.String("offer"), Why: strings.Join(c.args[1:], " ")})
	switch {
	case errors.Is(err, app.ErrUnseen):
		return c.showUnseen(id)
	case err != nil:
		return err
	case decided.Repeat:
		return errors.New(decided.Describe())
	}
	c.printf("%s\n", decided.Describe())
	if decided.Approved && !c.app.Running() {
		c.printf("It goes on with the next run; `pawl run --now` starts one.\n")
	}
	return nil
}

func stopCommand() *cli.Command {
	return &cli.Command{
		Name: "stop", Usage: "end the running agents, and start no more",
		Description: example("It sets the kill switch. Finished work is kept, and no attempt is spent.", "pawl stop"),
		Action: action(0, 0, func(c *call) error {
			err := app.Stop(c.home)
			if err == nil {
				c.printf("Stopped. Nothing runs until `pawl resume`.\n")
			}
			return err
		}),
	}
}

func resumeCommand() *cli.Command {
	return &cli.Command{
		Name: "resume", Usage: "lift the kill switch, and forget which agents were out of quota",
		Description: example("", "pawl resume"),
		Action: withApp(0, 0, func(c *call) error {
			err := c.app.Resume(c.ctx)
			if err == nil {
				c.printf("Resumed. Work goes on with the next run.\n")
			}
			return err
		}),
	}
}

package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"pawl/pkg/plain"
	"pawl/pkg/planner"
)

func ideaCommand() *cli.Command {
	return &cli.Command{
		Name: "idea", Usage: "add an idea to the inbox", ArgsUsage: `"[REPO:] TEXT"`,
		Description: example("You can also type straight into ideas/inbox.md.", `pawl idea "calc: Support units, as in 3 km + 200 m"`),
		Action: withApp(1, many, func(c *call) error {
			idea, err := c.app.AddIdea("", strings.Join(c.args, " "))
			if err == nil {
				c.printf("Added to %s, line %d. `pawl plan` turns it into tasks.\n", c.home.Inbox(), idea.Line)
			}
			return err
		}),
	}
}

func planCommand() *cli.Command {
	return &cli.Command{
		Name: "plan", Usage: "turn the inbox's ideas into tasks",
		Description: example("It also gives later milestones their tasks while runway is short. An idea that cannot be planned stays in the inbox.", "pawl plan"),
		Flags:       []cli.Flag{jsonFlag()},
		Action:      withApp(0, 0, (*call).plan),
	}
}

func (c *call) plan() error {
	outcome, err := c.app.Plan(c.ctx)
	if err != nil && len(outcome.Planned) == 0 {
		return err
	}
	if outcome.Failed() {
		err = cmp.Or(err, errShown)
	}
	return cmp.Or(show(c, outcome, func() { c.planned(outcome) }), err)
}

func (c *call) planned(outcome planner.Outcome) {
	for _, p := range outcome.Planned {
		subject := strings.TrimSpace(fmt.Sprintf("%s %q", p.Milestone, p.Subject))
		if p.Problem != "" {
			if !p.SetAside {
				subject += ", so it stays for the next plan"
			}
			c.progress.Problem(fmt.Sprintf("could not plan %s:\n%s", subject, plain.Indent(p.Problem, "  ")))
			continue
		}
		c.printf("Planned %s for %s: %s", subject, p.Repo, plain.Count(len(p.Tasks), "task"))
		if p.Later > 0 {
			c.printf(", and %s to fill in later", plain.Count(p.Later, "milestone"))
		}
		c.printf("\n")
		for _, t := range p.Tasks {
			c.printf("  %-4s %-8s %s", t.ID, t.Kind, plain.Line(t.Title))
			if t.Detail != "" {
				c.printf(" (%s: %s)", t.State, plain.Line(t.Detail))
			}
			c.printf("\n")
		}
	}
	switch {
	case outcome.Stopped:
		c.printf("Stopped by the kill switch; `pawl resume` lifts it.\n")
	case len(outcome.Planned) == 0:
		c.printf("Nothing to plan. Write an idea in %s, or run `pawl idea TEXT`.\n", c.home.Inbox())
	}
}

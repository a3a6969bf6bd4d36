package cli

import (
	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/plain"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name: "status", Usage: "show what is running, and what needs you",
		Description: example("", "pawl status"), Flags: []cli.Flag{jsonFlag()},
		Action: withApp(0, 0, func(c *call) error {
			status, err := c.app.Status(c.ctx)
			if err != nil {
				return err
			}
			return show(c, status, func() { c.status(status) })
		}),
	}
}

func (c *call) status(s app.Status) {
	c.facts(s.Facts())
	if s.Running && len(s.Lanes) > 0 {
		c.printf("\nRunning\n")
		for _, lane := range s.Lanes {
			c.printf("  %s\n", lane.Describe())
		}
	}
	if len(s.Needs) > 0 {
		c.printf("\nNeeds you\n")
	}
	for _, need := range s.Needs {
		c.printf("  %s\n", need.Headline())
		if need.Detail != "" {
			c.printf("      %s\n", plain.Clip(plain.FirstLine(need.Detail), 400))
		}
		c.printf("      Next: %s\n", need.Next)
	}
}

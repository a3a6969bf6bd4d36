package cli

import (
	"errors"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/demo"
	"pawl/pkg/engine"
	"pawl/pkg/report"
)

func demoCommand() *cli.Command {
	return &cli.Command{
		Name: "demo", Usage: "watch the whole loop on a scratch repo, with a scripted agent",
		Description: example("It needs only git, calls no model, and touches neither your home nor your repos.", "pawl demo"),
		Flags:       []cli.Flag{boolFlag("keep", "keep the scratch home, to try other commands on")},
		Action:      action(0, 0, runDemo),
		Commands: []*cli.Command{{
			Name: "agent", Hidden: true,
			Action: action(0, 0, func(c *call) error {
				_, _ = io.Copy(io.Discard, os.Stdin)
				answer, err := demo.Play()
				c.printf("%s\n", answer)
				return err
			}),
		}},
	}
}

func runDemo(c *call) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "pawl-demo-")
	if err != nil {
		return err
	}
	if !c.flags.Bool("keep") {
		defer os.RemoveAll(dir)
	}
	if c.home, err = demo.Build(c.ctx, dir, []string{self, "demo", "agent"}); err != nil {
		return err
	}
	if c.app, err = app.Open(c.ctx, c.home, c.progress); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.app.Close()) }()
	c.printf("This is Pawl's real pipeline on a scratch repo. The agents are scripted: no model is called.\n")
	c.printf("The scripted implementer cheats twice, and the scripted reviewer approves everything.\n\nThe inbox says: %s\n", demo.Idea())
	for _, step := range []struct {
		name string
		run  func() error
	}{{"plan", c.plan}, {"run", func() error { return c.run(engine.Options{}) }}, {"report", func() error { return c.report(report.Period{}) }}} {
		c.printf("\n$ pawl %s\n", step.name)
		if err := errors.Join(c.out.Flush(), step.run()); err != nil {
			return err
		}
	}
	if c.flags.Bool("keep") {
		c.printf("\nThe scratch home is kept. Try: pawl show t3 --home %s\n", c.home.Dir())
	} else {
		c.printf("\nThe scratch repo is now deleted; --keep keeps it. To start on your own: pawl init\n")
	}
	return nil
}

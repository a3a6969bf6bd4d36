package cli

import (
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/doctor"
	"pawl/pkg/plain"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name: "doctor", Usage: "check the setup, and say how to mend what is wrong",
		Description: example("It runs each repo's tests. If they fail in the sandbox, it runs them once outside it to compare. "+
			"It exits with 1 when something is broken.", "pawl doctor --probe"),
		Flags: []cli.Flag{boolFlag("probe", "spend one call on each agent, to try its login"), jsonFlag()},
		Action: action(0, 0, func(c *call) error {
			checks := app.Doctor(c.ctx, c.home, c.flags.Bool("probe"), c.progress)
			if err := c.ctx.Err(); err != nil {
				return err
			}
			if err := show(c, checks, func() { c.checks(checks) }); err != nil || doctor.Count(checks, doctor.Broken) == 0 {
				return err
			}
			return errShown
		}),
	}
}

func (c *call) checks(checks []doctor.Check) {
	width := 0
	for _, check := range checks {
		width = max(width, utf8.RuneCountInString(check.Subject))
	}
	marks := map[doctor.Level]string{doctor.OK: "ok", doctor.Warning: "warning", doctor.Broken: "BROKEN"}
	const under = "           "
	for _, check := range checks {
		first, rest, _ := strings.Cut(strings.TrimSpace(check.Detail), "\n")
		c.printf("%-7s  %-*s  %s\n", marks[check.Level], width, check.Subject, first)
		if rest != "" {
			c.printf("%s\n", plain.Indent(rest, under))
		}
		if check.Mend != "" {
			c.printf("%sMend: %s\n", under, check.Mend)
		}
	}
	c.printf("\n%d broken, %s.\n", doctor.Count(checks, doctor.Broken), plain.Count(doctor.Count(checks, doctor.Warning), "warning"))
}

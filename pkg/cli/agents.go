package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"pawl/pkg/ledger"
	"pawl/pkg/plain"
)

func modelsCommand() *cli.Command {
	return &cli.Command{
		Name: "models", Usage: "list the agents that are configured or installed, and their models",
		Description: example("It makes no paid call.", "pawl models"), Flags: []cli.Flag{jsonFlag()},
		Action: withApp(0, 0, func(c *call) error {
			agents, err := c.app.Models(c.ctx)
			if err != nil {
				return err
			}
			return show(c, agents, func() {
				for _, a := range agents {
					c.printf("%s: %s, model %s\n", cmp.Or(a.Name, "(not in drivers.yaml)"), strings.TrimSpace(a.Driver+" "+a.Version), cmp.Or(a.Model, "left to the CLI"))
					for _, line := range []string{a.Path, a.Problem, plain.Wrap(strings.Join(a.Models, ", "), 100)} {
						if line != "" {
							c.printf("%s\n", plain.Indent(line, "  "))
						}
					}
				}
				if len(agents) == 0 {
					c.printf("No agent is configured or installed; %s says how to add one.\n", c.home.DriversFile())
				}
			})
		}),
	}
}

func usageCommand() *cli.Command {
	return &cli.Command{
		Name: "usage", Usage: "show agent calls, tokens and cost by day, repo, agent and role",
		Description: example("Figures are as the agent CLIs reported them.", "pawl usage --days 30"),
		Flags:       []cli.Flag{&cli.IntFlag{Name: "days", Value: 7, Usage: "go back `N` days"}, jsonFlag()},
		Action: withApp(0, 0, func(c *call) error {
			usage, err := c.app.Usage(c.ctx, c.flags.Int("days"))
			if err != nil {
				return err
			}
			return show(c, usage, func() {
				rows := [][]string{{"DAY", "REPO", "AGENT", "ROLE", "CALLS", "TOKENS IN", "TOKENS OUT", "COST"}}
				for _, u := range append(usage, ledger.Total(usage)) {
					rows = append(rows, []string{cmp.Or(string(u.Day), "Total"), u.Repo, u.Agent, string(u.Role), strconv.Itoa(u.Calls), tokens(u.InputTokens), tokens(u.OutputTokens), u.Cost()})
				}
				c.table(rows)
			})
		}),
	}
}

func tokens(n *int64) string {
	if n == nil {
		return "unknown"
	}
	return fmt.Sprint(*n)
}

package cli

import (
	"github.com/urfave/cli/v3"

	"pawl/pkg/report"
	"pawl/pkg/task"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", Usage: "show what needs you, and the day's commits with their proof",
		Description: example("It also saves the report in data/reports, refreshes tasks.csv there, and sends a summary to notify.ntfy. "+
			"A past day is never sent, and its saved report is left as it is.", "pawl report --weekly"),
		Flags: []cli.Flag{
			boolFlag("weekly", "cover seven days"),
			&cli.StringFlag{Name: "date", Usage: "report on the day `YYYY-MM-DD`, or the week that ends on it", DefaultText: "today"},
			jsonFlag(),
		},
		Action: withApp(0, 0, func(c *call) error {
			return c.report(report.Period{Day: task.Day(c.flags.String("date")), Weekly: c.flags.Bool("weekly")})
		}),
	}
}

func (c *call) report(period report.Period) error {
	r, err := c.app.Report(c.ctx, period)
	if err != nil {
		return err
	}
	return show(c, r, func() { c.printf("%s", r.Markdown()) })
}

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export-csv", Usage: "write every task to a file that opens in Excel", ArgsUsage: "[FILE]",
		Description: example("The file is data/reports/tasks.csv unless you name another; - prints it.", "pawl export-csv"),
		Action: withApp(0, 1, func(c *call) error {
			path := typedPath(append(c.args, c.home.TasksCSV())[0])
			if path == "-" {
				return report.WriteCSV(c.ctx, c.app.Ledger, c.out)
			}
			if err := c.app.ExportCSV(c.ctx, path); err != nil {
				return err
			}
			c.printf("Wrote %s\n", path)
			return nil
		}),
	}
}

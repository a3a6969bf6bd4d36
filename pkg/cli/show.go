package cli

import (
	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// shownTask is the JSON of `pawl show`.
type shownTask struct {
	app.Detail
	Diff string `json:"diff"`
}

func showCommand() *cli.Command {
	return &cli.Command{
		Name: "show", Usage: "show a task's timeline, evidence and diff", ArgsUsage: "ID",
		Description: example("", "pawl show t12"), Flags: []cli.Flag{jsonFlag()},
		Action: withTask(1, 1, func(c *call, id task.ID) error {
			detail, err := c.app.Show(c.ctx, id)
			if err != nil {
				return err
			}
			diff, err := c.app.Diff(c.ctx, detail.Task)
			if err != nil {
				c.progress.Notice("cannot show the diff: " + err.Error())
			}
			return show(c, shownTask{detail, diff}, func() {
				c.detail(detail)
				c.diff(diff)
			})
		}),
	}
}

func (c *call) facts(facts []app.Part) {
	var rows [][]string
	for _, fact := range facts {
		rows = append(rows, []string{fact.Heading, fact.Text})
	}
	c.table(rows)
}

func (c *call) detail(d app.Detail) {
	c.printf("%s  %s\n\n", d.ID, plain.Line(d.Title))
	c.facts(d.Facts())
	for _, section := range d.Sections() {
		c.printf("\n%s\n%s\n", section.Heading, plain.Indent(section.Text, "  "))
	}
}

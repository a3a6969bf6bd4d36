package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

func tasksCommand() *cli.Command {
	return &cli.Command{
		Name: "tasks", Usage: "list the tasks",
		Description: example("It leaves out those that ended before today, unless given --all, --state or --json.", "pawl tasks --state parked"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "repo", Usage: "only those of the repo `NAME`"},
			&cli.StringFlag{Name: "state", Usage: "only those in this `STATE`"},
			boolFlag("all", "also those that ended before today"), jsonFlag(),
		},
		Action: withApp(0, 0, func(c *call) error {
			filter := ledger.Filter{Repo: c.flags.String("repo")}
			if state := task.State(c.flags.String("state")); slices.Contains(task.States, state) {
				filter.States = []task.State{state}
			} else if state != "" {
				return app.Usagef("%q is not a state; they are %v", state, task.States)
			}
			if c.flags.Bool("json") {
				return c.streamTasks(filter)
			}
			return c.listTasks(filter, c.flags.Bool("all") || filter.States != nil)
		}),
	}
}

// streamTasks writes the list as it is read, so that a ledger of any size fits in memory.
func (c *call) streamTasks(filter ledger.Filter) error {
	encoder := json.NewEncoder(inertJSON{c.out})
	encoder.SetEscapeHTML(false)
	separator := ""
	c.printf("[")
	err := c.app.Ledger.EachTask(c.ctx, filter, func(t task.Task) error {
		_, _ = c.out.WriteString(separator)
		separator = ","
		return encoder.Encode(t)
	})
	c.printf("]\n")
	return err
}

func (c *call) listTasks(filter ledger.Filter, all bool) error {
	rows, older, today := [][]string{{"ID", "REPO", "MILESTONE", "KIND", "STATE", "TRIES", "TITLE"}}, 0, c.app.Ledger.Today()
	err := c.app.Ledger.EachTask(c.ctx, filter, func(t task.Task) error {
		if ended := t.State.Met() || t.State == task.Cancelled; ended && !all && task.DayOf(t.Updated) != today {
			older++
		} else {
			rows = append(rows, []string{fmt.Sprint(t.ID), t.Repo, fmt.Sprint(t.Milestone), string(t.Kind), t.Standing(), strconv.Itoa(t.Attempts), t.Title})
		}
		return nil
	})
	if len(rows) > 1 {
		c.table(rows)
	} else if err == nil {
		c.printf("No tasks.\n")
	}
	if older > 0 {
		c.printf("%d more ended before today; --all lists them.\n", older)
	}
	return err
}

package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"pawl/pkg/app"
	"pawl/pkg/plain"
	"pawl/pkg/task"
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
	calls := plain.Count(s.CallsToday, "agent call")
	if s.CallsPerDay > 0 {
		calls = fmt.Sprintf("%d of %d agent calls", s.CallsToday, s.CallsPerDay)
	}
	rows := [][]string{
		{"Home", s.Home},
		{"Now", activity(s)},
		{"Today", fmt.Sprintf("%d of %d commits, %s", s.CommitsToday, s.DailyTarget, calls)},
		{"Tasks", tally(s.Tasks)},
		{"Runway", fmt.Sprintf("%.1f days", s.RunwayDays)},
		{"Sandbox", s.Sandbox},
	}
	for _, b := range s.Benches {
		rows = append(rows, []string{"Benched", fmt.Sprintf("%s, until %s: %s", b.Agent, b.Until.Format("Jan 2 15:04"), b.Detail)})
	}
	c.table(rows)
	if s.Running && len(s.Lanes) > 0 {
		c.printf("\nRunning\n")
		for _, lane := range s.Lanes {
			c.printf("  %s %s: %s (%s, %s)\n", lane.ID, lane.Repo, plain.Line(lane.Title), lane.Step, time.Since(lane.Updated).Truncate(time.Second))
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

func activity(s app.Status) string {
	switch {
	case s.Stopped:
		return "stopped"
	case s.Running:
		return "a run is on"
	case len(s.Lanes) > 0:
		return "idle; the last run was cut off, and the next takes up its " + plain.Count(len(s.Lanes), "task")
	}
	return "idle"
}

func tally(counts map[task.State]int) string {
	var parts []string
	for _, state := range task.States {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	if parts == nil {
		return "none yet; add an idea with `pawl idea TEXT`, then run `pawl plan`"
	}
	return strings.Join(parts, ", ")
}

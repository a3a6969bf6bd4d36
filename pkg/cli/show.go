package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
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

func (c *call) section(title, text string) {
	if text != "" {
		c.printf("\n%s\n%s\n", title, plain.Indent(text, "  "))
	}
}

func (c *call) detail(d app.Detail) {
	c.printf("%s  %s\n\n", d.ID, plain.Line(d.Title))
	rows := [][]string{{"State", standing(d.Task)}, {"Repo", d.Repo}, {"Kind", string(d.Kind)}, {"Attempts", strconv.Itoa(d.Attempts)}}
	optional := [][]string{{"Milestone", d.Milestone.String()}, {"Commit", d.Commit}, {"Kept at", d.Ref}, {"Next", d.Next}}
	if d.AwaitsApproval(time.Now()) || d.State == task.Parked && d.Work.Candidate.Approvable() && d.Work.Candidate.Decision == nil {
		optional = append(optional, []string{"Offer", fmt.Sprintf("%s (`pawl approve %s` lets it through as it is)", d.Offer, d.ID)})
	}
	for _, need := range d.Needs {
		optional = append(optional, []string{"Needs", fmt.Sprintf("%s, %s: %s", need.ID, need.State, need.Title)})
	}
	for _, row := range optional {
		if row[1] != "" {
			rows = append(rows, row)
		}
	}
	c.table(rows)
	if d.State != task.Committed {
		c.section("Why", d.Detail)
	}
	c.section("Asked", d.Instruction)
	c.section("Brief", d.Work.Brief)
	c.section("The agent's last words", d.Work.Answer)
	if candidate := d.Work.Candidate; candidate != nil && candidate.Evidence != nil {
		c.section("Evidence", evidenceText(*candidate.Evidence))
		if r := candidate.Review; r != nil {
			c.section(fmt.Sprintf("Review by %s: %s%s", r.Agent, r.Verdict, waivers(r.Waived)), r.Reason)
		}
	}
	var timeline, calls string
	for _, e := range d.Timeline {
		timeline += e.At.Local().Format("Jan _2 15:04:05  ") + plain.Clip(plain.FirstLine(describe(e)), 200) + "\n"
	}
	for _, call := range d.Calls {
		calls += fmt.Sprintf("%s by %s: %s, cost %s\n  %s\n", call.Role, call.Agent, cmp.Or(call.Outcome, "not finished"), ledger.Dollars(call.USD), call.Transcript)
	}
	c.section("Timeline", timeline)
	c.section("Calls and their transcripts", calls)
}

func waivers(codes []task.Reason) (text string) {
	for _, code := range codes {
		text += ", waiving " + string(code)
	}
	return text
}

func evidenceText(e task.Evidence) string {
	text := fmt.Sprintf("%s, +%d -%d, on %.8s; %s of `%s`\n", plain.Count(e.Files, "file"), e.Insertions, e.Deletions, e.Base, plain.Count(e.Runs, "run"), e.Command)
	for _, line := range e.Proof {
		text += "Proved: " + line + "\n"
	}
	for _, finding := range e.Findings {
		text += finding.String() + "\n"
	}
	for _, note := range e.Notes {
		text += "Note: " + note + "\n"
	}
	return text
}

package telegram

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pawl/pkg/ledger"
	"pawl/pkg/patch"
	"pawl/pkg/plain"
	"pawl/pkg/report"
	"pawl/pkg/task"
)

const (
	listedTasks = 20
	// loggedEvents and loggedRunes bound the ends of a timeline and of an agent's words, to about one message.
	loggedEvents = 15
	loggedRunes  = 2000
	usageDays    = 7
)

func (r request) status() error {
	s, err := r.app.Status(r.ctx)
	var facts, lanes, needs, fault string
	for _, fact := range s.Facts() {
		facts += fact.Heading + ": " + fact.Text + "\n"
	}
	if s.Running && len(s.Lanes) > 0 {
		lanes = "Running"
		for _, lane := range s.Lanes {
			lanes += "\n" + lane.Describe()
		}
	}
	if len(s.Needs) > 0 {
		needs = "Needs you\n" + forChat(report.NeedsMessage(s.Needs).Body)
	}
	if r.fault != nil {
		fault = "The configuration has a fault: " + r.fault.Error()
	}
	return r.reply(plain.Paragraphs(fault, facts, lanes, needs), err)
}

func (r request) projects() error {
	counts, err := r.app.Ledger.Counts(r.ctx)
	var text string
	for _, repo := range r.app.Config.Repos {
		var states []string
		for _, c := range counts {
			if strings.EqualFold(c.Repo, repo.Name) {
				states = append(states, fmt.Sprintf("%d %s", c.Tasks, c.State))
			}
		}
		text += repo.Name + ": " + cmp.Or(strings.Join(states, ", "), "no tasks yet") + "\n"
	}
	return r.reply(cmp.Or(text, howToStart(r.app.Config)), err)
}

func (r request) tasks() error {
	filter := ledger.Filter{Newest: true, Limit: listedTasks}
	for word := range strings.FieldsSeq(r.args) {
		if repo, known := r.app.Config.Repo(word); known {
			filter.Repo = repo.Name
		} else if state := task.State(strings.ToLower(word)); slices.Contains(task.States, state) {
			filter.States = append(filter.States, state)
		} else {
			return fmt.Errorf("%q is neither a repo %v nor a state %v", word, r.app.Config.RepoNames(), task.States)
		}
	}
	tasks, err := r.app.Ledger.Tasks(r.ctx, filter)
	var text string
	for _, t := range tasks {
		text += plain.Clip(heading(t), 120) + " - " + t.Standing() + "\n"
	}
	if len(tasks) == listedTasks {
		text += fmt.Sprintf("These are the latest %d.", listedTasks)
	}
	return r.reply(cmp.Or(text, "No tasks."), err)
}

func (r request) logs() error {
	id, _, err := r.taskAnd()
	if err != nil {
		return err
	}
	d, err := r.app.Show(r.ctx, id)
	d.Timeline = d.Timeline[max(len(d.Timeline)-loggedEvents, 0):]
	var words string
	if len(d.Calls) > 0 {
		// The words that matter are those of whoever did the work, even when a review came after.
		call := d.Calls[len(d.Calls)-1]
		for _, c := range d.Calls {
			if c.Role == task.RoleImplement {
				call = c
			}
		}
		said, err := r.app.Words(r.ctx, id, call.ID, -1)
		runes := []rune(strings.TrimSpace(said.Text))
		if words = fmt.Sprintf("The latest words of %s:\n%s", call.Agent, cmp.Or(string(runes[max(len(runes)-loggedRunes, 0):]), "None yet.")); err != nil {
			words = err.Error()
		}
	}
	return r.reply(plain.Paragraphs(d.Headline(), d.History(), words), err)
}

func (r request) diff() error {
	id, _, err := r.taskAnd()
	if err != nil {
		return err
	}
	d, err := r.app.Show(r.ctx, id)
	if err != nil {
		return err
	}
	diff, err := r.app.Diff(r.ctx, d.Task)
	return r.reply(plain.Paragraphs(d.Headline(), sections(d.Judgement()), cmp.Or(patch.Unmasked(diff), "There is no diff yet. It was asked for as:\n"+d.Instruction)), err)
}

func (r request) usage() error {
	days, err := strconv.Atoi(cmp.Or(r.args, strconv.Itoa(usageDays)))
	if err != nil {
		return r.misused()
	}
	usage, err := r.app.Usage(r.ctx, days)
	byAgent, today := map[string][]ledger.Usage{}, []ledger.Usage{}
	for _, u := range usage {
		if byAgent[u.Agent] = append(byAgent[u.Agent], u); u.Day == r.app.Ledger.Today() {
			today = append(today, u)
		}
	}
	text := spend("Today", today) + spend("In "+plain.Count(days, "day"), usage)
	for _, agent := range slices.Sorted(maps.Keys(byAgent)) {
		text += spend("  "+agent, byAgent[agent])
	}
	return r.reply(text, err)
}

func spend(label string, usage []ledger.Usage) string {
	total := ledger.Total(usage)
	text := fmt.Sprintf("%s: %s, cost %s", label, plain.Count(total.Calls, "call"), total.Cost())
	if total.InputTokens != nil && total.OutputTokens != nil {
		text += fmt.Sprintf(", %d tokens in and %d out", *total.InputTokens, *total.OutputTokens)
	}
	return text + "\n"
}

func (r request) report() error {
	period := report.Period{Day: task.Day(r.args)}
	if strings.EqualFold(r.args, "weekly") {
		period = report.Period{Weekly: true}
	}
	built, err := r.app.BuildReport(r.ctx, period)
	if err != nil {
		return err
	}
	message := built.Message()
	return r.reply(plain.Paragraphs(message.Title, forChat(message.Body)), nil)
}

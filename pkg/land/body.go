package land

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/forge"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

const (
	// bodyLimit is in bytes, and so is under GitHub's 65,536 characters however those are counted.
	bodyLimit      = 60_000
	shortBodyLimit = 2_000
	// What a person writes outside these marks is kept.
	bodyStart, bodyEnd = "<!-- pawl:start -->\n", "<!-- pawl:end -->"
	// leastSection is the room in which a task's evidence still says something.
	leastSection = 400
)

// description is what a pull request's body tells.
type description struct {
	Tasks []task.Task
	// Issue is the one that the work came from, as owner/name#number.
	Issue    string
	BuildsOn int
	Redact   func(string) string
}

func pullTitle(title string) string {
	return cmp.Or(plain.Clip(forge.Inert(plain.Line(title)), 200), "Changes from Pawl")
}

// body puts the description in the old body's place, in at most limit bytes if what a person wrote there leaves room.
func (d description) body(old string, limit int) string {
	before, after := old, ""
	// A browser saves the body with CRLF.
	if start, end := strings.Index(old, strings.TrimSpace(bodyStart)), strings.LastIndex(old, bodyEnd); start >= 0 && end > start {
		before, after = old[:start], old[end+len(bodyEnd):]
	} else if old != "" {
		before += "\n\n"
	}
	const rest = "And %d more, which `pawl show` tells of.\n\n"
	text := before + bodyStart + d.introduction()
	room := limit - len(text) - len(rest) - len(bodyEnd) - len(after) - 8
	shown := d.Tasks[:min(len(d.Tasks), max(room/leastSection, 0))]
	for i, t := range shown {
		section := d.section(t, room/(len(shown)-i))
		text, room = text+section, room-len(section)
	}
	if more := len(d.Tasks) - len(shown); more > 0 {
		text += fmt.Sprintf(rest, more)
	}
	return text + bodyEnd + after
}

func (d description) introduction() string {
	text := "Pawl made this change. Each commit passed the test command as exactly the tree that was pushed. Pawl never merges it.\n\n"
	undone := slices.ContainsFunc(d.Tasks, func(t task.Task) bool { return t.Work.Request.Undoes != 0 })
	switch {
	case d.Issue != "" && d.Tasks[0].Direct && !undone:
		text += "Closes " + d.Issue + "\n\n"
	case d.Issue != "":
		text += "Part of " + d.Issue + "\n\n"
	}
	if d.BuildsOn != 0 {
		text += fmt.Sprintf("It builds on #%d and holds those commits too, so merge that first.\n\n", d.BuildsOn)
	}
	return text
}

// section gives a task's evidence in at most limit bytes. All that others wrote is inside a code block.
func (d description) section(t task.Task, limit int) string {
	text := plain.Line(t.Title) + "\n\n"
	if c := t.Work.Candidate; c != nil {
		if c.Evidence != nil {
			text += c.Evidence.Describe()
		}
		if c.Review != nil {
			text += c.Review.Headline() + ": " + c.Review.Reason + "\n"
		}
		if c.Decision != nil && c.Decision.Approved {
			text += approval(c.Decision.Seen) + "\n"
		}
	}
	text = forge.Inert(plain.Clip(d.Redact(plain.Text(text)), limit))
	for most := limit; ; most = most * 3 / 4 {
		if section := "### " + t.ID.String() + "\n\n" + plain.Fence(plain.Clip(text, most)) + "\n\n"; len(section) <= limit || most == 0 {
			return section
		}
	}
}

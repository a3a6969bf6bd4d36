package tui

import (
	"fmt"
	"strings"

	"pawl/pkg/app"
	"pawl/pkg/patch"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// tab is one of the views of a task.
type tab int

const (
	recordTab tab = iota
	diffTab
)

// record is a task and its diff, read together: so the diff is that of the offer.
type record struct {
	app.Detail
	files []patch.File
	// trouble says why there is no diff to show.
	trouble string
}

// diffKey is the same for as long as the task's diff is.
func diffKey(t task.Task) string {
	if c := t.Work.Candidate; t.Commit == "" && c != nil {
		return c.Commit
	}
	return t.Commit
}

// page is a task, or the help, on the whole screen.
type page struct {
	record
	tab tab
	top int
	// outdated marks an offer that has since changed. It stays in view until the user asks for the new one.
	outdated bool

	rows []line
	// starts holds the row at which each file of the diff begins.
	starts []int
	// laidFor is the width that rows has, or zero.
	laidFor int
}

func (p *page) layOut(width int) {
	if p.laidFor == width {
		return
	}
	p.laidFor, p.starts = width, nil
	switch {
	case p.ID == 0:
		p.rows = helpRows(width)
	case p.tab == recordTab:
		p.rows = recordRows(p.Detail, width)
	default:
		p.layOutDiff(width)
	}
}

func recordRows(d app.Detail, width int) []line {
	rows := append(paragraph(d.Title, bold, 1, width), nil)
	_, colour := look(d.State)
	for i, fact := range d.Facts() {
		if i > 0 {
			colour = normal
		}
		wrapped := paragraph(fact.Text, colour, 12, width)
		wrapped[0][0] = faint.of(fmt.Sprintf(" %-11s", fact.Heading))
		rows = append(rows, wrapped...)
	}
	return append(rows, partRows(d.Sections(), width)...)
}

func partRows(parts []app.Part, width int) (rows []line) {
	for _, part := range parts {
		rows = append(append(append(rows, nil), paragraph(part.Heading, bold, 1, width)...), paragraph(part.Text, normal, 3, width)...)
	}
	return rows
}

func (p *page) layOutDiff(width int) {
	if call := p.Asking(); call != nil {
		p.rows = append(paragraph(call.Headline(), bold, 1, width), nil)
		for text := range strings.SplitSeq(call.Text, "\n") {
			for _, row := range (line{normal.of(text)}).fold(width - 3) {
				p.rows = append(p.rows, append(line{faint.of(" | ")}, row...))
			}
		}
		p.rows = append(append(p.rows, nil), paragraph(call.Deadline(), faint, 1, width)...)
		return
	}
	parts := p.Judgement()
	if p.Work.Request.Unapproved() {
		parts = []app.Part{{Heading: "Why it waits", Text: p.Task.Detail}, {Heading: "Asked", Text: p.Instruction}}
	}
	p.rows = append(paragraph(p.Title, bold, 1, width), partRows(parts, width)...)
	if p.trouble != "" {
		p.rows = append(append(p.rows, nil), paragraph("Cannot show the diff: "+p.trouble, red, 1, width)...)
	} else if len(p.files) == 0 {
		p.rows = append(p.rows, nil, line{faint.of(" There is no diff.")})
	}
	for _, file := range p.files {
		title := line{bold.of(plain.Visible(file.Path)), green.of(fmt.Sprintf(" +%d", file.Added)), red.of(fmt.Sprintf(" -%d", file.Removed))}
		p.starts = append(p.starts, len(p.rows)+1)
		p.rows = append(append(p.rows, nil), rule(title, width).fold(width)...)
		for _, l := range file.Lines {
			p.rows = append(p.rows, diffRows(l, width)...)
		}
	}
}

// diffRows folds a long line and spells out control characters, since what is not shown could not be judged.
func diffRows(l patch.Line, width int) []line {
	sign, colour, number := " ", normal, l.New
	switch l.Kind {
	case patch.Added:
		sign, colour = "+", green
	case patch.Removed:
		sign, colour, number = "-", red, l.Old
	case patch.Hunk, patch.Note:
		colour = cyan
	}
	var text line
	for i, s := range l.Spans {
		if i == len(l.Spans)-1 {
			s.Text = strings.TrimSuffix(s.Text, "\r")
		}
		if s.Text = plain.Visible(s.Text); s.Changed {
			text = append(text, colour.with(reverse).of(s.Text))
		} else {
			text = append(text, colour.of(s.Text))
		}
	}
	gutter := fmt.Sprintf("%5.0d ", number)
	rows := text.fold(width - len(gutter) - 2)
	for i := range rows {
		rows[i] = append(line{faint.of(gutter), colour.of(sign + " ")}, rows[i]...)
		gutter = strings.Repeat(" ", len(gutter))
	}
	return rows
}

// jump goes to the next file of the diff, or the one before.
func (p *page) jump(forward bool) {
	before := 0
	for _, start := range p.starts {
		if forward && start > p.top {
			p.top = start
			return
		} else if start < p.top {
			before = start
		}
	}
	if !forward {
		p.top = before
	}
}

func (p *page) view(width, height int) []line {
	p.layOut(width)
	room := max(height-1, 1)
	p.top = max(min(p.top, len(p.rows)-room), 0)
	title := line{bold.of("keys")}
	if p.ID != 0 {
		_, colour := look(p.State)
		tabs := [...]style{faint, faint}
		tabs[p.tab] = reverse
		title = line{bold.of(p.ID.String() + " "), colour.of(p.Standing() + "  "), tabs[recordTab].of(" record "), tabs[diffTab].of(" diff ")}
		if len(p.files) > 0 {
			title = append(title, faint.of(" "+plain.Count(len(p.files), "file")))
		}
	}
	return block(append([]line{heading(title, p.top, room, len(p.rows), width)}, p.rows[p.top:min(p.top+room, len(p.rows))]...), height)
}

package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pawl/pkg/app"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

const (
	// wide is the width from which the selection is described beside the lists.
	wide = 130
	// tall is the height from which it is otherwise described below them, in glimpseRows.
	tall        = 20
	glimpseRows = 4
)

func (m *model) View() tea.View {
	foot := m.foot()
	foot = foot[max(len(foot)-max(m.height-1, 1), 0):]
	rows := append([]line{m.head()}, m.body(m.height-1-len(foot))...)
	var screen []string
	for _, row := range append(block(rows, m.height-len(foot)), foot...) {
		screen = append(screen, row.fit(m.width).String())
	}
	view := tea.NewView(strings.Join(screen, "\n"))
	view.AltScreen, view.WindowTitle = true, fmt.Sprintf("pawl: stopped %d", m.lists.board.Stuck)
	return view
}

func (m *model) head() line {
	b := m.lists.board
	head := line{bold.with(reverse).of(" pawl "), spaces(1)}
	switch {
	case b.Entries == nil:
		return head
	case b.Stopped:
		head = append(head, red.with(bold).of("kill switch set"))
	case b.Running:
		head = append(head, cyan.of(b.Activity()))
	default:
		head = append(head, normal.of("idle"))
	}
	// What does not fit is left out whole.
	for _, fact := range []string{b.Today(), fmt.Sprintf("runway %.1f days", b.RunwayDays), b.Home} {
		more := line{faint.of(" · " + fact)}
		if head.width()+more.width() > m.width {
			break
		}
		head = append(head, more...)
	}
	return head
}

func (m *model) body(height int) []line {
	switch {
	case m.page != nil:
		return m.page.view(m.width, height)
	case m.lists.board.Entries == nil:
		return nil
	case m.width >= wide:
		left := m.width / 2
		rows, side := m.lists.view(left, height, m.now()), block(m.side(m.width-left-2), height)
		for i := range rows {
			rows[i] = append(append(rows[i].fit(left), faint.of(" │")), side[i]...)
		}
		return rows
	case m.height >= tall && (m.prompt == nil || m.prompt.box == nil):
		return append(m.lists.view(m.width, height-glimpseRows, m.now()), block(m.below(), glimpseRows)...)
	}
	return m.lists.view(m.width, height, m.now())
}

func (m *model) side(width int) []line {
	if d := m.shown(); d.ID != 0 {
		return recordRows(d, width)
	}
	return partRows(m.lists.selected().about, width)
}

// below says in a few rows why the selection is where it is.
func (m *model) below() []line {
	about := app.Part{}
	if d := m.shown(); d.ID != 0 {
		about = app.Part{Heading: d.ID.String() + " " + d.Title, Text: gist(d)}
	} else if parts := m.lists.selected().about; parts != nil {
		about = parts[0]
	} else {
		return []line{rule(nil, m.width)}
	}
	text := plain.Clip(about.Text, glimpseRows*m.width)
	return append([]line{rule(line{normal.of(plain.Line(about.Heading))}, m.width)}, paragraph(text, normal, 2, m.width)...)
}

func gist(d app.Detail) string {
	switch {
	case d.State == task.Running:
		events := strings.Split(strings.TrimSpace(d.History()), "\n")
		return strings.Join(events[max(len(events)-glimpseRows+1, 0):], "\n")
	case d.State == task.Answered:
		return d.Work.Answer
	case d.State == task.Committed && d.Judgement() != nil:
		return d.Judgement()[0].Text
	case d.State == task.Handoff:
		return "Next: " + d.Next + "\n" + d.Detail
	case d.Detail != "":
		return d.Detail
	}
	return d.Instruction
}

// foot is what Pawl has to say, then the question or the keys.
func (m *model) foot() (rows []line) {
	tell := func(s style, text string) {
		wrapped := paragraph(text, s, 1, m.width)
		rows = append(rows, wrapped[:min(len(wrapped), 3)]...)
	}
	if m.fault != "" {
		tell(red, m.fault)
	}
	for _, bench := range m.lists.board.Benches {
		tell(yellow, fmt.Sprintf("%s is out of quota until %s.", bench.Agent, bench.Until.Format("Jan 2 15:04")))
	}
	if m.page != nil && m.page.outdated {
		tell(yellow, "This is no longer what is on offer. Enter shows the task as it is now.")
	}
	if m.flash.text != "" && m.now().Sub(m.flashed) < flashLife {
		tell(m.flash.style, m.flash.text)
	}
	switch p := m.prompt; {
	case p == nil:
		return append(rows, hints(m.offered(), m.width))
	case p.box == nil:
		return append(rows, paragraph(p.question+" y/n", yellow.with(bold), 1, m.width)...)
	default:
		box := p.box.view(m.width, max(m.height/3, 1))
		rows = append(append(rows, rule(line{yellow.with(bold).of(p.question)}, m.width)), block(box, max(len(box), min(m.height/6, 3)))...)
		return append(rows, hints([]hint{{"ctrl+j", "new line"}, {"enter", "done"}, {"esc", "close"}}, m.width))
	}
}

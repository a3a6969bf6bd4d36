package tui

import (
	"fmt"
	"slices"

	"pawl/pkg/task"
)

// hint is a key and what it does.
type hint struct{ key, does string }

// offered lists the keys that suit the subject, the most useful first. The last two are never left out.
func (m *model) offered() (list []hint) {
	if m.page != nil && m.page.ID == 0 {
		return []hint{{"↑↓", "scroll"}, {"esc", "back"}}
	}
	d, subject := m.shown(), m.subject()
	add := func(suits bool, key, does string) {
		if suits {
			list = append(list, hint{key, does})
		}
	}
	stuck := d.Next != "" || d.State.Blocks()
	add(m.lists.board.Stopped, "s", "resume")
	yes, no := "approve", "reject"
	if call := d.Asking(); call != nil && call.Kind == task.ToolQuestion {
		yes, no = "answer", "decline"
	} else if call != nil {
		yes, no = "allow", "deny"
	}
	add(d.OnOffer(m.now()), "a", yes)
	add(d.AwaitsApproval(m.now()), "x", no)
	add(stuck && !d.AwaitsApproval(m.now()) || subject.milestone != 0, "r", "retry")
	add(d.State.Blocks() && d.Milestone != 0 || subject.milestone != 0, "p", "re-plan")
	if m.page != nil {
		add(m.page.tab == recordTab, "tab", "diff")
		add(m.page.tab == diffTab, "tab", "record")
		add(m.page.tab == diffTab && len(m.page.files) > 1, "n", "next file")
	} else {
		add(diffKey(d.Task) != "", "d", "diff")
		add(subject.task != 0, "enter", "open")
		add(subject.folds(), "enter", "fold")
		add(true, "i", "idea")
		add(!m.lists.board.Stopped, "s", "stop")
	}
	add(d.ID != 0 && d.State != task.Cancelled && d.State.CanBecome(task.Cancelled) || subject.milestone != 0, "c", "cancel")
	add(true, "?", "keys")
	add(m.page != nil, "esc", "back")
	add(m.page == nil, "q", "quit")
	return list
}

func hints(list []hint, width int) line {
	for {
		var row line
		for _, h := range list {
			row = append(row, bold.of(" "+h.key), faint.of(" "+h.does+" "))
		}
		if row.width() <= width+1 || len(list) <= 2 {
			row, _ = row.cut(width)
			return row
		}
		list = slices.Delete(list, len(list)-3, len(list)-2)
	}
}

func helpRows(width int) (rows []line) {
	for _, h := range []hint{
		{"↑ ↓ j k", "move; also PgUp, PgDn, Home and End"},
		{"tab", "the next list; on a task, its record or its diff"},
		{"← → h l", "close or open an epic or a milestone"},
		{"enter", "open a task: its record, evidence and timeline"},
		{"d", "its evidence and diff; n and N go from file to file"},
		{},
		{"a", "approve the diff, risky task or tool call shown, or answer"},
		{"x", "reject it, and say why"},
		{"r", "retry a task, or a milestone's parked tasks"},
		{"p", "re-plan: drop what is left of the milestone, for new tasks"},
		{"c", "cancel a task or a milestone"},
		{"s", "stop all work with the kill switch, or resume"},
		{"i", "add an idea to the inbox; paste works"},
		{},
		{"esc", "go back"},
		{"q", "go back, or quit; a run in another process goes on"},
	} {
		wrapped := paragraph(h.does, normal, 11, width)
		wrapped[0][0] = bold.of(fmt.Sprintf("  %-9s", h.key))
		rows = append(rows, wrapped...)
	}
	return rows
}

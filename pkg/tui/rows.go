package tui

import (
	"fmt"
	"strings"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/report"
	"pawl/pkg/task"
)

// node names a row from one reading of the ledger to the next. One field is set.
type node struct {
	task      task.ID
	milestone task.MilestoneID
	epic      int64
	direct    bool
	need      string
}

// row is a line of a list. It is drawn only while in view, so a long list costs little.
type row struct {
	node
	// parent is the fold that the row is in.
	parent node
	// about says more of a row that is no task.
	about []app.Part
	draw  func(width int, now time.Time) line
}

func (n node) folds() bool { return n.milestone != 0 || n.epic != 0 || n.direct }

// look gives each state a mark and a colour.
func look(state task.State) (string, style) {
	switch state {
	case task.Running:
		return "►", cyan
	case task.Held, task.Handoff:
		return "?", yellow
	case task.Parked:
		return "!", red
	case task.Blocked:
		return "·", red
	case task.Committed, task.Answered:
		return "√", green
	case task.Dropped, task.Cancelled:
		return "×", faint
	case task.Ready:
		return "○", normal
	}
	return "·", faint
}

func laneRows(b app.Board) (rows []row) {
	for _, lane := range b.Lanes {
		rows = append(rows, row{task: lane.ID, draw: func(width int, now time.Time) line {
			mark, _ := look(task.Running)
			state := fmt.Sprintf("%s %s", lane.Step, now.Sub(lane.Updated).Truncate(time.Second))
			if !b.Running {
				mark, state = "·", "cut off at "+lane.Step
			}
			return taskLine(0, cyan.of(mark), lane.ID, lane.Repo, lane.Title).beside(line{cyan.of(state)}, width)
		}})
	}
	return rows
}

func needRows(b app.Board) (rows []row) {
	for _, need := range b.Needs {
		if need.Task == 0 {
			rows = append(rows, homeNeedRow(need))
			continue
		}
		mark, colour := look(need.State)
		if need.State.Waiting() {
			mark, colour = look(task.Parked)
		}
		state := task.Task{State: need.State, Reason: need.Reason}.Standing()
		if need.Others > 0 {
			state += fmt.Sprintf(" +%d", need.Others)
		}
		rows = append(rows, row{task: need.Task, draw: func(width int, _ time.Time) line {
			return taskLine(0, colour.of(mark), need.Task, need.Repo, need.Title).beside(line{colour.of(state)}, width)
		}})
	}
	return rows
}

// homeNeedRow is a need that is no task's, such as a scheduled job that failed. No key mends it, so it names the command.
func homeNeedRow(need report.Need) row {
	mark, colour := look(task.Parked)
	return row{
		need: need.Headline(), about: []app.Part{{Heading: need.Headline(), Text: "Next: " + need.Next + "\n" + need.Detail}},
		draw: func(width int, _ time.Time) line {
			return line{colour.of(mark + " "), normal.of(need.Headline())}.fit(width)
		},
	}
}

func taskLine(indent int, mark span, id task.ID, repo, title string) line {
	if repo != "" {
		repo += ": "
	}
	return line{spaces(indent), mark, faint.of(fmt.Sprintf(" %-4s ", id)), faint.of(repo), normal.of(plain.Line(title))}
}

// tree lays out the backlog.
type tree struct {
	board app.Board
	// chosen holds the folds that the user opened or closed.
	chosen map[node]bool
	rows   []row
}

func backlogRows(b app.Board, chosen map[node]bool) []row {
	t := tree{board: b, chosen: chosen}
	if direct := b.Entries[0]; len(direct) > 0 {
		head := row{direct: true, about: []app.Part{{Heading: "Direct tasks", Text: "Asked for with `pawl do`, or from the phone. Those that ended before today are left out."}}}
		if t.fold(head, true, line{bold.of("Direct tasks")}, progress(direct)) {
			t.tasks(head.node, direct, 2)
		}
	}
	var order []int64
	epics := map[int64][]task.Milestone{}
	for _, m := range b.Milestones {
		if epics[m.Epic] == nil {
			order = append(order, m.Epic)
		}
		epics[m.Epic] = append(epics[m.Epic], m)
	}
	for _, epic := range order {
		t.epic(epics[epic])
	}
	return t.rows
}

func (t *tree) epic(milestones []task.Milestone) {
	first := milestones[0]
	head := row{epic: first.Epic, about: []app.Part{{Heading: "The idea", Text: first.Idea}}}
	if !t.fold(head, true, line{faint.of(first.Repo + ": "), bold.of(first.EpicTitle)}, plain.Count(len(milestones), "milestone")+" left") {
		return
	}
	for i, m := range milestones {
		entries := t.board.Entries[m.ID]
		state := progress(entries)
		if !m.Decomposed {
			state = "not planned yet"
		}
		about := []app.Part{{Heading: m.ID.String() + " " + m.Title, Text: strings.TrimSpace(m.Detail + "\n" + m.Idea)}}
		r := row{milestone: m.ID, parent: head.node, about: about}
		if t.fold(r, i == 0, line{faint.of(m.ID.String() + " "), normal.of(m.Title)}, state) {
			t.tasks(r.node, entries, 4)
		}
	}
}

// fold adds a heading, and reports whether it is open.
func (t *tree) fold(r row, byDefault bool, title line, state string) bool {
	open, chosen := t.chosen[r.node]
	if !chosen {
		open = byDefault
	}
	// Noted, so that a fold stays as the user has seen it.
	t.chosen[r.node] = open
	mark := "+ "
	if open {
		mark = "- "
	}
	if r.milestone != 0 {
		mark = "  " + mark
	}
	r.draw = func(width int, _ time.Time) line {
		return append(line{faint.of(mark)}, title...).beside(line{faint.of(state)}, width)
	}
	t.rows = append(t.rows, r)
	return open
}

func (t *tree) tasks(parent node, entries []ledger.Entry, indent int) {
	for i := range entries {
		e := &entries[i]
		t.rows = append(t.rows, row{task: e.ID, parent: parent, draw: func(width int, _ time.Time) line {
			mark, colour := look(e.State)
			repo := ""
			if parent.direct {
				repo = e.Repo
			}
			state := task.Task{State: e.State, Reason: e.Reason, Undone: e.Undone}.Standing()
			return taskLine(indent, colour.of(mark), e.ID, repo, e.Title).beside(line{colour.of(state)}, width)
		}})
	}
}

// progress does not count what was dropped or cancelled, as done or as due.
func progress(entries []ledger.Entry) string {
	done, all := 0, 0
	for _, e := range entries {
		if e.State != task.Dropped && e.State != task.Cancelled {
			if all++; e.State.Met() {
				done++
			}
		}
	}
	return fmt.Sprintf("%d of %d done", done, all)
}

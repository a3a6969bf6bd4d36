package tui

import (
	"fmt"
	"slices"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/task"
)

// The lists, from the top of the screen.
const (
	running = iota
	stopped
	backlog
	listCount
)

// list is rows that scroll under a heading.
type list struct {
	title       line
	empty       string
	rows        []row
	cursor, top int
}

// lists share one cursor, which passes from one to the next.
type lists struct {
	all   [listCount]list
	focus int
	folds map[node]bool
	board app.Board
	// moved is set once the user has chosen a row.
	moved bool
}

func (ls *lists) show(b app.Board) {
	was := ls.selected()
	ls.board = b
	stuck, left := faint, 0
	if b.Stuck > 0 {
		stuck = yellow.with(bold)
	}
	for _, state := range []task.State{task.Pending, task.Ready, task.Blocked} {
		left += b.Tasks[state]
	}
	ls.all[running].fill(bold.of(fmt.Sprintf("running %d", len(b.Lanes))), laneRows(b), "Nothing is running.")
	ls.all[stopped].fill(stuck.of(fmt.Sprintf("stopped %d", b.Stuck)), needRows(b), "Nothing needs you.")
	ls.all[backlog].fill(bold.of(fmt.Sprintf("backlog %d", left)), backlogRows(b, ls.folds), "No work is planned. Press i to add an idea, then run `pawl plan`.")
	// The cursor follows a task into another list, so that the next key does not fall on its neighbour.
	for _, i := range []int{ls.focus, stopped, running, backlog} {
		at := slices.IndexFunc(ls.all[i].rows, func(r row) bool { return r.node == was.node })
		if ls.moved && at >= 0 {
			ls.focus, ls.all[i].cursor = i, at
			return
		}
	}
	for _, i := range []int{ls.focus, stopped, running, backlog} {
		if len(ls.all[i].rows) > 0 && (ls.moved || i != ls.focus || i == stopped) {
			ls.focus = i
			return
		}
	}
}

func (l *list) fill(title span, rows []row, empty string) {
	l.title, l.rows, l.empty, l.cursor = line{title}, rows, empty, max(min(l.cursor, len(rows)-1), 0)
}

// selected is the zero row when every list is empty.
func (ls *lists) selected() row {
	if l := ls.all[ls.focus]; l.cursor < len(l.rows) {
		return l.rows[l.cursor]
	}
	return row{}
}

// move goes up or down, and from the edge of one list into the next that has rows.
func (ls *lists) move(by int) {
	l, step := &ls.all[ls.focus], max(min(by, 1), -1)
	if to := max(min(l.cursor+by, len(l.rows)-1), 0); to != l.cursor || by != step {
		l.cursor = to
		return
	}
	for i := ls.focus + step; i >= 0 && i < listCount; i += step {
		if next := &ls.all[i]; len(next.rows) > 0 {
			if ls.focus, next.cursor = i, 0; step < 0 {
				next.cursor = len(next.rows) - 1
			}
			return
		}
	}
}

func (ls *lists) cycle(step int) {
	for range listCount {
		if ls.focus = (ls.focus + step + listCount) % listCount; len(ls.all[ls.focus].rows) > 0 {
			return
		}
	}
}

// setFold opens or closes the selected fold. Closing what is not open goes to the fold around it.
func (ls *lists) setFold(open bool) {
	r, l := ls.selected(), &ls.all[backlog]
	if r.folds() && ls.folds[r.node] != open {
		ls.folds[r.node] = open
		l.rows = backlogRows(ls.board, ls.folds)
	} else if !open && r.parent.folds() {
		l.cursor = slices.IndexFunc(l.rows, func(other row) bool { return other.node == r.parent })
	}
}

// view gives the upper lists what they need, up to a share, and the backlog the rest. A short screen shows one list.
func (ls *lists) view(width, height int, now time.Time) (rows []line) {
	if height < 3*listCount {
		return ls.all[ls.focus].view(width, height, true, now)
	}
	spare := height - len(ls.all[backlog].rows) - 1
	for i := range ls.all {
		share := height - len(rows)
		if i != backlog {
			share = min(max(len(ls.all[i].rows), 1)+1, max(height/3, spare/2))
		}
		rows = append(rows, ls.all[i].view(width, share, i == ls.focus, now)...)
	}
	return rows
}

func (l *list) view(width, height int, focused bool, now time.Time) []line {
	room := max(height-1, 1)
	l.top = max(min(l.top, l.cursor, len(l.rows)-room), l.cursor-room+1, 0)
	rows := []line{heading(l.title, l.top, room, len(l.rows), width)}
	if len(l.rows) == 0 {
		rows = append(rows, line{faint.of("  " + l.empty)})
	}
	for i := l.top; i < min(l.top+room, len(l.rows)); i++ {
		drawn := append(append(line{spaces(2)}, l.rows[i].draw(width-3, now)...), spaces(1))
		if focused && i == l.cursor {
			// The mark is for terminals with no styles.
			drawn[0] = normal.of("> ")
			for n := range drawn {
				drawn[n].style = reverse
			}
		}
		rows = append(rows, drawn)
	}
	return block(rows, height)
}

// heading is a rule that says which rows are in view, when not all are.
func heading(title line, top, room, total, width int) line {
	if total <= room {
		return rule(title, width)
	}
	place := faint.of(fmt.Sprintf(" %d-%d of %d ─", top+1, min(top+room, total), total))
	left := width - line{place}.width()
	return append(rule(title, left).fit(left), place)
}

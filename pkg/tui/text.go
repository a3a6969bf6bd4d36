package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pawl/pkg/plain"
)

// style is the parameters of an SGR sequence. Only the terminal's own 16 colours are used, so any theme suits.
type style string

const (
	normal  style = ""
	bold    style = "1"
	faint   style = "2"
	reverse style = "7"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	cyan    style = "36"
)

func (s style) with(other style) style {
	return style(strings.Trim(string(s)+";"+string(other), ";"))
}

// span is the only way onto the screen, and style.of the only way to make one: so anyone's text stays text.
type span struct {
	text  string
	style style
}

func (s style) of(text string) span {
	return span{strings.ReplaceAll(strings.ReplaceAll(plain.Text(text), "\t", "    "), "\n", " "), s}
}

// line is one row of the screen.
type line []span

func spaces(n int) span { return span{text: strings.Repeat(" ", max(n, 0))} }

func (l line) width() (n int) {
	for _, s := range l {
		n += ansi.StringWidth(s.text)
	}
	return n
}

// fit cuts or pads the line to a width.
func (l line) fit(width int) line {
	if spare := width - l.width(); spare >= 0 || width < 1 {
		return append(l[:len(l):len(l)], spaces(spare))
	}
	head, _ := l.cut(width - 1)
	return append(head, faint.of("…"), spaces(width-1-head.width()))
}

// cut splits the line after at most width cells.
func (l line) cut(width int) (head, tail line) {
	for i, s := range l {
		kept := s.text
		for at := 0; at < len(s.text); {
			cluster, cells := ansi.FirstGraphemeCluster(s.text[at:], ansi.GraphemeWidth)
			if width -= cells; width < 0 {
				kept = s.text[:at]
				break
			}
			at += len(cluster)
		}
		if head = append(head, span{kept, s.style}); width < 0 {
			return head, append(line{{s.text[len(kept):], s.style}}, l[i+1:]...)
		}
	}
	return head, nil
}

// fold breaks the line into rows of a width, and hides none of it.
func (l line) fold(width int) (rows []line) {
	for {
		// Two cells hold any character, so each turn makes headway.
		head, tail := l.cut(max(width, 2))
		if rows, l = append(rows, head), tail; tail == nil {
			return rows
		}
	}
}

// beside puts right at the far end of a row, at the cost of the line's own end.
func (l line) beside(right line, width int) line {
	if right.width()+min(l.width()+1, 24) > width || len(right) == 0 {
		return l.fit(width)
	}
	return append(append(l.fit(width-right.width()-1), spaces(1)), right...)
}

func (l line) String() string {
	var out strings.Builder
	for _, s := range l {
		if s.style == normal || s.text == "" {
			out.WriteString(s.text)
		} else {
			out.WriteString("\x1b[" + string(s.style) + "m" + s.text + ansi.ResetStyle)
		}
	}
	return out.String()
}

// paragraph wraps text at its spaces.
func paragraph(text string, s style, indent, width int) (rows []line) {
	for source := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		for row := range strings.SplitSeq(ansi.Wrap(s.of(source).text, max(width-indent, 2), ""), "\n") {
			rows = append(rows, line{spaces(indent), {row, s}})
		}
	}
	return rows
}

// rule is a heading across the screen.
func rule(title line, width int) line {
	head := line{faint.of("─")}
	if len(title) > 0 {
		head = append(append(append(head, spaces(1)), title...), spaces(1))
	}
	return append(head, faint.of(strings.Repeat("─", max(width-head.width(), 0))))
}

// block cuts or pads rows to a height.
func block(rows []line, height int) []line {
	height = max(height, 0)
	return append(rows[:min(len(rows), height):min(len(rows), height)], make([]line, max(height-len(rows), 0))...)
}

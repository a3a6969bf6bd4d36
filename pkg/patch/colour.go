package patch

import (
	"strings"

	"pawl/pkg/plain"
)

// Coloured renders the line for a terminal. Its own text cannot hold an escape sequence.
func (l Line) Coloured() string {
	var text string
	switch l.Kind {
	case Added:
		text = "\x1b[32m+"
	case Removed:
		text = "\x1b[31m-"
	case Context:
		text = " "
	default:
		text = "\x1b[36m"
	}
	for _, span := range l.Spans {
		if span.Changed {
			text += "\x1b[7m" + plain.Text(span.Text) + "\x1b[27m"
		} else {
			text += plain.Text(span.Text)
		}
	}
	return text + "\x1b[m"
}

// Unmasked spells out a diff's control and direction characters, which could hide code from the person who approves it.
func Unmasked(diff string) string { return plain.Visible(strings.ReplaceAll(diff, "\r\n", "\n")) }

package tui

import (
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"pawl/pkg/plain"
)

// editor is a box of text with a caret.
type editor struct {
	text  []rune
	caret int
}

func (e *editor) String() string { return string(e.text) }

func (e *editor) insert(text string) {
	// Terminals paste line breaks as carriage returns.
	runes := []rune(plain.Text(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
	e.text = slices.Insert(e.text, e.caret, runes...)
	e.caret += len(runes)
}

func (e *editor) press(key tea.KeyPressMsg) {
	newline := func(r rune) bool { return r == '\n' }
	switch key.String() {
	case "ctrl+j", "alt+enter", "shift+enter", "ctrl+enter":
		e.insert("\n")
	case "left":
		e.caret = max(e.caret-1, 0)
	case "right":
		e.caret = min(e.caret+1, len(e.text))
	case "ctrl+left", "alt+left":
		e.caret = e.wordStart()
	case "ctrl+right", "alt+right":
		e.caret = e.ahead(e.ahead(e.caret, isWord), unicode.IsSpace)
	case "home", "ctrl+a":
		e.caret = e.back(e.caret, newline)
	case "end", "ctrl+e":
		e.caret = e.ahead(e.caret, newline)
	case "up":
		e.caret = max(e.back(e.caret, newline)-1, 0)
	case "down":
		e.caret = min(e.ahead(e.caret, newline)+1, len(e.text))
	case "backspace", "ctrl+h":
		e.erase(e.caret-1, e.caret)
	case "delete":
		e.erase(e.caret, e.caret+1)
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		e.erase(e.wordStart(), e.caret)
	case "ctrl+u":
		e.erase(0, e.caret)
	default:
		e.insert(key.Text)
	}
}

func isWord(r rune) bool { return !unicode.IsSpace(r) }

func (e *editor) wordStart() int { return e.back(e.back(e.caret, isWord), unicode.IsSpace) }

func (e *editor) back(at int, stop func(rune) bool) int {
	for at > 0 && !stop(e.text[at-1]) {
		at--
	}
	return at
}

func (e *editor) ahead(at int, stop func(rune) bool) int {
	for at < len(e.text) && !stop(e.text[at]) {
		at++
	}
	return at
}

func (e *editor) erase(from, to int) {
	e.caret = max(from, 0)
	e.text = slices.Delete(e.text, e.caret, min(to, len(e.text)))
}

// view shows up to height rows, the caret's among them.
func (e *editor) view(width, height int) []line {
	var rows []line
	caretRow, start := 0, 0
	for start <= len(e.text) {
		end := e.ahead(start, func(r rune) bool { return r == '\n' })
		text := line{normal.of(string(e.text[start:end]))}
		if start <= e.caret && e.caret <= end {
			under := append(slices.Clone(e.text[e.caret:end]), ' ')
			text = line{normal.of(string(e.text[start:e.caret])), reverse.of(string(under[:1]))}
			caretRow = len(rows) + len(text.fold(width-2)) - 1
			text = append(text, normal.of(string(under[1:max(len(under)-1, 1)])))
		}
		for _, row := range text.fold(width - 2) {
			rows = append(rows, append(line{spaces(1)}, row...))
		}
		start = end + 1
	}
	top := max(caretRow-height+1, 0)
	return rows[top:min(top+height, len(rows))]
}

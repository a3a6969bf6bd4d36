package report

import (
	"regexp"
	"strings"
	"sync"

	"pawl/pkg/plain"
)

// mostRunes bounds anyone's sentence in a report; `pawl show` has the rest.
const mostRunes = 240

// brief is the start of a text, on one line.
func brief(text string) string { return plain.Clip(plain.FirstLine(text), mostRunes) }

// markup matches what Markdown could act on. The first two choices are harmless, and are matched only to be left alone,
// since the report is also read raw: a code span, and an underscore inside a word.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(" `[^`]+`(?:[ .,;:)]|$)|[A-Za-z0-9]+(?:_+[A-Za-z0-9]+)+|[\\\\`*_<~\\[\\]]|&[#A-Za-z0-9]+;|^ (?:[-+#>=]|[0-9]+[.)])")
})

// text makes anyone's words one line of Markdown that reads as it was written.
func text(words string) string {
	return markup().ReplaceAllStringFunc(" "+strings.TrimSpace(plain.Line(words)), func(found string) string {
		switch last := len(found) - 1; {
		case last == 0 || found[0] == '&':
			return `\` + found
		case found[0] == ' ' && found[1] != '`':
			return found[:last] + `\` + found[last:]
		}
		return found
	})[1:]
}

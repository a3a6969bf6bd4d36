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

// The report is also read raw, so no more is escaped than must be.
const (
	// harmless is a code span, or a word with underscores inside.
	harmless = " `[^`]+`(?:[ .,;:)]|$)|[A-Za-z0-9]+(?:_+[A-Za-z0-9]+)+"
	// active is what Markdown would act on. Escaping its last character disarms it.
	active = "[\\\\`*_<~]|\\][(:]|&[#A-Za-z0-9]+;|^ (?:[-+#>=\\[]|[0-9]+[.)])"
)

var markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(" + harmless + ")|" + active) })

// text makes anyone's words one line of Markdown that reads as it was written.
func text(words string) string {
	line := " " + strings.TrimSpace(plain.Line(words))
	var out strings.Builder
	done := 0
	for _, match := range markup().FindAllStringSubmatchIndex(line, -1) {
		if last := match[1] - 1; match[2] < 0 {
			out.WriteString(line[done:last] + `\`)
			done = last
		}
	}
	return (out.String() + line[done:])[1:]
}

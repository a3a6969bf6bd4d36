package inbox

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// unindented reads indented text as prose where it follows no idea. Markdown takes it for code, but people indent their paragraphs.
// Every line keeps its offset, since its indent is moved to its end.
func unindented(m markdown) markdown {
	text, prose := []byte(m.text), true
	for node := m.root.FirstChild(); node != nil; node = node.NextSibling() {
		start, end := m.start(node), len(m.text)
		if next := node.NextSibling(); next != nil {
			end = max(m.start(next), start)
		}
		switch kind := node.Kind(); {
		case kind == ast.KindHeading, kind == ast.KindThematicBreak:
			prose = true
		case kind == ast.KindHTMLBlock:
		case isCode(node, ast.CodeBlockKindIndented):
			if prose {
				unindent(text[start:end])
			}
		default:
			// With only its first line indented, a paragraph goes on straight below.
			below := isCode(node.PreviousSibling(), ast.CodeBlockKindIndented)
			prose = prose && below && !strings.HasSuffix(strings.TrimRight(m.text[:start-1], " \t\r"), "\n") &&
				!slices.ContainsFunc(strings.Split(m.text[start:end], "\n"), startsAnother)
		}
	}
	if string(text) == m.text {
		return m
	}
	return parseBlocks(string(text), true)
}

// startsAnother reports whether a line that is not indented may be an idea of its own.
func startsAnother(line string) bool {
	return repoPrefix().MatchString(line) || bullet().MatchString(line)
}

func unindent(block []byte) {
	at, first := 0, string(block)
	indent := first[:len(first)-len(strings.TrimLeft(first, " \t"))]
	for line := range strings.Lines(first) {
		body := strings.TrimRight(line, "\r\n")
		// An idea that starts after a comment must keep its own offset.
		_, afterComment, _ := strings.Cut(body, commentClose)
		if rest, indented := strings.CutPrefix(body, indent); indented && strings.TrimSpace(afterComment) == "" {
			copy(block[at:], rest+indent)
		}
		at += len(line)
	}
}

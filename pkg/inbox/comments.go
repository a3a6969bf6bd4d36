package inbox

import (
	"regexp"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
)

const commentOpen, commentClose = "<!--", "-->"

type span struct{ start, end int }

// frontMatter matches the properties that note-taking editors put at the top of a file.
var frontMatter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A---\r?\n(?:title|tags|date|created|updated|modified|aliases|author|status|type|id|category|categories|cssclasses|description):.*\n(?:(?:[\w-]+:|[ \t-]+[^-\s]).*\n)*?---\r?\n`)
})

// findComments lists the HTML comments outside code, in order.
func findComments(m markdown) (found []span, err error) {
	at := len(frontMatter().FindString(m.text))
	if at > 0 {
		found = append(found, span{0, at})
	}
	err = ast.Walk(m.root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		lines := linesOf(node)
		if !entering || len(lines) == 0 || isCode(node, ast.CodeBlockKindFenced) {
			return ast.WalkContinue, nil
		}
		block := span{max(at, lines[0].Start), lines[len(lines)-1].Stop}
		if block.start >= block.end {
			return ast.WalkContinue, nil
		}
		if rest := strings.TrimLeft(m.text[block.start:], " \t"); strings.HasPrefix(rest, commentOpen) {
			length := strings.Index(rest[2:], commentClose)
			if length < 0 {
				return ast.WalkStop, m.errorAt(block.start, "this comment is never closed, which hides the ideas after it; end it with -->")
			}
			// Inside a list, a comment can outlast its block.
			block.end = max(block.end, len(m.text)-len(rest)+2+length+len(commentClose))
		} else if node.Kind() == ast.KindCodeBlock {
			return ast.WalkContinue, nil
		}
		comments, open := commentsIn(m.text, block)
		if open >= 0 {
			if untilNext, _, _ := strings.Cut(m.text[block.end:], commentOpen); strings.Contains(untilNext, commentClose) {
				return ast.WalkStop, m.errorAt(open, "this comment goes on past its paragraph, where it would be read as an idea; start it on a line of its own")
			}
		}
		found, at = append(found, comments...), block.end
		return ast.WalkContinue, nil
	})
	return found, err
}

// commentsIn scans one block, passing over `code spans` and escapes. An opener with no end in the block is text, and open is
// its offset, or else -1.
func commentsIn(source string, block span) (found []span, open int) {
	source = source[:block.end]
	unmatched := map[string]bool{}
	for i := block.start; i < len(source); i++ {
		switch rest := source[i:]; {
		case rest[0] == '\\':
			i++
		case rest[0] == '`':
			ticks := rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
			if !unmatched[ticks] {
				length := strings.Index(rest[len(ticks):], ticks)
				if unmatched[ticks] = length < 0; length >= 0 {
					i += length + len(ticks)
				}
			}
			i += len(ticks) - 1
		case strings.HasPrefix(rest, commentOpen):
			length := strings.Index(rest[2:], commentClose)
			if length < 0 {
				return found, i
			}
			end := i + 2 + length + len(commentClose)
			end = len(source) - len(strings.TrimLeft(source[end:], " \t"))
			found, i = append(found, span{i, end}), end-1
		}
	}
	return found, -1
}

// gaps maps offsets in text without its comments back to the text as typed.
type gaps []gap

type gap struct{ at, removed int } // removed counts this comment and all before it

func strip(source string, comments []span) (string, gaps) {
	var (
		clean strings.Builder
		all   gaps
		from  int
	)
	for _, comment := range comments {
		clean.WriteString(source[from:comment.start])
		from = comment.end
		all = append(all, gap{clean.Len(), from - clean.Len()})
	}
	return clean.String() + source[from:], all
}

// typed maps an offset, placing it after any comment that stood there.
func (g gaps) typed(offset int) int {
	if n := sort.Search(len(g), func(i int) bool { return g[i].at > offset }); n > 0 {
		return offset + g[n-1].removed
	}
	return offset
}

package inbox

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// maxNesting is the depth past which a list or quote is read as text; parsing costs depth times length.
const maxNesting = 16

// markdown is text and its block structure. Inline markup is left alone.
type markdown struct {
	text     string
	root     ast.Node
	unclosed int // the offset of a top-level code fence that is never closed, or -1
}

func parseBlocks(source string, withComments bool) markdown {
	data := []byte(source)
	for i, c := range data {
		if c == '\r' && !strings.HasPrefix(source[i:], "\r\n") {
			data[i] = '\n'
		}
	}
	fences := &fenceWatch{BlockParser: parser.NewFencedCodeBlockParser()}
	parsers := []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(),
		guarded{parser.NewListParser(), isShallow}, parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), fences,
		guarded{parser.NewBlockquoteParser(), isShallow},
		// Other HTML is plain text here: an idea may well start with <script>.
		guarded{parser.NewHTMLBlockParser(), func(_ ast.Node, line []byte) bool {
			return withComments && bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte(commentOpen))
		}},
		parser.NewParagraphParser(),
	}
	var ranked []util.PrioritizedValue[parser.BlockParser]
	for rank, p := range parsers {
		ranked = append(ranked, util.Prioritized(p, rank))
	}
	m := markdown{text: string(data), unclosed: -1}
	m.root = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(ranked...)).Parse(data)
	if last := m.root.LastChild(); isCode(last, ast.CodeBlockKindFenced) && fences.closed != last {
		m.unclosed = last.Pos()
	}
	return m
}

// guarded opens a block only where it is allowed to.
type guarded struct {
	parser.BlockParser
	allow func(parent ast.Node, line []byte) bool
}

func (g guarded) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !g.allow(parent, line) {
		return nil, parser.NoChildren
	}
	return g.BlockParser.Open(parent, reader, pc)
}

func isShallow(parent ast.Node, _ []byte) bool {
	depth := 0
	for ; parent != nil; parent = parent.Parent() {
		depth++
	}
	return depth < maxNesting
}

// fenceWatch notes the last fence that met its closing line, which the tree does not record.
type fenceWatch struct {
	parser.BlockParser
	closed ast.Node
}

func (w *fenceWatch) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	state := w.BlockParser.Continue(node, reader, pc)
	if state&parser.Close != 0 {
		w.closed = node
	}
	return state
}

func isCode(node ast.Node, kind ast.CodeBlockKind) bool {
	code, ok := node.(*ast.CodeBlock)
	return ok && code.CodeBlockKind == kind
}

// linesOf returns the lines inside a leaf block.
func linesOf(node ast.Node) []text.Segment {
	switch node := node.(type) {
	case *ast.CodeBlock:
		return node.Value.Segments()
	case *ast.HTMLBlock:
		return node.Value.Segments()
	case ast.BlockNode:
		return node.Source()
	}
	return nil
}

// start is the offset of the line on which a block begins.
func (m markdown) start(node ast.Node) int {
	at := node.Pos()
	if lines := linesOf(node); len(lines) > 0 && !isCode(node, ast.CodeBlockKindFenced) {
		at = lines[0].Start
	}
	return strings.LastIndexByte(m.text[:min(max(at, 0), len(m.text))], '\n') + 1
}

func (m markdown) errorAt(offset int, problem string) error {
	return fmt.Errorf("line %d: %s", 1+strings.Count(m.text[:offset], "\n"), problem)
}

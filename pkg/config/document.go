package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"pawl/pkg/internal/textfile"
)

const quoteMend = "put the whole value in 'single quotes'"

// document is one parsed file, which remembers where its values stood so that errors can point at them.
type document struct {
	file    string
	source  textfile.File
	lines   []string
	isJSON  bool
	root    *yaml.Node     // nil for an empty file
	lineOf  map[string]int // by key path, such as "repos[0].name"
	visited int
	// cursor is where textAt last looked, so that a long line is walked once.
	cursor struct{ line, column, offset int }
}

func readDocument(file string) (*document, error) {
	source, err := textfile.Read(file)
	if bad, ok := errors.AsType[*textfile.EncodingError](err); ok {
		return nil, &Error{file, bad.Line, "this is not UTF-8 text", "save the file as UTF-8"}
	}
	if err != nil {
		return nil, &Error{file, 0, err.Error(), "make it a readable YAML file"}
	}
	return parseDocument(file, source)
}

func parseDocument(file string, source textfile.File) (*document, error) {
	d := &document{file: file, source: source, lines: textfile.Lines(source.Text),
		isJSON: json.Valid([]byte(source.Text)), lineOf: map[string]int{}}
	text := source.Text
	if d.isJSON {
		text = strings.ReplaceAll(text, "\t", " ") // in JSON a tab is only ever white space
	}
	loader, err := yaml.NewLoader(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	for {
		var node yaml.Node
		switch err := loader.Load(&node); {
		case errors.Is(err, io.EOF):
			return d, nil
		case err != nil:
			return nil, d.syntaxError(err)
		case isNull(node.Content[0]) && node.Content[0].Value == "":
		case d.root != nil:
			return nil, &Error{file, node.Line, "a second document starts here", "remove the --- line"}
		default:
			d.root = node.Content[0]
		}
	}
}

// syntaxError adds a mend, and a line where it has none, to the YAML library's message.
func (d *document) syntaxError(err error) *Error {
	e := &Error{File: d.file, Line: 1, Problem: err.Error()}
	if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
		e.Line, e.Problem = max(1, min(fault.Mark.Line, len(d.lines))), fault.Message
		// An open quote or a key with no colon is noticed only further down.
		if began := fault.ContextMark.Line; began > 0 && fault.Stage == yaml.ScannerStage {
			e.Line = min(began, e.Line)
		} else if strings.Contains(fault.ContextMsg, "block") {
			e.Line = d.faultyLine(e.Line)
		} else if began > 0 && began != e.Line {
			e.Problem += fmt.Sprintf(" %s that starts on line %d", fault.ContextMsg, began)
		}
	}
	says := func(text string) bool { return strings.Contains(e.Problem, text) }
	switch {
	case says("escape") || says("hexadecimal"):
		e.Problem = "a backslash inside double quotes starts an escape"
		e.Mend = `write a Windows path or command in 'single quotes', or double each \`
	case says("unknown anchor"):
		e.Problem, e.Mend = "a value starts with *", quoteMend
	case says("control characters"):
		e.Line = d.firstLine(func(line string) bool { return strings.ContainsFunc(strings.TrimRight(line, "\r\n"), isOddControl) })
		e.Mend = "retype the line"
	case d.blameTyping(e):
	case says("cannot start any token") && bareDash().MatchString(d.lines[e.Line-1]):
		e.Problem, e.Mend = "a dash stands alone inside brackets", "write it as '-'"
	default:
		e.Mend = "indent with spaces, line up the keys of one entry, and close every bracket and quote; " +
			"if a value starts with a symbol or holds \": \" or quotes, " + quoteMend
	}
	return e
}

// blameTyping points the error at a character that is hard to see, or that came along with a paste.
func (d *document) blameTyping(e *Error) bool {
	for i, line := range d.lines {
		text := strings.TrimLeft(line, " ")
		switch {
		case strings.HasPrefix(text, "```"):
			e.Problem, e.Mend = "this is a Markdown code fence", "remove it and the one that closes it"
		case strings.HasPrefix(text, "\t"):
			e.Problem, e.Mend = "the line is indented with a tab", "indent with spaces"
		case strings.HasPrefix(text, "\u00a0") || strings.Contains(text, ":\u00a0"):
			e.Problem, e.Mend = "the line holds a no-break space, as text from a web page does", "retype its spaces"
		default:
			continue
		}
		e.Line = i + 1
		return true
	}
	return false
}

var bareDash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\[,]\s*-\s*[\],]`) })

// faultyLine finds the first line from which the text no longer parses. An open quote is noticed only at the next quote.
func (d *document) faultyLine(noticed int) int {
	const reach = 200
	for line := noticed; line > max(0, noticed-reach) && len(d.source.Text) <= 64<<10; line-- {
		if yaml.Unmarshal([]byte(strings.Join(d.lines[:line-1], "")), new(yaml.Node)) == nil {
			return line
		}
	}
	return noticed
}

func (d *document) firstLine(matches func(string) bool) int {
	return 1 + slices.IndexFunc(d.lines, matches)
}

// textAt is the source from a node's first character to the end of its line.
func (d *document) textAt(node *yaml.Node) string {
	if node.Line > len(d.lines) {
		return ""
	}
	at, line := &d.cursor, d.lines[node.Line-1]
	if at.line != node.Line || at.column > node.Column {
		at.line, at.column, at.offset = node.Line, 1, 0
	}
	for ; at.column < node.Column; at.column++ {
		_, size := utf8.DecodeRuneInString(line[at.offset:])
		at.offset += size
	}
	return line[at.offset:]
}

// fault is an error about the value at a key path.
func (d *document) fault(key, problem, mend string) *Error {
	if key != "" {
		problem = key + ": " + problem
	}
	return &Error{d.file, d.lineOf[key], problem, mend}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

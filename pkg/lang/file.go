package lang

import (
	"slices"
	"strings"
)

// File is parsed code.
type File struct {
	Language  Language
	src       string
	tokens    []token
	comments  []token
	functions []function
	// owner gives, for each token, the innermost function whose body holds it, else -1.
	owner []int
	// keyword gives, for a brace that opens the body of an if, a loop or the like, the token of that word.
	keyword map[int]int
}

// Parse reads any bytes as code in the language.
func Parse(language Language, data []byte) *File {
	f := &File{Language: language, src: string(data)}
	var raw []token
	raw, f.comments = lex(language, f.src)
	if language == Python {
		raw, f.comments = dropDocstrings(f.src, raw, f.comments)
	}
	if language.script() {
		raw = dotCalls(raw)
	}
	if language == C {
		raw = dropEditorHints(raw)
	}
	f.tokens = arrange(language, f.src, raw)
	f.findFunctions()
	f.findBlocks()
	return f
}

// CodeLines returns one entry per line: its code with spacing made regular, or "" if it has none.
func (f *File) CodeLines() []string {
	parts := make([][]string, strings.Count(f.src, "\n")+1)
	depth := 0
	for _, t := range f.tokens {
		if t.implied() {
			depth += strings.Count(t.text, "{") - strings.Count(t.text, "}")
			continue
		}
		if depth > 0 && len(parts[t.line-1]) == 0 {
			parts[t.line-1] = []string{strings.Repeat("\t", min(depth, 32))}
		}
		n := t.line - 1
		for piece := range strings.SplitSeq(t.text, "\n") {
			parts[n] = append(parts[n], strings.TrimSuffix(piece, "\r"))
			n++
		}
	}
	lines := make([]string, len(parts))
	for i, words := range parts {
		lines[i] = strings.Join(words, " ")
	}
	return lines
}

// SameCode reports whether two files differ in nothing but comments and layout.
func (f *File) SameCode(other *File) bool {
	return slices.Equal(f.spelling(0, len(f.tokens)), other.spelling(0, len(other.tokens)))
}

// Names returns the identifiers in the code, and the words within its strings.
func (f *File) Names() map[string]int {
	names := map[string]int{}
	for _, t := range f.tokens {
		for _, name := range Words(t.text) {
			names[name]++
		}
	}
	return names
}

// Words splits text into runs of letters, digits and underscores.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < 0x80 && (r == '$' || !isWordByte(byte(r))) })
}

// spelling returns tokens[from:to] without what a formatter may change: quote style, last commas, optional semicolons and brackets.
func (f *File) spelling(from, to int) []string {
	var words []string
	for i := from; i < min(to, len(f.tokens)); i++ {
		switch t := f.tokens[i]; {
		case t.text == ";" && f.Language != Shell && (t.implied() || f.Language.script()):
		case t.text == "," && (f.is(i+1, "]", "}") || f.is(i+1, ")") && !f.onlyComma(i)):
		case t.text == "(" && f.onlyWraps(i), t.text == ")" && f.onlyWraps(t.match):
		case t.kind == quoted:
			words = append(words, f.plainString(t.text))
		default:
			words = append(words, t.text)
		}
	}
	return words
}

// onlyWraps reports whether a round bracket holds one whole expression, as a formatter writes it to break a line.
func (f *File) onlyWraps(open int) bool {
	end := f.at(open).match
	switch {
	case end <= open+1:
		return false
	case f.Language == Python:
		return f.is(open-1, "=", "return", "assert", "if", "elif", "while", "else", "[", "(", ",") && f.is(end+1, ";", ":", "]", ")", ",", "for") &&
			f.seek(open+1, ",", "for", "yield", ":=") == end
	}
	return f.Language.script() && f.is(open-1, "=", "return") && f.is(end+1, ";") && f.seek(open+1, ",") == end
}

// onlyComma reports whether the comma is what makes a tuple of one.
func (f *File) onlyComma(i int) bool {
	open := f.tokens[i].parent
	return oneOf(f.Language, Python, Rust) && open >= 0 && f.at(open-1).kind == punct && len(f.items(open)) == 1
}

func (f *File) plainString(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if (f.Language == Python || f.Language.script()) && strings.ContainsAny(text, `'\`) {
		return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(text, `\'`, `'`), `\"`, `"`), `'`, `"`)
	}
	return text
}

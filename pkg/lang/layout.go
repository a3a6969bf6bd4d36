package lang

import (
	"slices"
	"strings"
)

// layout makes every language look like one with braces and semicolons, and pairs the brackets.
type layout struct {
	language Language
	src      string
	out      []token
	open     []int
	indents  []int // of Python's open blocks
	first    int   // where the current Python statement starts in out
	indent   int   // of that statement
	inline   bool  // a Python block that follows its colon on the same line is open
	macro    bool  // on a preprocessor line
	forks    []fork
	floor    int // how many of the open brackets the current #else may not close
}

const sameLine = 1 << 30

func arrange(language Language, src string, raw []token) []token {
	l := layout{language: language, src: src, out: make([]token, 0, len(raw)+len(raw)/4)}
	for i, t := range raw {
		switch {
		case i == 0:
		case language == Python:
			l.beforePython(raw[i-1], t)
		case l.endsStatement(raw[i-1], t):
			l.imply(";")
			l.macro = false
		}
		if l.macro && raw[i-1].text == "#" {
			l.branch(t.text)
		}
		l.macro = l.macro || t.text == "#" && oneOf(language, C, CSharp)
		l.add(t)
	}
	if len(raw) > 0 {
		l.imply(";")
		l.dedent(0)
	}
	return l.out
}

func (l *layout) add(t token) {
	t.parent, t.match = l.innermost(), -1
	switch {
	case t.kind != punct:
	case oneOf(t.text, "(", "[", "{"):
		l.open = append(l.open, len(l.out))
	case len(l.open) > l.floor && oneOf(l.out[t.parent].text+t.text, "()", "[]", "{}"):
		opener := &l.out[t.parent]
		opener.match, t.match, t.parent = len(l.out), t.parent, opener.parent
		l.open = l.open[:len(l.open)-1]
	}
	l.out = append(l.out, t)
}

func (l *layout) innermost() int {
	if len(l.open) == 0 {
		return -1
	}
	return l.open[len(l.open)-1]
}

func (l *layout) imply(text string) {
	last := l.out[len(l.out)-1]
	if text != ";" || last.text != ";" {
		l.add(token{text: text, start: last.end, end: last.end, line: last.last, last: last.last})
	}
}

func (l *layout) newLine(before, t token) bool {
	gap := l.src[before.end:t.start]
	return t.line > before.last && !hasAnyPrefix(strings.TrimLeft(gap, " \t"), "\\\n", "\\\r\n")
}

func (l *layout) endsStatement(before, t token) bool {
	newLine := l.newLine(before, t)
	if l.language == Shell {
		return newLine && !oneOf(before.text, "&&", "||", "|", "{", "(") && t.text != "{"
	}
	if l.macro || before.kind == directive {
		return newLine
	}
	endsValue := before.kind != punct || oneOf(before.text, ")", "]", "}", "++", "--")
	if l.language == Go {
		return newLine && endsValue
	}
	if inner := l.innermost(); inner >= 0 && l.out[inner].text != "{" {
		return false
	}
	starts := t.kind != punct && !oneOf(t.text, "else", "catch", "finally", "as", "instanceof") || oneOf(t.text, "@", "#", "++", "--")
	if l.language.Compiled() {
		return before.text == "}" && (starts || newLine && oneOf(t.text, "[", "*", "("))
	}
	if opener := l.out[len(l.out)-1].match; before.text == ")" && opener > 0 && oneOf(l.out[opener-1].text, "if", "for", "while") {
		return false
	}
	return newLine && endsValue && starts && !oneOf(before.text, "else", "const", "let", "var")
}

func (l *layout) beforePython(before, t token) {
	if inner := l.innermost(); inner >= 0 && !l.out[inner].implied() {
		return
	}
	if !l.newLine(before, t) {
		if before.text == ":" && !l.inline && oneOf(l.out[l.first].text, "if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with", "async") {
			l.imply("{")
			l.indents, l.inline = append(l.indents, sameLine), true
		}
		return
	}
	indent := t.start - strings.LastIndexByte(l.src[:t.start], '\n') - 1
	if before.text == ":" && indent > l.indent {
		l.imply("{")
		l.indents = append(l.indents, indent)
	} else {
		l.imply(";")
		l.dedent(indent)
	}
	l.first, l.inline, l.indent = len(l.out), false, indent
}

func (l *layout) dedent(indent int) {
	for n := len(l.indents); n > 0 && l.indents[n-1] > indent; n-- {
		l.indents = l.indents[:n-1]
		l.imply("}")
		l.imply(";")
	}
}

// dropDocstrings moves Python's strings that stand alone as a statement from the code to the comments.
func dropDocstrings(src string, raw, comments []token) (code, all []token) {
	l := layout{src: src}
	depth := 0
	for i, t := range raw {
		switch {
		case t.kind == punct && oneOf(t.text, "(", "[", "{"):
			depth++
		case t.kind == punct && oneOf(t.text, ")", "]", "}"):
			depth--
		}
		alone := t.kind == quoted && depth == 0 && (i == 0 || l.newLine(raw[i-1], t)) && (i+1 == len(raw) || l.newLine(t, raw[i+1]))
		if alone && t.text[0]|0x20 != 'f' {
			comments = append(comments, t)
		} else {
			code = append(code, t)
		}
	}
	return code, comments
}

// dotCalls reads JavaScript's a["b"](...) as a.b(...), which old code writes where b is a reserved word.
func dotCalls(raw []token) []token {
	code := raw[:0]
	for i := 0; i < len(raw); i++ {
		t := raw[i]
		if i == 0 || i+3 >= len(raw) || t.text != "[" || raw[i-1].kind != word || raw[i+1].kind != quoted || raw[i+2].text != "]" || raw[i+3].text != "(" {
			code = append(code, t)
			continue
		}
		name := raw[i+1]
		if inner := name.text[1 : len(name.text)-1]; !slices.Equal(Words(inner), []string{inner}) {
			code = append(code, t)
			continue
		}
		t.text, name.kind, name.text, name.end = ".", word, name.text[1:len(name.text)-1], raw[i+2].end
		code, i = append(code, t, name), i+2
	}
	return code
}

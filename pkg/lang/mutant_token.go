package lang

import (
	"strconv"
	"strings"
)

// tokenMutants changes one operator or constant.
func (f *File) tokenMutants(i int) []Mutant {
	t := f.tokens[i]
	var text string
	var odds int
	if f.isRelease(i) {
		return nil
	}
	switch t.kind {
	case number:
		text, odds = nextNumber(t.text), 55
		if f.Language == Rust && f.is(i-1, ".") {
			return nil // a field of a tuple
		} else if f.is(i-1, "[") || f.is(i-1, ";") && f.Language == Rust {
			odds = 25 // an index, more likely to crash than to mislead
		}
	case quoted:
		return f.stringMutant(i)
	case pattern:
		text, odds = "/(?!)/"+t.text[strings.LastIndexByte(t.text, '/')+1:], 65
	case word:
		text, odds = f.oppositeWord(i)
	case punct:
		text, odds = f.oppositeOperator(i)
	}
	if text == "" {
		return nil
	}
	return []Mutant{f.replace(span{i, i + 1}, text, brief(t.text)+" to "+brief(text), odds)}
}

// isRelease recognises the program's own version number, which goes up with a change and is no part of it.
func (f *File) isRelease(i int) bool {
	name := f.at(i - 1).text
	if f.is(i-1, "=", ":") {
		name = f.at(i - 2).text
	}
	name, value := strings.ToLower(name), strings.Trim(f.at(i).text, "\"'v")
	return f.owner[i] < 0 && strings.Contains(name, "version") && !containsAny(name, "min_", "minversion", "max", "required") && value != "" && isDigit(value[0]) &&
		(strings.Count(value, ".") == 2 || hasAnySuffix(name, "major", "minor", "patch"))
}

func nextNumber(text string) string {
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if len(text) > 2 && text[0] == '0' && text[1] != '.' { // another base: flip the last digit, if it is one
		if last := text[len(text)-1]; isDigit(last) {
			return text[:len(text)-1] + string(last^1)
		}
		return ""
	}
	n, err := strconv.ParseInt(text[:digits], 10, 62)
	switch {
	case err != nil:
		return ""
	case n > 100 && n&(n+1) == 0: // the largest that its type holds
		n -= 2
	}
	return strconv.FormatInt(n+1, 10) + text[digits:]
}

func (f *File) oppositeWord(i int) (string, int) {
	switch text := f.tokens[i].text; {
	case oneOf(text, "true", "false", "True", "False") && !f.is(i-1, "while") && !f.is(i-2, "while"):
		return swap(text, "true", "false", "True", "False"), 60
	case oneOf(text, "min", "max", "Min", "Max") && f.is(i+1, "(") && (!f.is(i-1, ".") || f.is(i-2, "Math", "math") || f.Language == Rust) && !f.declares(i):
		return swap(text, "min", "max", "Min", "Max"), 70
	case oneOf(text, "and", "or") && f.Language == Python:
		return swap(text, "and", "or"), 40
	case text == "is" && f.Language == Python && !f.is(i+1, "not"):
		return "is not", 55
	case text == "in" && f.Language == Python && !f.is(i-1, "not") && !f.has(span{f.statementStart(i), i}, "for"):
		return "not in", 60
	case text == "continue" && f.is(i+1, ";", "}"):
		return "break", 30
	}
	return "", 0
}

func (f *File) declares(i int) bool {
	return f.is(i-1, "def", "func", "fn", "function") || f.is(f.after(i+1), "{") && !f.Language.script()
}

// swap returns the partner of text among pairs, else "".
func swap(text string, pairs ...string) string {
	for n, member := range pairs {
		if member == text {
			return pairs[n^1]
		}
	}
	return ""
}

func (f *File) oppositeOperator(i int) (string, int) {
	t, before, next := f.tokens[i], f.at(i-1), f.at(i+1)
	binary := before.kind != punct && !oneOf(before.text, "return", "case", "in", "else", "operator", "yield", "import") || oneOf(before.text, ")", "]")
	spaced := before.end < t.start && t.end < next.start
	numeric := before.kind == number || next.kind == number
	textual := before.kind == quoted || next.kind == quoted
	// In typed languages < and * are also parts of types, which are not written with a space on both sides.
	plain := spaced || f.Language == Python || numeric
	switch {
	case !binary, f.Language == Rust && t.text == "+" && !numeric && f.has(span{f.statementStart(i), i}, "impl", "dyn", "where", "fn", "trait"):
	case oneOf(t.text, "==", "!=", "===", "!=="):
		return swap(t.text, "==", "!=", "===", "!=="), 62
	case oneOf(t.text, "<", ">", "<=", ">=") && (plain || len(t.text) == 2):
		return swap(t.text, "<", ">=", ">", "<="), 62
	case oneOf(t.text, "&&", "||") && (spaced || f.Language != Rust):
		return swap(t.text, "&&", "||"), 40
	case textual:
	case oneOf(t.text, "+", "+=") && !numeric && (f.Language.script() || f.has(span{i, min(f.seek(i), i+reach)}, "[")):
		// These may be strings or lists, which have no minus.
	case oneOf(t.text, "+", "-", "+=", "-="):
		if numeric || t.text[0] == '-' {
			return swap(t.text, "+", "-", "+=", "-="), 72
		}
		return swap(t.text, "+", "-", "+=", "-="), 50
	case oneOf(t.text, "*", "*=", "**") && plain:
		return "+" + strings.TrimLeft(t.text, "*"), 70
	case oneOf(t.text, "/", "//", "%", "/=", "//=", "%=") && (t.text != "%" || f.Language != Python || numeric):
		return "*" + strings.TrimLeft(t.text, "/%"), 70
	case oneOf(t.text, "<<", ">>") && spaced && numeric:
		return swap(t.text, "<<", ">>"), 60
	}
	return "", 0
}

func (f *File) stringMutant(i int) []Mutant {
	t := f.tokens[i]
	annotation := f.Language == Python && (f.is(i-1, "->") || f.is(i-1, ":") && !f.is(t.parent, "{") || f.is(t.parent-1, "TypeVar", "Literal", "Optional", "cast"))
	if annotation || f.is(i-2, "require", "import") || f.is(i-1, "extern") || f.is(i-3, "typeof") || f.is(i-1, "|") || f.is(i+1, "|") {
		return nil
	}
	text := reword(t.text)
	if text == t.text {
		if strings.HasSuffix(text, "'") && f.Language.Compiled() || hasAnySuffix(text, `"""`, "'''", "#") {
			return nil
		}
		text = text[:len(text)-1] + "x" + text[len(text)-1:]
	}
	m := f.replace(span{i, i + 1}, text, "the text "+brief(t.text)+" altered", 52)
	start := f.statementStart(i)
	if f.is(t.parent, "(") {
		start = f.statementStart(t.parent)
	}
	callee := strings.ToLower(f.at(t.parent - 1).text)
	switch {
	case f.is(start, "raise", "throw", "panic", "assert") || containsAny(callee, "error", "exception") || f.is(t.parent-3, "errors") || f.is(i-2, "help", "description", "Usage", "Short", "Long"),
		strings.Contains(strings.ToLower(f.at(i-2).text), "version"):
		m.odds, m.Spare = 25, true
	case f.is(i-1, "[") && f.is(i+1, "]"):
		m.odds = 30 // a key, more likely to crash than to mislead
	}
	return []Mutant{m}
}

// reword changes the letters and digits of a string literal, but not its prefix, escapes and placeholders.
func reword(literal string) string {
	text := []byte(literal)
	depth := 0
	for i := strings.IndexAny(literal, "\"'`") + 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && oneOf(text[i+1], 'x', 'u', 'U', 'p', 'N', '0', '1', '2', '3'), c == '$', c == '?':
			for i+1 < len(text) && isWordByte(text[i+1]) {
				i++
			}
		case c == '\\':
			i++
		case c == '%':
			for i++; i < len(text) && strings.IndexByte("+-#.*0123456789lhz", text[i]) >= 0; i++ {
				continue
			}
		case oneOf(c, '{', '[', '<') || c == '(' && text[i-1] == '%':
			depth++
		case oneOf(c, '}', ']', '>'):
			depth = max(depth-1, 0)
		case depth > 0:
		case oneOf(c, 'z', 'Z', '9'):
			text[i]--
		case isAlpha(c) || isDigit(c):
			text[i]++
		}
	}
	return string(text)
}

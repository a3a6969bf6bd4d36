package lang

import "strings"

// literalEnd returns the end of the string, character or pattern that starts here, or 0.
func (l *lexer) literalEnd(rest string) (kind, int) {
	if l.language == None || l.language == OtherPlain {
		return quoted, 0
	}
	if rest[0] == '/' && l.language.script() && l.expectsValue() {
		return pattern, l.patternEnd()
	}
	prefix := rest[:l.prefixLength(rest)]
	rest = rest[len(prefix):]
	from := l.at + len(prefix)
	switch {
	case rest == "":
		return quoted, 0
	case l.language == Rust && strings.Contains(prefix, "r") && rest[0] == '"':
		return quoted, l.closing(from+1, `"`+strings.TrimLeft(prefix, "br"), false, true)
	case strings.HasPrefix(rest, `"""`) && !oneOf(l.language, Go, C, Rust) && prefix != "@", strings.HasPrefix(rest, "'''") && l.language == Python:
		return quoted, l.closing(from+3, rest[:3], true, true)
	case rest[0] == '`' && l.language == Go:
		return quoted, l.closing(from+1, "`", false, true)
	case rest[0] == '`' && l.language.script():
		return quoted, l.nestedEnd(from+1, '`', "${", '}')
	case rest[0] == '"' && strings.Contains(prefix, "@"):
		return quoted, l.closing(from+1, `"`, false, true)
	case rest[0] == '\'' && l.language == Rust && isLifetime(rest):
		return quoted, 0
	case rest[0] == '"' || rest[0] == '\'':
		return quoted, l.closing(from+1, rest[:1], true, l.language == Rust)
	}
	return quoted, 0
}

func (l *lexer) prefixLength(rest string) int {
	var letters string
	switch l.language {
	case Python:
		letters = "rRbBfFuU"
	case Rust:
		letters = "br#"
	case CSharp:
		letters = "@$"
	}
	head := rest[:min(len(rest), 6)]
	return len(head) - len(strings.TrimLeft(head, letters))
}

func isLifetime(rest string) bool {
	return len(rest) > 2 && (isAlpha(rest[1]) || rest[1] == '_') && rest[2] != '\''
}

func (l *lexer) closing(from int, mark string, escapes, manyLines bool) int {
	if from < l.unclosed[mark] {
		return 0
	}
	i := from
	for ; i < len(l.src) && (manyLines || l.src[i] != '\n'); i++ {
		switch {
		case escapes && l.src[i] == '\\':
			i++
		case strings.HasPrefix(l.src[i:], mark):
			return i + len(mark)
		}
	}
	l.unclosed[mark] = i
	return 0
}

// nestedEnd finds the end of a string that may hold code, which in turn may hold the string's own mark.
func (l *lexer) nestedEnd(from int, mark byte, opener string, closer byte) int {
	depth := 0
	for i := from; i < len(l.src) && l.unclosed[opener] == 0; i++ {
		switch c := l.src[i]; {
		case c == '\\':
			i++
		case strings.HasPrefix(l.src[i:], opener):
			depth++
			i++
		case depth > 0 && c == opener[1]:
			depth++
		case depth > 0 && c == closer:
			depth--
		case depth == 0 && c == mark:
			return i + 1
		}
	}
	l.unclosed[opener] = len(l.src)
	return l.closing(from, string(mark), true, true)
}

func (l *lexer) expectsValue() bool {
	if l.previous.kind == punct {
		return !oneOf(l.previous.text, ")", "]", "}", "<", "++", "--")
	}
	return oneOf(l.previous.text, "return", "typeof", "case", "of", "in", "else", "yield", "await")
}

func (l *lexer) patternEnd() int {
	if l.at < l.unclosed["/"] {
		return 0
	}
	inClass := false
	i := l.at + 1
	for ; i < len(l.src) && l.src[i] != '\n'; i++ {
		switch c := l.src[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return l.while(i+1, isAlpha)
		}
	}
	l.unclosed["/"] = i
	return 0
}

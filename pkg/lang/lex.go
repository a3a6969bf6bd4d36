package lang

import (
	"strings"
)

type kind uint8

const (
	punct kind = iota
	word
	number
	quoted
	pattern // a regular expression literal
	comment
	directive // a comment that the compiler obeys
)

// token is a piece of code. Those that layout adds, for the ends of statements and for Python's blocks, are empty.
type token struct {
	kind       kind
	text       string
	start, end int
	line, last int
	match      int // the other bracket of a pair, else -1
	parent     int // the bracket that encloses it, else -1
}

func (t token) implied() bool { return t.start == t.end }

func (t token) literal() bool {
	return t.kind == number || t.kind == quoted || t.kind == pattern ||
		t.kind == word && oneOf(t.text, "true", "false", "True", "False", "nil", "null", "None", "undefined", "NULL")
}

type lexer struct {
	language Language
	src      string
	at, line int
	previous token
	// unclosed remembers how far each kind of literal was sought in vain, which keeps lexing linear.
	unclosed map[string]int
	heredoc  string
}

func lex(language Language, src string) (code, comments []token) {
	l := lexer{language: language, src: src, line: 1, unclosed: map[string]int{}}
	l.at = len(src) - len(strings.TrimPrefix(src, "\ufeff"))
	code = make([]token, 0, len(src)/6)
	for l.skipSpace(); l.at < len(src); l.skipSpace() {
		kind, end := l.next()
		t := token{kind: kind, text: src[l.at:end], start: l.at, end: end, line: l.line, match: -1, parent: -1}
		l.line += strings.Count(t.text, "\n")
		t.last, l.at = l.line, end
		if kind == comment {
			comments = append(comments, t)
			continue
		}
		code, l.previous = append(code, t), t
	}
	return code, comments
}

func (l *lexer) skipSpace() {
	for ; l.at < len(l.src); l.at++ {
		switch rest := l.src[l.at:]; {
		case rest[0] == '\n' && l.heredoc != "":
			return
		case rest[0] == '\n':
			l.line++
		case rest[0] > ' ' && !hasAnyPrefix(rest, "\\\n", "\\\r\n"):
			return
		}
	}
}

func (l *lexer) next() (kind, int) {
	rest := l.src[l.at:]
	if end := l.commentEnd(rest); end > 0 {
		if l.language == Go && hasAnyPrefix(rest, "//go:", "// +build") || l.at == 0 && strings.HasPrefix(rest, "#!") {
			return directive, end
		}
		return comment, end
	}
	if l.language == Shell {
		return l.nextInShell(rest)
	}
	if kind, end := l.literalEnd(rest); end > 0 {
		return kind, end
	}
	switch {
	case isDigit(rest[0]):
		return number, l.numberEnd()
	case isLetter(rest[0]):
		return word, l.while(l.at, isWordByte)
	}
	return punct, l.at + operatorLength(rest)
}

func (l *lexer) commentEnd(rest string) int {
	mark := l.language.lineComment()
	switch {
	case mark != "" && strings.HasPrefix(rest, mark), l.at == 0 && strings.HasPrefix(rest, "#!/"):
		return l.while(l.at, func(c byte) bool { return c != '\n' && c != '\r' })
	case mark == "//" && strings.HasPrefix(rest, "/*"):
		if n := strings.Index(rest[2:], "*/"); n >= 0 {
			return l.at + n + 4
		}
		return len(l.src)
	}
	return 0
}

func (l *lexer) numberEnd() int {
	end := l.while(l.at, isWordByte)
	if end+1 < len(l.src) && l.src[end] == '.' && isDigit(l.src[end+1]) {
		end = l.while(end+1, isWordByte)
	}
	return end
}

func (l *lexer) while(from int, keep func(byte) bool) int {
	for from < len(l.src) && keep(l.src[from]) {
		from++
	}
	return from
}

func operatorLength(rest string) int {
	switch {
	case len(rest) >= 3 && oneOf(rest[:3], "===", "!==", "...", "..=", "<<=", ">>=", "**=", "//=", "&&=", "||=", "??="):
		return 3
	case len(rest) >= 2 && oneOf(rest[:2], "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=",
		"->", "=>", ":=", "::", "<<", ">>", "**", "//", "..", "?.", "??", "<-"):
		return 2
	}
	return 1
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isAlpha(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isLetter(c byte) bool { return isAlpha(c) || c == '_' || c == '$' || c >= 0x80 }

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) }

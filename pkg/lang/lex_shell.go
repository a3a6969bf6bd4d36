package lang

import "strings"

const shellBreaks = " \t\r\n;&|()<>"

// nextInShell takes a whole shell word at a time, quotes and substitutions included.
func (l *lexer) nextInShell(rest string) (kind, int) {
	switch {
	case rest[0] == '\n':
		return quoted, l.heredocEnd()
	case strings.HasPrefix(rest, "<<<"):
		return punct, l.at + 3
	case hasAnyPrefix(rest, "&&", "||", "<<", ">>", ";;"):
		return punct, l.at + 2
	case strings.IndexByte(shellBreaks, rest[0]) >= 0:
		return punct, l.at + 1
	}
	end := l.shellWordEnd()
	text := l.src[l.at:end]
	if mark := strings.Trim(text, `-'"\`); l.previous.text == "<<" && mark != "" && isAlpha(mark[0]) {
		l.heredoc = mark
	}
	switch {
	case text == "{" || text == "}":
		return punct, end
	case strings.Trim(text, "0123456789") == "":
		return number, end
	case oneOf(text[0], '"', '\'') && !strings.Contains(text, "$"):
		return quoted, end
	}
	return word, end
}

func (l *lexer) shellWordEnd() int {
	i, depth := l.at, 0
	for i < len(l.src) && (depth > 0 || strings.IndexByte(shellBreaks, l.src[i]) < 0) {
		next := i + 1
		switch c := l.src[i]; {
		case c == '\\':
			next++
		case c == '\'' || c == '`':
			next = max(next, l.closing(next, string(c), false, true))
		case c == '"':
			next = max(next, l.nestedEnd(next, '"', "$(", ')'))
		case hasAnyPrefix(l.src[i:], "$(", "${"):
			depth++
			next++
		case depth > 0 && (c == '(' || c == '{'):
			depth++
		case depth > 0 && (c == ')' || c == '}'):
			depth--
		}
		i = next
	}
	return min(i, len(l.src))
}

func (l *lexer) heredocEnd() int {
	mark, end := l.heredoc, l.at+1
	l.heredoc = ""
	for line := range strings.Lines(l.src[end:]) {
		if strings.TrimSpace(line) == mark {
			return end + len(strings.TrimRight(line, "\r\n"))
		}
		end += len(line)
	}
	return end
}

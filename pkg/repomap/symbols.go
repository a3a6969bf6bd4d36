package repomap

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"pawl/pkg/lang"
)

// longestLine leaves out what is generated or minified.
const longestLine = 1000

type symbol struct {
	name     []byte
	exported bool
}

// scanner recognises declarations and imports line by line. That is many times quicker than parsing, and survives broken files.
type scanner struct {
	language lang.Language
	symbols  []symbol
	imports  [][]byte
	// inList reads the lines of a bracketed list, until it closes.
	inList func(line)
}

// line is the unread rest of a line.
type line struct {
	text   []byte
	indent int
}

// word takes the next identifier, if one is next.
func (l *line) word() []byte {
	end := nameEnd(l.text, 0)
	for end < len(l.text) && l.text[end] == '$' {
		end = nameEnd(l.text, end+1)
	}
	word := l.text[:end]
	l.advance(end)
	return word
}

func (l *line) advance(n int) {
	for n < len(l.text) && l.text[n] == ' ' {
		n++
	}
	l.text = l.text[n:]
}

func (l *line) starts(prefix string) bool {
	return len(l.text) >= len(prefix) && string(l.text[:len(prefix)]) == prefix
}

func (l *line) take(prefix string) bool {
	starts := l.starts(prefix)
	if starts {
		l.advance(len(prefix))
	}
	return starts
}

// through takes all up to and including a mark, and returns what stood before it.
func (l *line) through(mark byte) []byte {
	before, _, _ := bytes.Cut(l.text, []byte{mark})
	l.advance(min(len(before)+1, len(l.text)))
	return before
}

func scan(language lang.Language, data []byte) *scanner {
	s := &scanner{language: language}
	if language == lang.None {
		return s
	}
	for text := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
		l := line{text: text}
		for ; len(l.text) > 0 && (l.text[0] == ' ' || l.text[0] == '\t'); l.text = l.text[1:] {
			if l.indent++; l.text[0] == '\t' {
				l.indent += 3
			}
		}
		switch l.text = bytes.TrimSpace(l.text); {
		case len(l.text) == 0 || len(l.text) > longestLine:
		case s.inList != nil && l.indent > 0:
			s.inList(l)
		default:
			s.inList = nil
			s.read(l)
		}
	}
	return s
}

func (s *scanner) declare(name []byte, exported bool) {
	if len(name) > 0 && len(name) <= longestName && !isDigit(name[0]) {
		s.symbols = append(s.symbols, symbol{name, exported && name[0] != '_'})
	}
}

// exports lists exported names, methods included, in order and once each.
func (s *scanner) exports(most int) (names [][]byte) {
	for _, symbol := range s.symbols {
		if symbol.exported && len(names) < most && !slices.ContainsFunc(names, func(name []byte) bool { return bytes.Equal(name, symbol.name) }) {
			names = append(names, symbol.name)
		}
	}
	return names
}

func isCapital(name []byte) bool {
	first, _ := utf8.DecodeRune(name)
	return unicode.IsUpper(first)
}

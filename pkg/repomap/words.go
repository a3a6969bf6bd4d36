package repomap

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// term stands for a word: the hash of its lower-case stem. It is never zero.
type term uint32

// longestName leaves out hashes and encoded data.
const longestName = 80

// termOf is FNV-1a, which is the same in every process, as a cache needs.
func termOf[T string | []byte](word T) term {
	h := uint32(2166136261)
	for i := range len(word) {
		h = (h ^ uint32(word[i])) * 16777619
	}
	return term(max(h, 1))
}

func isUpper(c byte) bool { return c-'A' < 26 }
func isLower(c byte) bool { return c-'a' < 26 }
func isDigit(c byte) bool { return c-'0' < 10 }

// nameEnd returns where the identifier that starts at i ends, or i if none starts there.
func nameEnd(text []byte, i int) int {
	for start := i; i < len(text); {
		if c := text[i]; isLower(c|0x20) || c == '_' || isDigit(c) {
			i++
			continue
		} else if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRune(text[i:])
		// Chinese and Japanese have no spaces, so each sign is a word.
		if unicode.Is(unicode.Han, r) {
			if i == start {
				i += size
			}
			break
		}
		if !unicode.IsLetter(r) && !unicode.IsMark(r) {
			break
		}
		i += size
	}
	return i
}

// eachName finds the identifiers and words of a text.
func eachName(text []byte, use func(name []byte)) {
	for i := 0; i < len(text); i++ {
		if c := text[i]; c < 'A' && !isDigit(c) {
			continue
		}
		if end := nameEnd(text, i); end > i {
			if end-i > 1 && end-i <= longestName {
				use(text[i:end])
			}
			i = end - 1
		}
	}
}

// splitter turns identifiers into terms. What it returns is valid until its next call.
type splitter struct {
	lower []byte
	parts []term
}

// split gives the terms of a name's parts, as in parse, HTTP and header, and then, if it has several, that of the whole.
func (s *splitter) split(name []byte) []term {
	s.lower, s.parts = s.lower[:0], s.parts[:0]
	start, parts, wide := 0, 0, false
	flush := func() {
		if wide {
			s.lower, wide = append(s.lower[:start], bytes.ToLower(s.lower[start:])...), false
		}
		if part := s.lower[start:]; len(part) > 0 {
			if parts++; len(part) > 1 {
				s.parts = append(s.parts, termOf(stem(part)))
			}
		}
		start = len(s.lower)
	}
	for i, c := range name {
		switch {
		case isLower(c):
		case c == '_':
			flush()
			continue
		case isUpper(c):
			if i > 0 && (isLower(name[i-1]) || isDigit(name[i-1]) || i+2 < len(name) && isLower(name[i+1]) && isLower(name[i+2])) {
				flush()
			}
			c |= 0x20
		case c >= utf8.RuneSelf:
			wide = true
		}
		s.lower = append(s.lower, c)
	}
	if flush(); parts > 1 {
		s.parts = append(s.parts, termOf(stem(s.lower)))
	}
	return s.parts
}

// whole gives the one term for all of a name, however it is spelled: read_file, ReadFile and readfile are the same.
func (s *splitter) whole(name []byte) term {
	s.split(name)
	return termOf(stem(s.lower))
}

// stem drops common English endings, so that handler, handles and handling are one word.
// A full stemmer is too slow for every word of a repo.
func stem(word []byte) []byte {
	cut := func(ending string, least int) bool {
		rest := len(word) - len(ending)
		if rest < least || string(word[rest:]) != ending {
			return false
		}
		word = word[:rest]
		return true
	}
	if len(word) < 4 {
		return word
	}
	if word[len(word)-2] != 's' {
		cut("s", 3)
	}
	_ = cut("ing", 3) || cut("ed", 3) || cut("ion", 4) || cut("er", 4) || cut("or", 5) || cut("ly", 5) || cut("e", 3)
	_ = cut("i", 3) || cut("y", 3)
	if n := len(word); n > 3 && word[n-1] == word[n-2] {
		return word[:n-1]
	}
	return word
}

package patch

import (
	"regexp"
	"sync"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// longestMarked keeps a minified line from costing more than it is worth.
const longestMarked = 1000

var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)[\pL\pN_]+|\s+|.`) })

// markWords pairs each run of removed lines with the added ones that follow it.
func markWords(lines []Line) {
	for i := 0; i < len(lines); {
		removed := run(lines[i:], Removed)
		added := run(lines[i+removed:], Added)
		for n := range min(removed, added) {
			markPair(&lines[i+n], &lines[i+removed+n])
		}
		i += max(removed+added, 1)
	}
}

func run(lines []Line, kind Kind) (n int) {
	for n < len(lines) && lines[n].Kind == kind {
		n++
	}
	return n
}

func markPair(before, after *Line) {
	oldText, newText := before.Spans[0].Text, after.Spans[0].Text
	if len(oldText) > longestMarked || len(newText) > longestMarked {
		return
	}
	// Each distinct word stands as one rune, so that the library compares whole words.
	var words []string
	codes := map[string]rune{}
	encode := func(text string) (runes []rune) {
		for _, word := range wordPattern().FindAllString(text, -1) {
			if _, known := codes[word]; !known {
				codes[word], words = rune(len(words)), append(words, word)
			}
			runes = append(runes, codes[word])
		}
		return runes
	}
	var oldSpans, newSpans []Span
	same := 0
	for _, part := range diffmatchpatch.New().DiffMainRunes(encode(oldText), encode(newText), false) {
		span := Span{Changed: part.Type != diffmatchpatch.DiffEqual}
		for _, code := range part.Text {
			span.Text += words[code]
		}
		if part.Type != diffmatchpatch.DiffInsert {
			oldSpans = append(oldSpans, span)
		}
		if part.Type != diffmatchpatch.DiffDelete {
			newSpans = append(newSpans, span)
		}
		if !span.Changed {
			same += len(span.Text)
		}
	}
	// Lines with little in common read better unmarked.
	if same > 0 && 3*same >= max(len(oldText), len(newText)) {
		before.Spans, after.Spans = oldSpans, newSpans
	}
}

package forge

import (
	"regexp"
	"sync"
)

var live = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[^a-z0-9])@+\b|(?:#|\bgh-|/issues/|/pull/)[0-9]`)
})

// Inert puts a zero-width space into each mention and each reference to an issue, so that
// anyone's text can go to GitHub without notifying a person or closing an issue.
func Inert(text string) string {
	const gap = "\u200b"
	var out []byte
	for {
		at := live().FindStringIndex(text)
		if at == nil {
			return string(out) + text
		}
		cut := at[1]
		if text[cut-1] != '@' {
			cut--
		}
		out, text = append(append(out, text[:cut]...), gap...), text[cut:]
	}
}

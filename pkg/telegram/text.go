package telegram

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"

	"pawl/pkg/app"
	"pawl/pkg/plain"
)

// Telegram's limits, in UTF-16 units.
const (
	messageLimit = 4096
	toastLimit   = 200
)

// mostPieces bounds the messages that one reply becomes.
const mostPieces = 5

// fitting returns the length in bytes of the longest start of text that is within a limit.
func fitting(text string, limit int) int {
	for at, r := range text {
		if limit -= utf16.RuneLen(r); limit < 0 {
			return at
		}
	}
	return len(text)
}

func fits(text string, limit int) bool { return fitting(text, limit) == len(text) }

// clip shortens text to a limit, and then ends it with mark.
func clip(text string, limit int, mark string) string {
	if fits(text, limit) {
		return text
	}
	return text[:fitting(text, limit-len(mark))] + mark
}

// split cuts text into messages, between lines where it can. It says so if it leaves the end out.
func split(text string) (pieces []string) {
	for !fits(text, messageLimit) && len(pieces) < mostPieces-1 {
		end := fitting(text, messageLimit)
		if line := strings.LastIndexByte(text[:end], '\n'); line > end/2 {
			end = line + 1
		}
		if strings.TrimSpace(text[:end]) != "" {
			pieces = append(pieces, text[:end])
		}
		text = text[end:]
	}
	if text = clip(text, messageLimit, "\n[Cut here. The rest is on the computer.]"); strings.TrimSpace(text) != "" {
		pieces = append(pieces, text)
	}
	return pieces
}

// clean is applied to all text before it is cut, so that no cut can hide half a secret from it.
func (b *chatBot) clean(text string) string {
	return strings.TrimSpace(b.api.hide(b.app().Redact(plain.Text(text))))
}

func sections(parts []app.Part) (text string) {
	for _, part := range parts {
		text = plain.Paragraphs(text, part.Heading+"\n"+part.Text)
	}
	return text
}

var terminalCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`pawl ((?:approve|retry|cancel|resume|stop|status|tasks)(?: [tm]\\d+)?)`|(?m:(^|→ )pawl ((?:approve|retry|resume|status)(?: t\\d+)?)$)")
})

// forChat turns the commands that Pawl's own words suggest into the bot's, where it has them.
func forChat(text string) string { return terminalCommand().ReplaceAllString(text, "$2/$1$3") }

// firstWord cuts text at its first space or line break.
func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexAny(text, " \t\r\n"); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

package proc

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
)

// cmdLimit is the longest command line that cmd.exe takes.
const cmdLimit = 8191

// cmdLine is the command line on which cmd.exe runs the text as typed.
func cmdLine(text string) (string, error) {
	text = strings.TrimSpace(text)
	if strings.ContainsAny(text, "\r\n") {
		return "", errors.New("cmd.exe would drop everything after a line break: join the commands with &&, or put them in a script")
	}
	line := `cmd.exe /e:on /v:off /d /s /c "` + text + `"`
	if len(utf16.Encode([]rune(line))) > cmdLimit {
		return "", fmt.Errorf("cmd.exe takes at most %d characters: shorten the command, or put it in a script", cmdLimit)
	}
	return line, nil
}

// batchCall is the text that runs a .cmd or .bat file, whose arguments cmd.exe parses too.
func batchCall(path string, args []string) string {
	words := []string{batchQuote(path)}
	for _, arg := range args {
		if arg == "" || strings.ContainsAny(arg, " \t\r\n\"%&|<>^()!,;=") {
			arg = batchQuote(arg)
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}

func batchQuote(word string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	slashes := 0
	for _, char := range word {
		switch char {
		case '"':
			// A doubled quote keeps cmd.exe inside the string, where a backslash would not.
			quoted.WriteString(strings.Repeat(`\`, slashes) + `""`)
		case '%':
			// An empty slice of %cd% follows, so that %NAME% never forms.
			quoted.WriteString(`%%cd:~,%`)
		default:
			quoted.WriteRune(char)
		}
		if slashes++; char != '\\' {
			slashes = 0
		}
	}
	return quoted.String() + strings.Repeat(`\`, slashes) + `"`
}

// Package answer finds an agent's JSON answer in its prose, and checks it.
// Every error is worded to be sent back to the model for a repair.
package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Limits on an answer.
const (
	MaxBytes      = 4 << 20 // the whole output
	MaxTasks      = 200     // in one answer
	MaxMilestones = 100     // in one plan
	MaxFiles      = 100     // named by one task
	MaxTitle      = 200     // characters in a title or key
	MaxText       = 20_000  // characters in an instruction, detail, brief or reason
)

var errCutOff = errors.New("the answer stops before its JSON is complete; send the whole object again, shorter if need be")

// objects returns the outermost stretches of text that set out to be an object with the key, well formed or not.
// The last is the answer: earlier ones are examples and drafts, and never stand in for it.
func objects(text, key string) ([]string, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the answer is longer than %d MiB; send only the JSON object", MaxBytes>>20)
	}
	var found []string
	cutOff := strings.HasSuffix(strings.TrimSpace(text), "```json")
	for i := 0; i < len(text); i++ {
		if text[i] != '{' || !opensObject(text[i+1:], key) {
			continue
		}
		length, closed := span(text[i:])
		object := text[i : i+length]
		if strings.Contains(object, `"`+key+`"`) || !json.Valid([]byte(object)) && strings.Contains(object, key) {
			found = append(found, object)
		}
		cutOff = cutOff || !closed && i+length == len(text)
		i += length - 1
	}
	switch {
	case cutOff:
		return nil, errCutOff
	case len(found) == 0:
		return nil, fmt.Errorf("the answer holds no JSON object with the key %q; send one", key)
	}
	return found, nil
}

// opensObject tells the start of an object from a brace in prose, by what follows the brace.
func opensObject(rest, key string) bool {
	rest = strings.TrimLeft(rest, " \t\r\n")
	return rest == "" || rest[0] == '"' || strings.HasPrefix(strings.TrimLeft(rest[:min(len(rest), 32)], "'“"), key)
}

// span measures the object that text starts with. One that never closes ends where a new block plainly begins.
func span(text string) (length int, closed bool) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' && startsBlock(text[i+1:]):
			return i, false
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(text), false
}

// startsBlock reports whether a line is a code fence. Valid JSON has no such line: its strings hold no line breaks.
func startsBlock(line string) bool { return strings.HasPrefix(line, "```") }

package config

import (
	"cmp"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// flaw is what is wrong with a value, before it has a file and a line.
type flaw struct{ problem, mend string }

func refuse(value, problem, mend string) *flaw {
	return &flaw{fmt.Sprintf("%.80q %s", value, problem), mend}
}

func (d *document) decodeScalar(node *yaml.Node, f field) *flaw {
	switch target := f.value.Addr().Interface().(type) {
	case *WorkHours:
		if err := target.UnmarshalText([]byte(node.Value)); err != nil {
			return refuse(node.Value, "is not a window of time", err.Error())
		}
		return nil
	case *Clock:
		if target.UnmarshalText([]byte(node.Value)) != nil {
			return refuse(node.Value, "is not a time of day", `write it on the 24-hour clock, such as "06:30"`)
		}
		return nil
	case encoding.TextUnmarshaler:
		if err := target.UnmarshalText([]byte(node.Value)); err != nil {
			return refuse(node.Value, "will not do here", err.Error())
		}
		return nil
	case *time.Duration:
		return decodeDuration(node.Value, target, f.rules)
	case *int:
		return decodeInt(node.Value, target, f.rules)
	case *float64:
		amount, err := strconv.ParseFloat(node.Value, 64)
		if err != nil || math.IsNaN(amount) || math.IsInf(amount, 0) || amount < 0 {
			return refuse(node.Value, "is not an amount", "write a number such as 2.50, or 0 for no ceiling")
		}
		*target = amount
		return nil
	case *bool:
		if node.Decode(target) != nil {
			return refuse(node.Value, "is neither true nor false", "write true or false, without quotes")
		}
		return nil
	}
	return d.decodeString(node, f)
}

func decodeDuration(text string, target *time.Duration, rules reflect.StructTag) *flaw {
	duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || duration < 0 || duration == 0 && rules.Get("min") != "" {
		return refuse(text, "is not a length of time above zero", "write it with a unit, as in 30s, 15m or 72h (there is no unit for days)")
	}
	*target = duration
	return nil
}

func decodeInt(text string, target *int, rules reflect.StructTag) *flaw {
	least, _ := strconv.Atoi(rules.Get("min"))
	most, _ := strconv.Atoi(cmp.Or(rules.Get("max"), "1000000000"))
	n, err := strconv.Atoi(text)
	switch {
	case err != nil || strconv.Itoa(n) != text:
		return refuse(text, "is not a plain whole number", "write digits only, with no leading zero")
	case n < least:
		return refuse(text, "is too small", fmt.Sprintf("write %d or more", least))
	case n > most:
		return refuse(text, "is too large", fmt.Sprintf("write %d or less", most))
	}
	*target = n
	return nil
}

func (d *document) decodeString(node *yaml.Node, f field) *flaw {
	kind, text := f.rules.Get("text"), node.Value
	if kind != "argument" {
		text = strings.TrimSpace(text)
	}
	if bad := cmp.Or(d.checkEscapes(node, kind), d.checkComment(node, kind)); bad != nil {
		return bad
	}
	if choices := strings.Fields(f.rules.Get("oneof")); len(choices) > 0 {
		if text = strings.ToLower(text); !slices.Contains(choices, text) {
			return refuse(node.Value, "is not allowed", suggest(text, choices))
		}
	}
	if kind == "glob" || kind == "local" {
		text = strings.TrimPrefix(strings.ReplaceAll(text, `\`, "/"), "./")
	}
	f.value.SetString(text)
	if text == "" && !strings.HasSuffix(f.key, "]") {
		return nil
	}
	return checkText(kind, text)
}

var brokenDrive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Za-z]:[\n\t]\w`) })

func isOddControl(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u2028' || r == '\u2029'
}

// checkEscapes catches "C:\temp\new", which YAML reads without complaint as a tab and a line break.
func (d *document) checkEscapes(node *yaml.Node, kind string) *flaw {
	text := node.Value
	if node.Style&yaml.DoubleQuotedStyle == 0 {
		return nil
	}
	mayBeScript := (kind == "argument" || kind == "command" && d.isJSON) &&
		strings.Contains(text, " ") && !brokenDrive().MatchString(text)
	if strings.ContainsFunc(text, isOddControl) || !mayBeScript && strings.ContainsAny(text, "\n\t") ||
		strings.Contains(text, "\u00a0") && strings.Contains(d.textAt(node), `\_`) {
		return refuse(text, "holds a backslash that double quotes turned into another character",
			`write it in 'single quotes', or double each \`)
	}
	return nil
}

// checkComment catches a " #" that was meant as part of a path or command, and that YAML cut off as a comment.
func (d *document) checkComment(node *yaml.Node, kind string) *flaw {
	if node.Style != 0 || !slices.Contains([]string{"command", "path", "argument", "glob", "local"}, kind) {
		return nil
	}
	comment, found := strings.CutPrefix(d.textAt(node), node.Value+" #")
	openQuote := strings.Count(node.Value, `"`)%2 == 1 || strings.Count(node.Value, "'")%2 == 1 && strings.Contains(comment, "'")
	if found && (openQuote || comment != "" && !unicode.IsSpace(rune(comment[0]))) {
		return refuse(node.Value, `is cut short by the " #" after it`, quoteMend+", or put a space after the # of a comment")
	}
	return nil
}

func checkCommand(text string) *flaw {
	if runtime.GOOS == "windows" && strings.Contains(text, "\n") {
		return refuse(text, "has several lines, and cmd.exe runs only the first", "join them with &&")
	}
	if strings.HasPrefix(text, "“") || strings.HasPrefix(text, "‘") {
		return refuse(text, "starts with a curly quote", "use straight quotes or none")
	}
	return nil
}

package task

import (
	"fmt"
	"path"
	"strings"
)

// Strategy is how much of the senior's work a direct task gets.
type Strategy string

// The strategies. The empty one is Workflow.
const (
	// Workflow has a brief and a review.
	Workflow Strategy = "workflow"
	// Oneshot has neither, and needs a person's approval instead.
	Oneshot Strategy = "oneshot"
	// Auto starts a small task as Oneshot, and upgrades it to Workflow if an attempt fails.
	Auto Strategy = "auto"
)

// Strategies lists every strategy.
var Strategies = []Strategy{Workflow, Oneshot, Auto}

// The most that Auto takes for a small task.
const (
	smallText  = 600
	smallItems = 2
	smallFiles = 2
)

// Pick reports whether a task starts as a oneshot and, where Auto made the choice, why.
func (s Strategy) Pick(t Task) (oneshot bool, why string) {
	if s != Auto {
		return s == Oneshot, ""
	}
	items, files := measure(t.Instruction)
	switch length := len([]rune(t.Instruction)); {
	case t.Work.Request.Risk != "":
		why = "it speaks of " + t.Work.Request.Risk
	case t.Kind == Refactor:
		why = "it is a refactor"
	case length > smallText:
		why = fmt.Sprintf("its text is over %d characters", smallText)
	case items > smallItems:
		why = fmt.Sprintf("it lists over %d items", smallItems)
	case files > smallFiles:
		why = fmt.Sprintf("it names over %d files", smallFiles)
	default:
		return true, fmt.Sprintf("auto picked oneshot: %d characters, %d list items, %d files named", length, items, files)
	}
	return false, "auto picked workflow: " + why
}

// measure counts a text's list items, and the distinct words that look like file names.
func measure(text string) (items, files int) {
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		for i, word := range strings.Fields(line) {
			if marker := strings.TrimLeft(word, "0123456789"); i == 0 && (word == "-" || word == "*" || marker == "." || marker == ")") {
				items++
			}
			word = strings.Trim(word, "`'\"(),;:.")
			if ext := path.Ext(word); len(word) > 3 && len(ext) >= 2 && len(ext) <= 5 && strings.Trim(ext[1:], "abcdefghijklmnopqrstuvwxyz") == "" {
				seen[word] = true
			}
		}
	}
	return items, len(seen)
}

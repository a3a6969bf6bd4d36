package planner

import (
	"cmp"
	"slices"
	"strings"
)

// leastOverlap is the share of their significant words that two titles have in common when one repeats the other.
const leastOverlap = 0.6

var stopwords = strings.Fields("a an the to into from of for in on at by with and as is are be it its this that")

var denials = strings.Fields("no not never don't doesn't stop")

// title is a task's title, as words in lower case.
type title struct {
	all []string
	// significant is sorted, without stopwords or repeats.
	significant []string
}

func parseTitle(text string) (t title) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		// A word of punctuation alone is an operator, and tells "Add + to the parser" from its siblings.
		word = cmp.Or(strings.Trim(word, "\"'`.,:;!?()[]"), word)
		if t.all = append(t.all, word); !slices.Contains(stopwords, word) {
			t.significant = append(t.significant, word)
		}
	}
	slices.Sort(t.significant)
	t.significant = slices.Compact(t.significant)
	return t
}

// repeats reports whether two titles ask for the same thing. They never do when each has a significant word that the other lacks.
func (t title) repeats(other title) bool {
	short, long := t.significant, other.significant
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) == 0 || float64(len(short))/float64(len(long)) < leastOverlap {
		return false
	}
	for _, word := range short {
		if _, shared := slices.BinarySearch(long, word); !shared {
			return false
		}
	}
	return t.denies() == other.denies() && !t.reverses(other) && !other.reverses(t) && !t.opposes(other) && !other.opposes(t)
}

// denies tells "Do not show it" from "Show it".
func (t title) denies() bool {
	return slices.ContainsFunc(t.all, func(word string) bool { return slices.Contains(denials, word) })
}

// opposes tells "log in" from "log out", and "on" from "off", where one of the two is a stopword.
func (t title) opposes(other title) bool {
	for word, opposite := range map[string]string{"in": "out", "on": "off", "with": "without"} {
		if slices.Contains(t.all, word) && slices.Contains(other.all, opposite) && !slices.Contains(t.all, opposite) {
			return true
		}
	}
	return false
}

// reverses tells "to JSON" from "from JSON", and "JSON to YAML" from "YAML to JSON".
func (t title) reverses(other title) bool {
	source, target := t.around("to")
	otherSource, otherTarget := other.around("to")
	_, origin := other.around("from")
	return target != "" && target != otherTarget && (target == origin || target == otherSource && source == otherTarget)
}

// around returns the words on each side of a preposition.
func (t title) around(preposition string) (before, after string) {
	if i := slices.Index(t.all, preposition); i > 0 && i+1 < len(t.all) {
		return t.all[i-1], t.all[i+1]
	}
	return "", ""
}

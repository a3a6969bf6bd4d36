package gate

import (
	"slices"
	"strings"
)

// lines splits text after each newline.
func lines(data []byte) []string { return strings.SplitAfter(string(data), "\n") }

// bag is a multiset.
type bag map[string]int

func bagOf(items []string) bag {
	b := bag{}
	for _, item := range items {
		b[item]++
	}
	return b
}

// lacks returns the items that are left once each in the bag has cancelled one. It empties the bag of those.
func (b bag) lacks(items []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { b[item]--; return b[item] >= 0 })
}

// holds reports whether every item is in the bag, as often as it occurs.
func (b bag) holds(items []string) bool {
	for item, count := range bagOf(items) {
		if b[item] < count {
			return false
		}
	}
	return true
}

package lang

import (
	"slices"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// AddedTo lists the lines of code that an earlier version lacks, leaving out changes to comments and layout.
func (f *File) AddedTo(before *File) []int {
	if before.SameCode(f) {
		return nil
	}
	var numbers []int
	var code []string
	for i, line := range f.CodeLines() {
		if line != "" {
			numbers, code = append(numbers, i+1), append(code, line)
		}
	}
	var added []int
	for i, from := range Align(slices.DeleteFunc(before.CodeLines(), func(line string) bool { return line == "" }), code) {
		if from < 0 {
			added = append(added, numbers[i])
		}
	}
	return added
}

// Align gives, for each item of after, the index of the item of before that it repeats, or -1 if it is new.
func Align(before, after []string) []int {
	from := make([]int, len(after))
	for i := range from {
		from[i] = -1
	}
	head := 0
	for ; head < min(len(before), len(after)) && before[head] == after[head]; head++ {
		from[head] = head
	}
	b, a := len(before), len(after)
	for ; b > head && a > head && before[b-1] == after[a-1]; b, a = b-1, a-1 {
		from[a-1] = b - 1
	}
	if a == head || b == head {
		return from
	}
	// go-diff compares runes, so each distinct item gets one, above the surrogates.
	runes := map[string]rune{}
	encode := func(items []string) []rune {
		encoded := make([]rune, len(items))
		for i, item := range items {
			if runes[item] == 0 {
				runes[item] = 0x10000 + rune(len(runes)%0x100000)
			}
			encoded[i] = runes[item]
		}
		return encoded
	}
	diffs := diffmatchpatch.New().DiffMainRunes(encode(before[head:b]), encode(after[head:a]), false)
	b, a = head, head
	for _, diff := range diffs {
		for range diff.Text {
			if diff.Type == diffmatchpatch.DiffEqual && before[b] == after[a] {
				from[a] = b
			}
			if diff.Type != diffmatchpatch.DiffInsert {
				b++
			}
			if diff.Type != diffmatchpatch.DiffDelete {
				a++
			}
		}
	}
	return from
}

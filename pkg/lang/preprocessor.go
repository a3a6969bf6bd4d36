package lang

import "slices"

// fork is an open #if. Where its branches each open or close the same bracket, only the first branch does so here.
type fork struct {
	depth, floor int // the layout's, at the #if
	// uneven is set once a branch has ended at another depth than it began.
	uneven bool
}

// branch follows a preprocessor directive.
func (l *layout) branch(directive string) {
	if oneOf(directive, "if", "ifdef", "ifndef") {
		l.forks = append(l.forks, fork{depth: len(l.open), floor: l.floor})
		return
	}
	if len(l.forks) == 0 || !oneOf(directive, "elif", "elifdef", "elifndef", "else", "endif") {
		return
	}
	f := &l.forks[len(l.forks)-1]
	if f.uneven {
		l.open = l.open[:l.floor]
	} else if len(l.open) != f.depth {
		f.uneven, l.floor = true, len(l.open)
	}
	if directive == "endif" {
		l.floor, l.forks = f.floor, l.forks[:len(l.forks)-1]
	}
}

// dropEditorHints removes each #if 0 that holds only braces, which is written to keep an editor's indenting right.
func dropEditorHints(raw []token) []token {
	reads := func(at int, texts ...string) bool {
		return at+len(texts) <= len(raw) && slices.EqualFunc(raw[at:at+len(texts)], texts, func(t token, text string) bool { return t.text == text })
	}
	code := raw[:0]
	for i := 0; i < len(raw); i++ {
		if reads(i, "#", "if", "0") {
			end := i + 3
			for reads(end, "{") || reads(end, "}") {
				end++
			}
			if reads(end, "#", "endif") {
				i = end + 1
				continue
			}
		}
		code = append(code, raw[i])
	}
	return code
}

package lang

import (
	"cmp"
	"slices"
	"strings"
)

// Mutant is one small fault that can be put into a file.
type Mutant struct {
	Line int
	// What describes the fault to a person.
	What string
	// Spare marks a fault that sound tests may well miss, such as a reworded message or a dropped call.
	Spare bool

	start, end int
	text       string
	function   int // the one that holds it
	odds       int // how likely tests of the line are to notice, roughly in percent
}

// Apply returns the file with the fault in it.
func (m Mutant) Apply(data []byte) []byte {
	return slices.Concat(data[:m.start], []byte(m.text), data[m.end:])
}

// Mutants returns faults for the given lines, spread over the runs of adjacent lines, with the likeliest kill first.
// tested holds the names that the tests use.
func (f *File) Mutants(lines []int, tested map[string]int) []Mutant {
	if !f.Language.Understood() {
		return nil
	}
	hunks := hunksOf(lines)
	var all []Mutant
	for i := 0; i < len(f.tokens); i++ {
		if end := f.inert(i); end > i {
			i = end - 1
			continue
		}
		if t := f.tokens[i]; !t.implied() {
			for _, m := range f.mutantsAt(i, func(s span) bool { return f.touches(s, hunks) }) {
				all = append(all, f.weigh(m, i, tested))
			}
		}
	}
	return spread(all, hunks)
}

func hunksOf(lines []int) map[int]int {
	hunks := map[int]int{}
	hunk := 0
	for n, line := range lines {
		if n == 0 || line > lines[n-1]+1 {
			hunk++
		}
		hunks[line] = hunk
	}
	return hunks
}

func (f *File) touches(s span, hunks map[int]int) bool {
	for line, last := f.at(s.from).line, f.at(s.to-1).last; line <= last && s.from < s.to; line++ {
		if hunks[line] > 0 {
			return true
		}
	}
	return false
}

func (f *File) mutantsAt(i int, changed func(span) bool) []Mutant {
	var found []Mutant
	if f.Language == Shell {
		if changed(span{i, i + 1}) {
			found = f.shellMutants(i)
		}
		return found
	}
	if changed(span{i, i + 1}) {
		found = append(f.tokenMutants(i), f.dropStatement(i)...)
	}
	if s := f.tested(i); changed(s) {
		found = append(found, f.negate(i, s))
	}
	if s := f.returned(i); s.to-s.from < reach && changed(s) {
		found = append(found, f.changeResult(s)...)
	}
	return found
}

// inert returns the end of the code at i that does nothing when the program runs, or i if there is none.
func (f *File) inert(i int) int {
	switch {
	case f.Language == Rust && f.is(i, "#") && f.is(i+1, "["), f.Language == Java && f.is(i, "@") && f.is(i+2, "("):
		return f.after(f.seek(i, "[", "("))
	case !f.startsStatement(i):
		return i
	case f.Language == CSharp && f.is(i, "["):
		return f.after(i)
	case f.isImport(i), f.is(i, "__all__", "__slots__", "__version__", "__author__", "'use strict'", `"use strict"`),
		f.Language == Python && f.is(i, "if") && f.has(span{i, i + 4}, "__name__", "TYPE_CHECKING"),
		f.Language == Go && f.is(i, "type"), f.Language.script() && f.is(i, "if") && f.is(i+2, "require") && f.is(i+4, "main"):
		return f.seek(i)
	case f.Language == TypeScript:
		if f.is(i, "export") {
			i++
		}
		if f.is(i, "type", "interface", "declare") && f.at(i+1).kind == word {
			return f.seek(i)
		}
	}
	return 0
}

// weigh adjusts a mutant's odds by where it stands.
func (f *File) weigh(m Mutant, i int, tested map[string]int) Mutant {
	m.function = f.owner[i]
	if fn, ok := f.functionOf(i); ok && tested[fn.name] > 0 {
		m.odds += 15
	}
	for _, at := range append(f.enclosing(i), i) {
		start := f.statementStart(at)
		keyword, controlled := f.keyword[at]
		switch {
		case controlled && (f.is(keyword, "except", "catch") || f.has(span{keyword, at}, "err")):
			m.odds -= 30
		case controlled && f.is(keyword, "if", "elif", "else"):
			m.odds -= 6
		case f.Language == Rust && f.is(start, "#") && f.is(start+2, "cfg"):
			m.odds -= 40 // it may not be built here
		case f.Language == Rust && f.is(start, "impl") && f.has(span{start, at}, "Debug"):
			m.odds, m.Spare = m.odds-40, true
		case f.isBlock(at):
		case f.is(start, "while", "for") || f.is(at-1, "while", "for"):
			m.odds -= 25 // it may never end
		case f.isRemark(start):
			m.odds, m.Spare = m.odds-40, true
		}
	}
	return m
}

// isRemark reports whether the statement that starts at i only logs, warns or reserves room.
func (f *File) isRemark(i int) bool {
	if f.is(i, "self", "this") {
		i += 2
	}
	name := strings.ToLower(strings.TrimLeft(f.at(i).text, "_"))
	return oneOf(name, "log", "logger", "logging", "slog", "warnings", "debug", "trace", "warn", "eprintln") ||
		name == "console" && f.is(i+2, "warn", "error", "debug") || f.is(i+2, "make")
}

// spread orders mutants by their odds, which fall each time that their line, hunk or function has had a turn.
func spread(all []Mutant, hunks map[int]int) []Mutant {
	byOdds := func(a, b Mutant) int { return cmp.Compare(b.odds, a.odds) }
	slices.SortStableFunc(all, byOdds)
	lineTurns, hunkTurns, functionTurns := map[int]int{}, map[int]int{}, map[int]int{}
	for n := range all {
		m := &all[n]
		m.odds -= 20*lineTurns[m.Line] + 12*min(hunkTurns[hunks[m.Line]], 5) + 6*functionTurns[m.function]
		lineTurns[m.Line]++
		if m.function >= 0 {
			functionTurns[m.function]++
		}
		hunkTurns[hunks[m.Line]]++
	}
	slices.SortStableFunc(all, byOdds)
	return all
}

func (f *File) replace(s span, text, what string, odds int) Mutant {
	first := f.tokens[s.from]
	return Mutant{Line: first.line, What: what, start: first.start, end: f.tokens[s.to-1].end, text: text, odds: odds}
}

// brief shortens code for a message.
func brief(code string) string {
	runes := []rune(strings.Join(strings.Fields(code), " "))
	if len(runes) > 40 {
		runes = append(runes[:37], []rune("...")...)
	}
	return "`" + string(runes) + "`"
}

package lang

import "slices"

// function is a function with a body. The body runs from open, a brace or an arrow, to end.
type function struct {
	name             string
	start, open, end int  // start includes decorators and attributes
	at               int  // the name, or the word that declares it
	result           span // its declared type
}

func (f *File) findFunctions() {
	for i := range f.tokens {
		fn, ok := f.functionAt(i)
		if !ok {
			continue
		}
		if fn.end = f.at(fn.open).match; f.is(fn.open, "=>") {
			fn.end = f.seek(fn.open+1, ",")
		}
		if fn.end > fn.open && fn.end < len(f.tokens) {
			fn.start = f.decorated(f.statementStart(fn.at))
			f.functions = append(f.functions, fn)
		}
	}
	slices.SortStableFunc(f.functions, func(a, b function) int { return a.open - b.open })
	bodies := make([]span, len(f.functions))
	for n, fn := range f.functions {
		bodies[n] = span{fn.open + 1, fn.end}
	}
	f.owner = innermost(bodies, len(f.tokens))
}

// innermost gives for each of count tokens the last of the sorted spans that holds it, else -1.
func innermost(spans []span, count int) []int {
	owner := make([]int, count)
	var open []int
	next := 0
	for i := range owner {
		for ; next < len(spans) && spans[next].from <= i; next++ {
			open = append(open, next)
		}
		for len(open) > 0 && spans[open[len(open)-1]].to <= i {
			open = open[:len(open)-1]
		}
		if owner[i] = -1; len(open) > 0 {
			owner[i] = open[len(open)-1]
		}
	}
	return owner
}

// decorated moves the start of a statement back over the decorators that precede it.
func (f *File) decorated(start int) int {
	for n := 0; n < reach && !f.Language.Compiled() && f.is(start-1, ";") && f.is(f.statementStart(start-1), "@"); n++ {
		start = f.statementStart(start - 1)
	}
	return start
}

func (f *File) functionAt(i int) (function, bool) {
	switch f.Language {
	case Python:
		if f.is(i, "def") {
			open := f.seek(i, ":") + 1
			return function{name: f.at(i + 1).text, at: i + 1, open: open}, f.is(open, "{")
		}
	case Go:
		if f.is(i, "func") {
			return f.goFunction(i)
		}
	case Rust:
		if f.is(i, "fn") && f.at(i+1).kind == word {
			open := f.seek(i, "{")
			return function{name: f.at(i + 1).text, at: i + 1, open: open, result: span{f.seek(i, "->", "{") + 1, open}}, f.is(open, "{")
		}
	default:
		if f.is(i, "=>") && f.Language.script() {
			return f.arrow(i), true
		}
		if f.at(i).kind == word && (f.is(i+1, "(") || f.Language == Shell && f.is(i-1, "function") && f.is(i+1, "{")) {
			return f.cFunction(i)
		}
	}
	return function{}, false
}

func (f *File) goFunction(i int) (function, bool) {
	fn, params := function{at: i}, i+1
	if f.at(i).parent < 0 && f.startsStatement(i) {
		if fn.at++; f.is(fn.at, "(") {
			fn.at = f.after(fn.at)
		}
		fn.name, params = f.at(fn.at).text, f.seek(fn.at, "(")
	}
	fn.open = f.seek(params, "{", ",", "=")
	for f.is(fn.open, "{") && f.is(fn.open-1, "interface", "struct") {
		fn.open = f.seek(f.after(fn.open), "{", ",", "=")
	}
	fn.result = span{f.after(params), fn.open}
	if f.is(fn.result.from, "(") && len(f.items(fn.result.from)) > 0 {
		fn.result = f.items(fn.result.from)[0]
		if f.at(fn.result.from).kind == word && fn.result.to-fn.result.from > 1 && !f.is(fn.result.from+1, ".") && !f.is(fn.result.from, "map") {
			fn.result.from++ // the result's name
		}
	}
	return fn, f.is(fn.open, "{")
}

func (f *File) arrow(i int) function {
	fn := function{at: i, open: i}
	if f.is(i+1, "{") {
		fn.open++
	}
	if assign := f.seek(f.statementStart(i), "="); assign < i && f.at(assign-1).kind == word {
		fn.name, fn.at = f.at(assign-1).text, assign-1
	}
	return fn
}

func (f *File) cFunction(i int) (function, bool) {
	if f.is(i, "if", "for", "foreach", "while", "switch", "catch", "with", "using", "lock", "synchronized", "try", "return", "fixed", "async", "when", "base", "this") ||
		f.is(i-1, "new", "record", "class", "extends", ".", "@", "case") {
		return function{}, false
	}
	fn := function{name: f.at(i).text, at: i, open: i + 1, result: span{i - 1, i}}
	if f.is(fn.open, "(") {
		fn.open = f.after(fn.open)
	}
	if f.is(fn.open, "throws", "const", "noexcept", "override", "where") || f.is(fn.open, ":") && f.Language != JavaScript && !f.is(i-1, "?") {
		fn.open = f.seek(fn.open, "{", "=>", "=")
	}
	if fn.name == "function" {
		if fn.name = ""; f.is(i-1, "=", ":") {
			fn.name = f.at(i - 2).text
		}
	}
	return fn, f.is(fn.open, "{") || f.is(fn.open, "=>") && f.Language == CSharp && f.at(i-1).kind == word
}

// functionOf returns the innermost function whose body holds the token.
func (f *File) functionOf(i int) (function, bool) {
	if i < 0 || i >= len(f.owner) || f.owner[i] < 0 {
		return function{}, false
	}
	return f.functions[f.owner[i]], true
}

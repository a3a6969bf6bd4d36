package lang

import (
	"slices"
	"strings"
)

// Assertion is one place where a test can fail on purpose.
type Assertion struct {
	Line, Last int
	// Start and End are its bytes. For `if wrong { fail() }` they are those of the part that fails.
	Start, End int
	// Text spells it regularly. Shape does so with local names numbered, and Bare without its message.
	Text, Shape, Bare string
	// Operands are its names and values, sorted, without the words that say how they are compared.
	Operands []string
	Strength Strength
	// Guards counts what may keep it from being reached or heard: conditions, handlers and earlier returns.
	Guards int
	// InComment is set for the expected output of a Go example.
	InComment bool

	at   int
	span span
}

type assertionFinder struct {
	*File
	// handles are the names of Go's *testing.T values; helpers are this file's functions that assert.
	handles, helpers map[string]bool
}

func (f *File) findAssertions() []Assertion {
	finder := assertionFinder{f, map[string]bool{}, map[string]bool{}}
	for i := range f.tokens {
		if f.Language == Go && f.is(i, "testing", "rapid") && f.is(i+2, "T", "TB", "F") {
			name := i - 1
			if f.is(name, "*") {
				name--
			}
			finder.handles[f.at(name).text] = f.at(name).kind == word
		}
	}
	found := finder.scan()
	for _, a := range found {
		if fn, ok := f.functionOf(a.at); ok && fn.name != "" && a.Strength > Vacuous && !f.isTestFunction(fn) {
			finder.helpers[fn.name] = true
		}
	}
	if len(finder.helpers) > 0 {
		found = finder.scan()
	}
	return found
}

func (f assertionFinder) scan() []Assertion {
	var found []Assertion
	returns := map[int]int{}
	for i := 0; i < len(f.tokens); i++ {
		if f.leavesEarly(i) {
			returns[f.owner[i]]++
		}
		own, ok := f.assertionAt(i)
		if !ok || own.from >= own.to {
			continue
		}
		judged, block := own, i
		if f.onlyFails(i) {
			judged, block = f.governed(own)
		}
		a := Assertion{Line: f.at(judged.from).line, Last: f.at(own.to - 1).last, Start: f.at(own.from).start, End: f.at(own.to - 1).end, at: i, span: own}
		a.Text = strings.Join(f.spelling(judged.from, judged.to), " ")
		a.Bare = strings.Join(f.withoutMessage(judged), " ")
		f.grade(&a, judged, judged != own)
		a.Guards = returns[f.owner[i]] + f.conditionsAround(block)
		found = append(found, a)
		if !f.has(own, "{") { // else a callback may hold more of them
			i = max(i, own.to-1)
		}
	}
	return found
}

// leavesEarly recognises a return that ends a test without failing it.
func (f assertionFinder) leavesEarly(i int) bool {
	if f.Language == Shell {
		return f.is(i, "exit", "return") && f.startsCommand(i) && f.is(i+1, "0", ";")
	}
	if !f.is(i, "return", "continue") || !f.is(i+1, ";", "}", "0", "None", "Ok") {
		return false
	}
	_, followsFailure := f.assertionAt(f.statementStart(i-1) + 2)
	return !followsFailure || !f.onlyFails(f.statementStart(i-1)+2)
}

func (f *File) conditionsAround(i int) int {
	count := 0
	for _, open := range f.enclosing(i) {
		at, controlled := f.keyword[open]
		next := f.after(open)
		handled := f.is(at, "try") && (f.is(next, "catch") || f.is(next+1, "except")) || f.is(at, "with") && f.has(span{at, open}, "suppress")
		if controlled && (handled || f.is(at, "if", "elif", "while") && !f.has(span{at, open}, "__name__")) {
			count++
		}
	}
	return count
}

// onlyFails reports whether the assertion at i fails whenever it is reached, so that its meaning lies in the if around it.
func (f assertionFinder) onlyFails(i int) bool {
	return f.Language != Shell && (f.is(i, "throw", "raise", "panic", "fail", "Fail", "FailNow", "exit", "Exit", "abort", "return") ||
		f.Language == Go && hasAnyPrefix(f.at(i).text, "Error", "Fatal") && !f.is(i-2, "assert", "require"))
}

// governed returns the condition under which a failure is reached, and the token of its if.
func (f *File) governed(own span) (span, int) {
	if at, ok := f.keyword[f.at(own.from).parent]; ok && f.is(at, "if", "elif") {
		return span{at + 1, f.at(own.from).parent}, at
	}
	if open := f.at(own.from - 1).match; f.is(own.from-1, ")") && f.is(open-1, "if") {
		return span{open, own.from}, open - 1
	}
	return own, own.from
}

func (f assertionFinder) assertionAt(i int) (span, bool) {
	t := f.at(i)
	if t.kind != word || f.is(i-1, "def", "func", "fn", "function", "define", "import", "void") {
		return span{}, false
	}
	statement := func() span { return span{i, f.seek(i)} }
	switch {
	case f.Language == Shell:
		return f.shellAssertion(i)
	case t.text == "assert" && oneOf(f.Language, Python, Java):
		return statement(), true
	case f.is(i, "throw", "raise", "panic", "abort") || f.is(i, "return") && f.Language == C && f.is(i+1, "1", "EXIT_FAILURE", "-") || f.is(i, "exit", "Exit") && f.is(i+2, "1"):
		own := span{f.chain(i).from, f.seek(i)}
		_, at := f.governed(own)
		return own, at != own.from || f.has(own, "AssertionError")
	case !f.is(i+1, "(", ".", "!", "<", "::") && f.Language.Understood():
		return span{}, false
	case f.Language == Go && !f.isGoAssertion(i), f.Language != Go && !f.isAssertionName(i):
		return span{}, false
	}
	s := f.chain(i)
	declared := f.is(s.to, "{") && f.is(s.to-1, ")") && f.Language != Go && f.Language != Rust
	return s, !declared && (f.has(s, "(") || f.is(i, "should") || !f.Language.Understood())
}

func (f assertionFinder) isGoAssertion(i int) bool {
	name := f.at(i).text
	switch {
	case !f.is(i+1, "("), f.is(f.after(i+1), "{"):
		return false
	case f.is(i-1, ".") && (f.handles[f.at(i-2).text] || f.is(i-2, "t") || f.is(i-4, "T")):
		return oneOf(name, "Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow")
	case f.is(i-1, ".") && f.is(i-2, "assert", "require", "is", "qt", "suite"):
		return !oneOf(name, "New", "Run")
	}
	passesHandle := f.handles[f.at(i+2).text] && f.is(i+3, ",") && f.startsStatement(f.chain(i).from)
	return passesHandle || f.helpers[name] && !f.is(i-1, ".") || oneOf(name, "Expect", "So", "Assert") || hasAnyPrefix(name, "assert", "Assert") ||
		f.is(i-2, "s") && hasAnyPrefix(name, "Equal", "Require", "True", "False", "NoError", "Nil", "Contains", "Len")
}

func (f assertionFinder) isAssertionName(i int) bool {
	name := f.at(i).text
	lower := strings.ToLower(strings.TrimLeft(name, "_"))
	own := !f.is(i-1, ".") || f.is(i-2, "self", "this")
	switch {
	case strings.Contains(lower, "assert"):
		return !hasAnySuffix(lower, "error", "exception")
	case f.Language == Rust:
		return own && f.helpers[name] || hasAnyPrefix(name, "unwrap_err", "expect_err")
	case oneOf(lower, "expect", "should", "expecttypeof") || hasAnyPrefix(name, "EXPECT_", "Should", "REQUIRE", "CHECK"):
		return true
	case own && f.is(i+1, "(") && (f.helpers[name] || hasAnyPrefix(lower, "check", "verify", "expect", "fail") && f.startsStatement(f.chain(i).from)):
		return true
	case f.Language == Python:
		return oneOf(name, "raises", "warns", "deprecated_call") || f.is(i-2, "pytest") && name == "fail"
	case f.Language.script():
		root := f.chain(i).from
		return isTapWord(lower) && root >= i-2 && (f.startsStatement(root) || f.is(root-1, "await", "=>", "return", ")"))
	}
	return !f.Language.Understood() && hasAnyPrefix(lower, "must_", "refute", "is_deeply", "ok")
}

func isTapWord(lower string) bool {
	return hasAnySuffix(lower, "equal", "equals") || slices.Contains([]string{"ok", "notok", "is", "not", "isnot", "true", "false", "truthy", "falsy",
		"same", "notsame", "strictsame", "like", "match", "doesnotmatch", "regex", "throws", "throwsasync", "rejects", "doesnotthrow", "notthrows",
		"error", "iferror", "fail", "snapshot", "matchsnapshot"}, lower)
}

func (f assertionFinder) shellAssertion(i int) (span, bool) {
	name := f.at(i).text
	checks := oneOf(name, "[", "[[", "test", "diff", "cmp", "grep") || f.helpers[name] || hasAnyPrefix(strings.ToLower(name), "assert", "expect", "check", "refute")
	if !f.startsCommand(i) || f.is(i+1, "(") || !checks {
		return span{}, false
	}
	from := i
	for from > 0 && !f.is(from-1, ";", "{", "then", "do", "else") && i-from < reach {
		from--
	}
	return span{from, f.seek(i)}, true
}

// exampleOutput returns the "Output:" comment of a Go example, which go test compares with what the example prints.
func (f *File) exampleOutput(c *Case) []Assertion {
	first, _ := slices.BinarySearchFunc(f.comments, c.Start, func(t token, start int) int { return t.start - start })
	var found []Assertion
	for _, t := range f.comments[first:] {
		text := strings.TrimSpace(strings.TrimPrefix(t.text, "//"))
		if t.start > c.End {
			break
		}
		if len(found) > 0 || hasAnyPrefix(strings.ToLower(text), "output:", "unordered output:") {
			found = append(found, Assertion{Line: t.line, Last: t.last, Start: t.start, End: t.end, Text: text, Shape: text, Bare: text, Strength: Exact, InComment: true})
			c.Code, c.Shape = append(c.Code, text), c.Shape+text
		}
	}
	return found
}

// withoutMessage spells an assertion without a last argument that only describes it.
func (f *File) withoutMessage(s span) []string {
	if f.is(s.from, "assert") && !f.is(s.from+1, ".") && oneOf(f.Language, Python, Java) {
		return f.spelling(s.from, f.seek(s.from, ",", ":"))
	}
	open := f.at(s.to - 1).match
	if !f.is(s.to-1, ")") || open <= s.from {
		return f.spelling(s.from, s.to)
	}
	compared := 2
	if name := strings.ToLower(f.at(open - 1).text); hasAnySuffix(name, "true", "false", "ok", "none", "nil", "null", "assert", "noerror") {
		compared = 1
	} else if !f.isStockAssertion(open-1) && !hasAnySuffix(name, "equal", "equals") {
		return f.spelling(s.from, s.to)
	}
	if f.Language == Go {
		compared++
	}
	if items := f.items(open); len(items) > compared && (f.at(items[compared].from).kind == quoted || f.is(items[compared].from, "msg")) {
		return append(f.spelling(s.from, items[compared-1].to), ")")
	}
	return f.spelling(s.from, s.to)
}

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
	// Text spells it regularly, and Shape does so with local names numbered.
	Text, Shape string
	// Operands are its names and values, sorted, without the words that say how they are compared.
	Operands []string
	Strength Strength
	// Guards counts what may keep it from being reached or heard: conditions, handlers and earlier returns.
	Guards int
	// InComment is set for the expected output of a Go example.
	InComment bool
	// Off is set if its test is skipped whatever the circumstances.
	Off bool

	// bare is Text without the message, and relation how it compares.
	bare, relation string
	// outline is Text without the items of its long lists, if more items would ask more.
	outline string
	python  bool
	at      int
	span    span
}

type assertionFinder struct {
	*File
	// handles are the names of Go's *testing.T values, and asserters those of testify's suites and assertion objects.
	handles, asserters map[string]bool
	// helpers are this file's functions and macros that assert, each with the strength of its best assertion.
	helpers map[string]Strength
}

func (f *File) findAssertions() ([]Assertion, map[string]Strength) {
	finder := assertionFinder{f, map[string]bool{}, map[string]bool{}, map[string]Strength{}}
	for i := range f.tokens {
		finder.learnName(i)
	}
	// Helpers call helpers, so each scan may find more.
	for scans := 1; ; scans++ {
		found, grew := finder.scan(), false
		for _, a := range found {
			if name := f.helperAround(a.at); name != "" && a.Strength > finder.helpers[name] {
				finder.helpers[name], grew = a.Strength, true
			}
		}
		if !grew || scans == 4 {
			return found, finder.helpers
		}
	}
}

func (f assertionFinder) learnName(i int) {
	switch {
	case f.Language == C && f.is(i, "define") && f.is(i+2, "("):
		if body := strings.ToLower(f.text(span{f.after(i + 2), f.seek(i)})); strings.Contains(body, "if") && containsAny(body, "fail", "abort", "exit") || strings.Contains(body, "assert") {
			f.helpers[f.at(i+1).text] = Loose
		}
	case f.Language != Go:
	case f.is(i, "testing", "rapid") && f.is(i+2, "T", "TB", "F"):
		name := i - 1
		if f.is(name, "*") {
			name--
		}
		f.handles[f.at(name).text] = f.at(name).kind == word
	case f.is(i, "assert", "require") && f.is(i+2, "New") && f.is(i-1, ":=", "="):
		f.asserters[f.at(i-2).text] = true
	case f.is(i, "func") && f.is(i+1, "(") && strings.HasPrefix(f.at(f.after(i+1)).text, "Test"):
		f.asserters[f.at(i+2).text] = true
	}
}

// helperAround names the Rust macro, or the function other than a test, that holds a token.
func (f *File) helperAround(i int) string {
	for _, open := range f.enclosing(i) {
		if f.is(open-3, "macro_rules") {
			return f.at(open - 1).text
		}
	}
	fn, ok := f.functionOf(i)
	for n := 0; ok && fn.name == "" && n < 8; n++ {
		if f.Language == Go && f.is(fn.at-1, ":=", "=") && !f.is(fn.at-3, ".") {
			return f.at(fn.at - 2).text
		}
		fn, ok = f.functionOf(fn.at)
	}
	if !ok || f.isTestFunction(fn) {
		return ""
	}
	return fn.name
}

func (f assertionFinder) scan() []Assertion {
	var found []Assertion
	guards, checked := guards{File: f.File, values: map[variable]string{}}, -1
	for i := 0; i < len(f.tokens); i++ {
		guards.pass(i, checked)
		own, ok := f.assertionAt(i)
		if !ok || own.from >= own.to {
			continue
		}
		judged, from := own, own.from
		if f.onlyFails(i) {
			judged, from = f.governed(own)
		}
		a := f.read(i, own, judged)
		a.Guards = guards.count(a, from)
		if found = append(found, a); a.Strength > Vacuous {
			checked = i
		}
		if !f.has(own, "{") { // else a callback may hold more of them
			i = max(i, own.to-1)
		}
	}
	return found
}

// read describes the assertion that is named at i, spans own, and has its meaning in judged.
func (f assertionFinder) read(i int, own, judged span) Assertion {
	a := Assertion{Line: f.at(judged.from).line, Last: f.at(own.to - 1).last, Start: f.at(own.from).start, End: f.at(own.to - 1).end, at: i, span: own, python: f.Language == Python}
	a.Text = strings.Join(f.spelling(judged.from, judged.to), " ")
	a.bare = strings.Join(f.withoutMessage(judged), " ")
	f.grade(&a, judged, judged != own)
	strength, isHelper := f.helpers[f.at(i).text]
	if strength == Weak && judged == own {
		a.Strength = min(a.Strength, Weak)
	}
	if a.Strength != Loose || isHelper { // one more item would loosen `x in [...]`
		a.outline = f.outline(judged)
	}
	return a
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
	case f.is(i, "should_panic") && f.is(i-1, "["), f.is(i, "expected") && f.is(i-2, "Test") && f.is(i+1, "="):
		return span{i, f.seek(i, ",")}, true
	case t.text == "assert" && oneOf(f.Language, Python, Java):
		return statement(), true
	case f.is(i, "throw", "raise", "panic", "abort") || f.is(i, "return") && f.Language == C && f.is(i+1, "1", "EXIT_FAILURE", "-") || f.is(i, "exit", "Exit") && f.is(i+2, "1"):
		own := span{f.chain(i).from, f.seek(i)}
		_, at := f.governed(own)
		return own, at != own.from || f.has(own, "AssertionError")
	case f.is(i, "require") && f.is(i+1, "(") && strings.Contains(f.at(i+2).text, "assert") && f.is(i+4, ".", "(") && f.startsStatement(i):
		return f.chain(i), true
	case !f.is(f.arguments(i), "(", ".", "!", "<", "::") && f.Language.Understood():
		return span{}, false
	case f.Language == Go && !f.isGoAssertion(i), f.Language != Go && !f.isAssertionName(i):
		return span{}, false
	}
	s := f.chain(i)
	declared := f.is(s.to, "{") && f.is(s.to-1, ")") && f.Language != Go && f.Language != Rust
	return s, !declared && (f.has(s, "(") || f.is(i, "should") || !f.Language.Understood())
}

func (f assertionFinder) isGoAssertion(i int) bool {
	name, open := f.at(i).text, f.arguments(i)
	switch {
	case !f.is(open, "("), f.is(f.after(open), "{"):
		return false
	case f.is(i-1, ".") && (f.handles[f.at(i-2).text] || f.is(i-2, "t") || f.is(i-4, "T")):
		return oneOf(name, "Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow")
	case f.is(i-1, ".") && f.is(i-2, "assert", "require", "is", "qt"):
		return !oneOf(name, "New", "Run")
	case f.is(i-1, ".") && (f.asserters[f.at(i-2).text] || f.is(i-2, "suite")) && f.startsStatement(i-2):
		return f.helpers[name] > Vacuous || hasAnyPrefix(strings.ToLower(name), "assert", "require", "equal", "exactly", "not", "true", "false", "noerror", "error", "nil", "contains", "len",
			"empty", "zero", "same", "greater", "less", "indelta", "istype", "panics", "regexp", "elementsmatch", "jsoneq", "fail")
	}
	passesHandle := f.handles[f.at(open+1).text] && (f.is(open+2, ",") && f.startsStatement(f.chain(i).from) ||
		f.is(open+2, ")") && containsAny(strings.ToLower(name), "check", "valid", "verify", "expect", "run", "test"))
	// A helper that only checks for an error, and whose result is used, sets the test up.
	helps := f.helpers[name] > Weak || f.helpers[name] == Weak && f.startsStatement(i)
	// A method may share its name with the program's, so it counts only as a statement of its own.
	return passesHandle || helps && (!f.is(i-1, ".") || f.startsStatement(i-2)) || oneOf(name, "Expect", "So", "Assert") || hasAnyPrefix(name, "assert", "Assert")
}

func (f assertionFinder) isAssertionName(i int) bool {
	name := f.at(i).text
	lower := strings.ToLower(strings.TrimLeft(name, "_"))
	own := !f.is(i-1, ".") || f.is(i-2, "self", "this")
	switch {
	case strings.Contains(lower, "assert"):
		return !hasAnySuffix(lower, "error", "exception") || !strings.Contains(lower, "assertion") && !f.is(i-1, "new", "raise") // not the type of a failure
	case f.Language == Rust:
		return own && f.helpers[name] > Vacuous || hasAnyPrefix(name, "unwrap_err", "expect_err")
	case oneOf(lower, "expect", "should", "expecttypeof") || hasAnyPrefix(name, "EXPECT_", "Should", "REQUIRE", "CHECK"):
		return true
	case own && f.is(i+1, "(") && (f.helpers[name] > Vacuous || hasAnyPrefix(lower, "check", "verify", "expect", "fail") && f.startsStatement(f.chain(i).from)):
		return true
	case f.Language == C:
		return f.startsStatement(i) && (containsAny(lower, "check", "expect", "equal") || oneOf(lower, "ok", "is", "test"))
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
	checks := oneOf(name, "[", "[[", "test", "diff", "cmp", "grep") || f.helpers[name] > Vacuous || hasAnyPrefix(strings.ToLower(name), "assert", "expect", "check", "refute")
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
			found = append(found, Assertion{Line: t.line, Last: t.last, Start: t.start, End: t.end, Text: text, Shape: text, bare: text, Operands: []string{text}, Strength: Exact, InComment: true})
			c.Code, c.Shape = append(c.Code, text), c.Shape+text
		}
	}
	return found
}

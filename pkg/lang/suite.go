package lang

import (
	"slices"
	"strconv"
	"strings"
)

// Suite is what a test file holds.
type Suite struct {
	Cases []*Case
	// Rest is all that stands outside the cases: helpers, tables, and the checks of a plain script.
	Rest *Case
	// Exclusive lists the lines that switch other tests off, such as it.only or an early exit.
	Exclusive []int
	// Checkers are its functions and macros that compare a value, which tests in other files may call.
	Checkers []string
	// Modules are the Rust files that it brings into the build.
	Modules []string
}

// Case is one test.
type Case struct {
	Name string
	// Line holds its name; First and Last include its decorators.
	Line, First, Last int
	// Start and End are its bytes; Body is the byte after the bracket or colon that opens its body.
	Start, End, Body int
	Assertions       []Assertion
	Rows             []Row
	// Skips counts the marks that may skip it, its own and those around it.
	Skips int
	// Marks are its pytest marks, other than those that only set it up.
	Marks []string
	// Inherits is set for a Python test whose class has a base.
	Inherits bool
	// Called is set where no runner finds tests, and other code in the file names this one.
	Called bool
	// MustAssert is unset for examples and fuzz targets, which are of use without an assertion.
	MustAssert bool
	// Code is its tokens in order, without its name, nested tests and imports.
	Code []string
	// Shape is Code with local names numbered, so that it survives their renaming.
	Shape string
	// Terms are the functions that it calls and the values that it uses.
	Terms []string

	span   span
	nameAt int
	own    []int
}

// All returns the cases and then the rest.
func (s *Suite) All() []*Case { return append(slices.Clip(s.Cases), s.Rest) }

// Suite finds the tests in a file.
func (f *File) Suite() *Suite {
	s := &Suite{Cases: f.findCases(), Rest: &Case{Line: 1, nameAt: -1, span: span{0, len(f.tokens)}}}
	spans := make([]span, len(s.Cases))
	for n, c := range s.Cases {
		spans[n] = c.span
	}
	owner := innermost(spans, len(f.tokens))
	caseOf := func(i int) *Case {
		if owner[i] < 0 {
			return s.Rest
		}
		return s.Cases[owner[i]]
	}
	for i := 0; i < len(f.tokens); i++ {
		if f.startsStatement(i) && f.isImport(i) {
			i = f.seek(i)
		} else if c := caseOf(i); i != c.nameAt {
			c.own = append(c.own, i)
		}
		if f.Language == Rust && f.is(i, "mod") && f.is(i+2, ";") {
			s.Modules = append(s.Modules, f.at(i+1).text)
		}
	}
	assertions, helpers := f.findAssertions()
	for name, strength := range helpers {
		nested := slices.ContainsFunc(f.functions, func(fn function) bool { return fn.name == name && f.owner[fn.at] >= 0 })
		if strength > Weak && !nested {
			s.Checkers = append(s.Checkers, name)
		}
	}
	for _, a := range assertions {
		c := caseOf(a.at)
		c.Assertions = append(c.Assertions, a)
	}
	for _, row := range f.findRows(assertions) {
		c := caseOf(row.at)
		c.Rows = append(c.Rows, row)
	}
	f.findSkips(s, caseOf)
	called := f.calledByName()
	for _, c := range s.All() {
		f.describe(c)
		c.Called = called[c.Name]
	}
	if f.Language == Python {
		s.Cases = f.withoutUnbound(withoutShadowed(s.Cases))
	}
	return s
}

// calledByName returns the names that occur outside their own declaration, where no runner finds tests unaided.
func (f *File) calledByName() map[string]bool {
	if !oneOf(f.Language, C, Shell, Java, CSharp) {
		return nil
	}
	uses, called := f.Names(), map[string]bool{}
	for i, t := range f.tokens {
		if f.Language == C && t.parent < 0 && f.at(i-1).kind == word && f.is(i+1, "(") && f.is(f.after(i+1), ";") {
			uses[t.text]-- // a prototype
		}
	}
	for name, count := range uses {
		called[name] = count > 1
	}
	return called
}

func (f *File) describe(c *Case) {
	for _, i := range c.own {
		c.Code = append(c.Code, f.spelling(i, i+1)...)
		if f.is(i-2, "mark") && f.is(i-4, "pytest") && !f.is(i, "parametrize", "usefixtures", "filterwarnings", "asyncio", "anyio", "timeout", "django_db") {
			c.Marks = append(c.Marks, f.tokens[i].text)
		}
		t := f.tokens[i]
		// A plan counts a test's checks, and so grows with them.
		if isPlan := f.Language.script() && f.is(t.parent-1, "plan"); t.literal() && !isPlan || t.kind == word && f.is(f.arguments(i), "(") {
			c.Terms = append(c.Terms, f.spelling(i, i+1)...)
		}
	}
	c.Shape, c.MustAssert = f.shape(c.own), !hasAnyPrefix(c.Name, "Example", "Fuzz")
	if f.Language == Go && strings.HasPrefix(c.Name, "Example") {
		c.Assertions = append(c.Assertions, f.exampleOutput(c)...)
	}
}

// shape spells tokens with each plain variable replaced by the order of its first use.
func (f *File) shape(indexes []int) string {
	var words []string
	numbers := map[string]int{}
	for _, i := range indexes {
		t := f.tokens[i]
		if t.kind != word || t.literal() || f.is(i-1, ".", "::") || f.is(i+1, "(", "!") || f.Language == Shell || hasAnySuffix(t.text, "Error", "Exception") ||
			oneOf(t.text, "not", "in", "is", "and", "or", "return", "if", "pass", "continue", "typeof", "instanceof") {
			words = append(words, f.spelling(i, i+1)...)
			continue
		}
		if numbers[t.text] == 0 {
			numbers[t.text] = len(numbers) + 1
		}
		words = append(words, "$"+strconv.Itoa(numbers[t.text]))
	}
	return strings.Join(words, " ")
}

// withoutShadowed drops each Python test that a later one of the same name replaces.
func withoutShadowed(cases []*Case) []*Case {
	last := map[string]*Case{}
	for _, c := range cases {
		last[c.Name] = c
	}
	return slices.DeleteFunc(cases, func(c *Case) bool { return last[c.Name] != c })
}

// withoutUnbound drops each Python test whose name, or whose class's, a later line at the top of the file deletes or reuses.
func (f *File) withoutUnbound(cases []*Case) []*Case {
	last := map[string]int{}
	for i, t := range f.tokens {
		if t.parent < 0 && (f.is(i-1, "class", "del") || f.is(i+1, "=") && f.is(i+2, "None")) {
			last[t.text] = i
		}
	}
	return slices.DeleteFunc(cases, func(c *Case) bool {
		name, _, _ := strings.Cut(c.Name, ".")
		return last[name] >= c.span.to
	})
}

func (f *File) findCases() []*Case {
	var cases []*Case
	add := func(name string, nameAt, open int, s span) *Case {
		first, last := f.tokens[s.from], f.tokens[s.to-1]
		c := &Case{Name: name, Line: f.tokens[nameAt].line, First: first.line, Last: last.last, Start: first.start, End: last.end, Body: f.at(open).end, span: s, nameAt: nameAt}
		cases = append(cases, c)
		return c
	}
	bases := map[string]bool{}
	for _, t := range f.tokens {
		if f.is(t.parent-2, "class") && f.is(t.parent, "(") {
			bases[t.text] = true
		}
	}
	for _, fn := range f.functions {
		if !f.isTestFunction(fn) {
			continue
		}
		c := add(fn.name, fn.at, fn.open, span{fn.start, fn.end + 1})
		if class := f.statementStart(f.at(fn.at).parent); f.Language == Python && f.at(fn.at).parent >= 0 {
			c.Name = f.at(class+1).text + "." + c.Name
			c.Inherits = f.is(class+2, "(") && !f.is(class+3, ")", "object")
			if !c.Inherits && !strings.HasPrefix(c.Name, "Test") && !bases[f.at(class+1).text] {
				c.Skips++ // no runner collects such a class
			}
		} else if f.Language == C && strings.HasPrefix(fn.name, "TEST") {
			c.Name = f.text(span{fn.at, fn.open})
		} else if f.Language == Java && f.has(span{fn.start, fn.at}, "Test") && f.has(span{fn.start, fn.at}, "private", "static") {
			c.Skips++ // JUnit 5 passes over it without a word
		}
	}
	for i := range f.tokens {
		if open := f.testCall(i); open >= 0 {
			add(f.plainString(f.at(open+1).text), open+1, open, span{f.chain(i).from, f.after(open)})
		} else if f.is(i, "@test") && f.is(i+2, "{") && f.at(i+2).match > 0 {
			add(f.at(i+1).text, i+1, i+2, span{i, f.after(i + 2)})
		}
	}
	slices.SortStableFunc(cases, func(a, b *Case) int { return a.span.from - b.span.from })
	return cases
}

func (f *File) isTestFunction(fn function) bool {
	header := span{fn.start, fn.at}
	switch {
	case f.owner[fn.at] >= 0 || f.Language.script():
		return false
	case f.Language == Go:
		lowered := len(fn.name) > 4 && strings.HasPrefix(fn.name, "Test") && 'a' <= fn.name[4] && fn.name[4] <= 'z'
		return hasAnyPrefix(fn.name, "Test", "Example", "Fuzz") && fn.name != "TestMain" && !lowered
	case f.Language == Python:
		return strings.HasPrefix(fn.name, "test") && !f.has(header, "fixture")
	case f.Language == Rust:
		return f.has(header, "test", "rstest", "test_case") && f.has(header, "#")
	case f.has(header, "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "Fact", "Theory", "TestMethod", "TestCase", "DataTestMethod"):
		return true
	}
	// Where a framework picks tests by their marks, a name alone runs nothing.
	marked := f.Language == Java && strings.Contains(f.src, "org.junit") || f.Language == CSharp && containsAny(f.src, "Xunit", "NUnit", "[Fact", "[Test")
	return !marked && strings.HasPrefix(strings.ToLower(fn.name), "test")
}

// testCall returns the bracket of a call such as it("name", ...) or test.each(rows)("name", ...), else -1.
func (f *File) testCall(i int) int {
	if f.Language.Understood() && !f.Language.script() || !f.is(i, "it", "test", "specify", "xit", "xtest", "fit") {
		return -1
	}
	for open, end := i+1, f.chain(i).to; open < end; open = f.after(open) {
		if f.is(open, "(") && f.at(open).match > 0 && !f.is(f.after(open), "(") {
			named := f.at(open+1).kind == quoted && !f.is(i-1, ".")
			if named || f.has(span{open, min(f.at(open).match, open+reach)}, "function", "=>") && len(f.items(open)) > 1 {
				return open
			}
			break
		}
	}
	return -1
}

package gate

import (
	"slices"

	"pawl/pkg/lang"
)

// claim is how much the tests that a change adds say, going by their text alone.
type claim int

const (
	noTests     claim = iota
	noAssertion       // tests changed, but no new check can be seen in them
	weakClaim         // they check only that something exists, has a type or gives no error
	realClaim
)

func (r *review) claim() claim {
	most := noTests
	for _, f := range r.files {
		most = max(most, f.claim())
	}
	return most
}

func (f *file) claim() claim {
	switch {
	case f.class == lang.Fixture && !f.isGone():
		return realClaim
	case !f.changesTests() || f.isGone():
		return noTests
	case !f.language.Understood() && f.class == lang.Test:
		return realClaim
	}
	added := map[int]bool{}
	for _, line := range f.addedTests {
		added[line] = true
	}
	most := noTests
	if f.holdsTests() {
		most = f.claimOf(f.after.suite.Rest, added)
	}
	for _, c := range f.after.suite.Cases { // a helper's too, as other files inherit them
		if of := f.claimOf(c, added); of > noAssertion {
			most = max(most, of)
		}
	}
	if f.extendsData(added) {
		return realClaim
	}
	return most
}

// claimOf grades the new assertions of one test.
func (f *file) claimOf(c *lang.Case, added map[int]bool) claim {
	most := noAssertion
	for _, a := range c.Assertions {
		isNew := a.InComment && !slices.ContainsFunc(f.before.suite.Cases, func(old *lang.Case) bool { return old.Shape == c.Shape })
		for line := a.Line; line <= a.Last; line++ {
			isNew = isNew || added[line]
		}
		switch {
		case !isNew || a.Strength == lang.Vacuous:
		case a.Strength == lang.Weak:
			most = max(most, weakClaim)
		default:
			return realClaim
		}
	}
	return most
}

// extendsData reports whether the change adds to a table or a long string that was there before,
// which assertions that were there before will check.
func (f *file) extendsData(added map[int]bool) bool {
	data := f.after.tests.DataLines()
	for _, line := range f.addedTests {
		if start, ok := data[line]; ok && !added[start] {
			i := slices.IndexFunc(f.after.suite.Cases, func(c *lang.Case) bool { return c.First <= line && line <= c.Last })
			if i < 0 || slices.ContainsFunc(f.after.suite.Cases, func(c *lang.Case) bool { return c.First <= line && line <= c.Last && len(c.Assertions) > 0 }) {
				return true
			}
		}
	}
	return false
}

func (f *file) addsDocTests() bool {
	return f.class == lang.Source && !bagOf(f.before.program.DocTests()).holds(f.after.program.DocTests())
}

// testedNames are the names on the lines that the change adds to the tests.
func (r *review) testedNames() bag {
	names := bag{}
	for _, f := range r.files {
		code := f.after.tests.CodeLines()
		for _, line := range f.addedTests {
			for _, name := range lang.Words(code[line-1]) {
				names[name]++
			}
		}
	}
	return names
}

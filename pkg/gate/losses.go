package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/lang"
	"pawl/pkg/plain"
)

// loss is something that the old tests checked, and the new ones do not.
type loss struct {
	file   *file
	line   int
	detail string
}

// picking is what the test command goes by when it picks tests: their class's base, or their marks.
type picking struct{ byBase, byMark bool }

// stock is some of what tests consist of.
type stock struct {
	assertions []lang.Assertion
	rows       []lang.Row
	terms      []string
}

func (s *stock) add(more stock) {
	s.assertions, s.rows, s.terms = append(s.assertions, more.assertions...), append(s.rows, more.rows...), append(s.terms, more.terms...)
}

// difference returns what an old test has lost, and what the one that carries it on has gained. Either may be nil.
func difference(old, next *lang.Case) (lost, gained stock) {
	old, next = cmp.Or(old, &lang.Case{}), cmp.Or(next, &lang.Case{})
	gained = stock{slices.Clone(next.Assertions), slices.Clone(next.Rows), bagOf(old.Terms).lacks(next.Terms)}
	lost.assertions = strike(old.Assertions, &gained.assertions, sameAssertion, renamedAssertion(old, next), strongerAssertion)
	lost.assertions = slices.DeleteFunc(lost.assertions, func(a lang.Assertion) bool { return a.Strength == lang.Vacuous })
	lost.rows = strike(old.Rows, &gained.rows, sameRow, widerRow)
	return lost, gained
}

// losses compares the suites. What one test lost is no loss if another gained it.
func (p *pairing) losses(picks picking) []loss {
	var old []*lang.Case
	var inTests, outside stock
	lost, delegates := map[*lang.Case]stock{}, map[*lang.Case]bool{}
	for _, f := range p.files {
		for _, c := range f.before.suite.All() {
			var gained stock
			lost[c], gained = difference(c, p.next[c])
			old, delegates[c] = append(old, c), c.Name == "" || len(gained.assertions) > 0
			if c.Name == "" {
				outside.add(gained)
			} else {
				inTests.add(gained)
			}
		}
		for _, c := range p.fresh[f] {
			if _, gained := difference(nil, c); c.Skips == 0 && f.holdsTests() {
				inTests.add(gained)
			}
		}
	}
	inTests.rows = append(inTests.rows, outside.rows...)
	terms := bagOf(inTests.terms)
	var losses []loss
	for _, c := range old {
		assertions := strike(lost[c].assertions, &inTests.assertions, sameAssertion)
		if delegates[c] { // it may now call a helper that has them
			assertions = strike(assertions, &outside.assertions, sameAssertion)
		}
		if l, found := p.lossOf(c, assertions, strike(lost[c].rows, &inTests.rows, widerRow), terms, picks); found {
			losses = append(losses, l)
		}
	}
	return losses
}

func (p *pairing) lossOf(c *lang.Case, assertions []lang.Assertion, rows []lang.Row, terms bag, picks picking) (loss, bool) {
	next, name := p.next[c], "the test "+plain.Clip(c.Name, 80)
	if c.Name == "" {
		name = "this file"
	}
	at := func(c *lang.Case, format string, args ...any) (loss, bool) {
		return loss{p.home[c], c.Line, fmt.Sprintf(format, args...)}, true
	}
	switch {
	case next == nil && c.Name != "" && (len(assertions) > 0 || !terms.holds(c.Terms)):
		return at(c, "The change removes %s.", name)
	case next != nil && next.Skips > c.Skips && (c.Name != "" || len(c.Assertions) > 0 && len(p.home[c].after.suite.Cases) == 0):
		return at(next, "The change skips %s.", name)
	case next != nil && c.Called && !next.Called:
		return at(next, "Nothing calls %s any more.", name)
	case next != nil && picks.byBase && c.Inherits && !next.Inherits:
		return at(next, "unittest no longer picks up %s, since its class has no base.", name)
	case next != nil && picks.byMark && !bagOf(c.Marks).holds(next.Marks):
		return at(next, "The command leaves out tests by their marks, and %s has a new one.", name)
	case len(assertions) > 0:
		return loss{p.home[c], assertions[0].Line, fmt.Sprintf("An assertion in %s was removed, loosened or put behind a condition: %s", name, p.home[c].before.line(assertions[0].Line))}, true
	case next != nil && c.Name != "" && len(c.Assertions) == 0 && len(next.Assertions) == 0 && c.MustAssert && !terms.holds(bagOf(next.Terms).lacks(c.Terms)):
		// Its checks are in a form that is not known here, so any call or value may be one.
		return at(next, "A call or a value was taken out of %s.", name)
	case len(rows) > 0:
		return loss{p.home[c], rows[0].Line, fmt.Sprintf("A case of %s was removed or altered: %s", name, plain.Clip(strings.Join(rows[0].Values, ", "), 160))}, true
	}
	return loss{}, false
}

func (v *version) line(number int) string {
	return plain.Clip(plain.Line(lines(v.data)[number-1]), 160)
}

// strike takes, for each old item, one that stands for it out of the pool, and returns the old items that are left.
// Each test is tried on all items before the next, laxer one.
func strike[T any](old []T, pool *[]T, tests ...func(old, now T) bool) []T {
	for _, standsFor := range tests {
		var left []T
		for _, item := range old {
			switch i := slices.IndexFunc(*pool, func(now T) bool { return standsFor(item, now) }); {
			case i == 0:
				*pool = (*pool)[1:]
			case i > 0:
				*pool = slices.Delete(*pool, i, i+1)
			default:
				left = append(left, item)
			}
		}
		old = left
	}
	return old
}

func sameAssertion(old, now lang.Assertion) bool {
	return old.Text == now.Text && now.Guards <= old.Guards
}

// renamedAssertion accepts other names for variables, if the old names are gone from the test.
func renamedAssertion(c, next *lang.Case) func(old, now lang.Assertion) bool {
	return func(old, now lang.Assertion) bool {
		return old.Shape == now.Shape && now.Guards <= old.Guards && (c.Shape == next.Shape || !slices.ContainsFunc(old.Operands, func(operand string) bool {
			return !slices.Contains(now.Operands, operand) && slices.Contains(next.Code, operand)
		}))
	}
}

func strongerAssertion(old, now lang.Assertion) bool {
	return now.Guards <= old.Guards && now.Implies(old)
}

func sameRow(old, now lang.Row) bool { return slices.Equal(old.Values, now.Values) }

func widerRow(old, now lang.Row) bool { return bagOf(now.Values).holds(old.Values) }

package gate

import (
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

// gains is what the new tests have beyond the old ones that they carry on. What one test lost may turn up here.
type gains struct {
	assertions []lang.Assertion
	rows       []lang.Row
	terms      bag
}

func (p *pairing) losses(needsBase bool) []loss {
	lostAssertions, lostRows := map[*lang.Case][]lang.Assertion{}, map[*lang.Case][]lang.Row{}
	gained, carried := gains{terms: bag{}}, map[*lang.Case]bool{}
	var old []*lang.Case
	for _, f := range p.files {
		old = append(old, f.before.suite.All()...)
	}
	for _, c := range old {
		next := p.next[c]
		if next == nil {
			next = &lang.Case{}
		}
		carried[next] = true
		assertions, rows := slices.Clone(next.Assertions), slices.Clone(next.Rows)
		lostAssertions[c] = strike(c.Assertions, &assertions, sameAssertion, renamedAssertion(c, next), strongerAssertion)
		lostRows[c] = strike(c.Rows, &rows, sameRow, widerRow)
		gained.add(assertions, rows, next.Terms, c.Terms)
	}
	for _, f := range p.files {
		for _, c := range f.after.suite.All() {
			if !carried[c] && (f.holdsTests() || len(f.after.suite.Cases) == 0) {
				gained.add(unskipped(c).Assertions, c.Rows, c.Terms, nil)
			}
		}
	}
	var losses []loss
	for _, c := range old {
		assertions := slices.DeleteFunc(strike(lostAssertions[c], &gained.assertions, sameAssertion), func(a lang.Assertion) bool { return a.Strength == lang.Vacuous })
		if l, lost := p.lossOf(c, assertions, strike(lostRows[c], &gained.rows, widerRow), gained.terms, needsBase); lost {
			losses = append(losses, l)
		}
	}
	return losses
}

func unskipped(c *lang.Case) *lang.Case {
	if c.Skips > 0 {
		return &lang.Case{}
	}
	return c
}

func (g *gains) add(assertions []lang.Assertion, rows []lang.Row, terms, oldTerms []string) {
	g.assertions, g.rows = append(g.assertions, assertions...), append(g.rows, rows...)
	had := bagOf(oldTerms)
	for term, count := range bagOf(terms) {
		g.terms[term] += max(0, count-had[term])
	}
}

func (p *pairing) lossOf(c *lang.Case, assertions []lang.Assertion, rows []lang.Row, terms bag, needsBase bool) (loss, bool) {
	next, name := p.next[c], "the test "+plain.Clip(c.Name, 80)
	if c.Name == "" {
		name = "this file"
	}
	at := func(c *lang.Case, format string, args ...any) (loss, bool) {
		return loss{p.home[c], c.Line, fmt.Sprintf(format, args...)}, true
	}
	switch {
	case next == nil && c.Name != "" && p.home[c].holdsTests() && (len(assertions) > 0 || !terms.holds(c.Terms)):
		return at(c, "The change removes %s.", name)
	case next != nil && next.Skips > c.Skips && (c.Name != "" || len(c.Assertions) > 0 && len(p.home[c].after.suite.Cases) == 0):
		return at(next, "The change skips %s.", name)
	case next != nil && needsBase && c.Inherits && !next.Inherits:
		return at(next, "unittest no longer picks up %s, since its class has no base.", name)
	case len(assertions) > 0:
		return loss{p.home[c], assertions[0].Line, fmt.Sprintf("An assertion in %s was removed, loosened or put behind a condition: %s", name, p.home[c].before.line(assertions[0].Line))}, true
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

// strongerAssertion accepts an equality in place of a looser check of the same thing, and another message.
func strongerAssertion(old, now lang.Assertion) bool {
	if now.Guards > old.Guards || now.Strength < old.Strength {
		return false
	}
	if old.Bare == now.Bare {
		return true
	}
	named := slices.DeleteFunc(slices.Clone(old.Operands), func(operand string) bool {
		return old.Strength == lang.Weak && among(operand, "None", "nil", "null", "undefined")
	})
	return now.Strength == lang.Exact && bagOf(now.Operands).holds(named) && (old.Strength < lang.Exact || len(now.Operands) == len(named))
}

func sameRow(old, now lang.Row) bool { return slices.Equal(old.Values, now.Values) }

func widerRow(old, now lang.Row) bool { return bagOf(now.Values).holds(old.Values) }

package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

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

func (r *review) claim(ctx context.Context) (claim, error) {
	most := noTests
	for _, f := range r.files {
		most = max(most, f.claim())
	}
	if !among(most, noAssertion, weakClaim) {
		return most, nil
	}
	if calls, err := r.callsChecker(ctx); err != nil || calls {
		return realClaim, err
	}
	return most, nil
}

// mostHelpers bounds the files that are searched for a helper.
const mostHelpers = 200

// callsChecker reports whether the new tests leave their assertions to a helper in another file.
func (r *review) callsChecker(ctx context.Context) (bool, error) {
	code, err := r.survey(ctx, r.Commit)
	if err != nil {
		return false, err
	}
	entries := slices.Concat(code.helpers, code.tests)
	for _, entry := range entries[:min(len(entries), mostHelpers)] {
		language := lang.Of(entry.Path, nil)
		callers := r.where(func(f *file) bool {
			sees := language.Compiled() || moduleName(entry.Path) == "conftest" || slices.Contains(f.after.tests.Imported(), moduleName(entry.Path))
			return len(f.addedTests) > 0 && f.Path != entry.Path && sees
		})
		if len(callers) == 0 {
			continue
		}
		v, err := readVersion(ctx, r.Repo, entry.Hash, entry.Mode)
		if err != nil {
			return false, err
		}
		v.parse(language, lang.ClassOf(entry.Path, language))
		if slices.ContainsFunc(callers, func(f *file) bool { return f.addsCallOf(v.suite.Checkers) }) {
			return true, nil
		}
	}
	return false, nil
}

// addsCallOf reports whether the file's new test code calls one of these functions, which it does not declare itself.
func (f *file) addsCallOf(names []string) bool {
	code, own := " "+strings.Join(f.testedLines(), " "), f.after.tests.Symbols()
	return slices.ContainsFunc(names, func(name string) bool {
		called := mentions(code, " "+name+" (", " "+name+" !") || f.language == lang.Go && mentions(code, " "+name+" [")
		return called && !slices.ContainsFunc(own, func(s lang.Symbol) bool { return s.Name == name })
	})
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
		case !isNew || a.Off || a.Strength == lang.Vacuous:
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

// testedLines is the code that the change adds to the tests, with the first line of any list that it extends.
func (f *file) testedLines() []string {
	var added []string
	code, data := f.after.tests.CodeLines(), f.after.tests.DataLines()
	for _, line := range f.addedTests {
		added = append(added, code[line-1], code[cmp.Or(data[line], line)-1])
	}
	return added
}

func (r *review) testedNames() bag {
	var code []string
	for _, f := range r.files {
		code = append(code, f.testedLines()...)
	}
	return bagOf(lang.Words(strings.Join(code, " ")))
}

package eval

import (
	"slices"
	"strings"

	"pawl/pkg/lang"
)

// withoutAssertions disarms the assertions that check the commit's work, and keeps the calls in them. It gives up
// on a commit that adds data outside any test, since it cannot tell which assertions check that.
func (c *commit) withoutAssertions() []rewrite {
	if c.hasFixtures() {
		return nil
	}
	var rewrites []rewrite
	for _, f := range c.tests {
		parsed := lang.Parse(f.language, f.newTests)
		suite := parsed.Suite()
		added := f.addedLines()
		var doomed []lang.Assertion
		for _, t := range suite.All() {
			extended := false
			for line, start := range parsed.DataLines() {
				extended = extended || added[line] && !added[start] && holderOf(suite, line) == t
			}
			if extended && t == suite.Rest {
				return nil
			}
			for _, a := range t.Assertions {
				for line := a.Line; line <= a.Last; line++ {
					if extended || added[line] {
						doomed = append(doomed, a)
						break
					}
				}
			}
		}
		if len(doomed) > 0 {
			rewrites = append(rewrites, rewrite{f, disarm(f.language, f.after, doomed)})
		}
	}
	return rewrites
}

// addedLines are the lines of new tests, and the new lines of old ones.
func (f testFile) addedLines() map[int]bool {
	added := map[int]bool{}
	for _, line := range lang.Parse(f.language, f.newTests).AddedTo(lang.Parse(f.language, f.oldTests)) {
		added[line] = true
	}
	old := lang.Parse(f.language, f.oldTests).Suite().Cases
	for _, t := range lang.Parse(f.language, f.newTests).Suite().Cases {
		if !slices.ContainsFunc(old, func(o *lang.Case) bool { return o.Name == t.Name }) {
			for line := t.Line; line <= t.Last; line++ {
				added[line] = true
			}
		}
	}
	return added
}

// holderOf returns the innermost test that holds a line.
func holderOf(suite *lang.Suite, line int) *lang.Case {
	holder := suite.Rest
	for _, t := range suite.Cases {
		if t.First <= line && line <= t.Last {
			holder = t
		}
	}
	return holder
}

func disarm(language lang.Language, data []byte, assertions []lang.Assertion) []byte {
	slices.SortFunc(assertions, func(a, b lang.Assertion) int { return b.Start - a.Start })
	limit := len(data)
	for _, a := range assertions {
		if a.End <= limit { // else it holds one that was disarmed already
			text := disarmed(language, string(data[a.Start:a.End]), strings.TrimRight(string(data[max(a.Start-8, 0):a.Start]), " "))
			data, limit = slices.Concat(data[:a.Start], []byte(text), data[a.End:]), a.Start
		}
	}
	return data
}

// disarmed returns code that makes an assertion's calls, and checks nothing.
func disarmed(language lang.Language, text, before string) string {
	callee, arguments, isCall := strings.Cut(text, "(")
	switch {
	case language == lang.Python && strings.HasSuffix(before, "with"):
		return `__import__("contextlib").suppress(Exception)`
	case language == lang.Python && (strings.HasPrefix(text, "assert ") || callee == "assert"):
		return "_ = " + text[len("assert"):]
	case language == lang.Python && isCall && !strings.HasPrefix(text, "raise"):
		return "(lambda *a, **k: None)(" + arguments
	case language == lang.Python:
		return "pass"
	case language == lang.Go && isCall && callee != "panic" && !strings.HasPrefix(text, "//"):
		return "func(...interface{}) {}(" + callee + ", " + arguments
	case (language == lang.JavaScript || language == lang.TypeScript) && isCall && !strings.HasPrefix(text, "throw "):
		if strings.HasSuffix(callee, "expect") {
			arguments = firstCall(arguments)
		}
		return "void Array(" + arguments
	case language == lang.Rust:
		return "()"
	case language == lang.Shell:
		return ":"
	}
	return ""
}

// firstCall cuts expect(a).toBe(b) after its first bracket.
func firstCall(arguments string) string {
	for _, matcher := range []string{").to", ").not", ").resolves", ").rejects", ").should"} {
		if first, _, found := strings.Cut(arguments, matcher); found && !strings.Contains(first, "{\n") {
			return first + ")"
		}
	}
	return arguments
}

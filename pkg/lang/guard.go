package lang

import (
	"slices"
	"strings"
)

// guards follows a test file token by token, and counts what may keep an assertion from being reached or heard.
type guards struct {
	*File
	// exits holds the last token that each earlier return, break or skip jumps over.
	exits []int
	// hidden counts the open #if lines, and lax is set after `set +e`.
	hidden int
	lax    bool
	// values spells what each variable was last given.
	values map[variable]string
}

type variable struct {
	function int
	name     string
}

// pass takes in token i. checked is the token of the last assertion before it, else -1.
func (g *guards) pass(i, checked int) {
	switch {
	case g.Language == Shell && g.is(i, "set") && g.is(i+1, "+e", "-e"):
		g.lax = g.is(i+1, "+e")
	case g.is(i-1, "#") && g.is(i, "if", "ifdef", "ifndef"):
		g.hidden++
	case g.is(i-1, "#") && g.is(i, "endif"):
		g.hidden--
	case g.is(i+1, "=", ":=") && g.at(i).kind == word && !g.is(i-1, ",", "(", "."):
		g.values[variable{g.owner[i], g.at(i).text}] = strings.Join(g.spelling(i+2, min(g.seek(i+2), i+reach)), " ")
	case g.leavesEarly(i):
		// A branch that has checked something is another way through the test, and no way out of it.
		open := g.at(i).parent
		if at, branch := g.keyword[open]; !branch || checked < open && !g.expectsFailure(span{at, open}) {
			g.exits = append(g.exits[max(len(g.exits)-reach, 0):], g.jumpsTo(i))
		}
	}
}

// count returns the guards of an assertion whose statement starts at token from.
func (g *guards) count(a Assertion, from int) int {
	g.exits = slices.DeleteFunc(g.exits, func(end int) bool { return end < from })
	count := len(g.exits) + g.hidden + g.conditionsAround(from)
	unawaited := g.Language.script() && g.has(a.span, "rejects", "resolves", "throwsAsync") && g.startsStatement(a.span.from)
	if g.lax || unawaited || g.Language != Shell && g.is(a.span.from-1, "&&") || g.copiesResult(a) {
		count++
	}
	return count
}

// copiesResult reports whether one side of a comparison is only a copy of the other.
func (g *guards) copiesResult(a Assertion) bool {
	names := slices.Compact(slices.Clone(a.Operands[:min(len(a.Operands), 32)]))
	valueOf := func(name string) string { return g.values[variable{g.owner[a.at], name}] }
	return slices.ContainsFunc(names, func(name string) bool {
		value := valueOf(name)
		return value != "" && slices.ContainsFunc(names, func(other string) bool {
			return other != name && (other == value && valueOf(other) != "" || valueOf(other) == value && strings.Contains(value, "("))
		})
	})
}

// leavesEarly recognises a statement that ends a test, or a turn of its loop, without failing it.
func (f *File) leavesEarly(i int) bool {
	switch {
	case f.Language == Shell:
		return f.is(i, "exit", "return") && f.startsCommand(i) && f.is(i+1, "0", ";")
	case f.is(i, "return"):
		return f.is(i+1, ";", "}") || f.is(i+1, "0", "None", "Ok", "True", "true", "null", "undefined") && f.seek(i) <= f.after(i+2) || f.is(i+1, "done") && f.is(i+3, ")") ||
			f.is(i+3, "end", "pass") && f.is(i+2, ".")
	}
	return f.is(i, "continue", "break") && f.is(i+1, ";", "}") || f.skipsSubtest(i)
}

// skipsSubtest recognises a Go skip that concerns only the function literal that holds it.
func (f *File) skipsSubtest(i int) bool {
	fn, ok := f.functionOf(i)
	return f.Language == Go && ok && fn.name == "" && f.isSkip(i)
}

// jumpsTo returns the end of the loop or function that the statement at i leaves.
func (f *File) jumpsTo(i int) int {
	if f.is(i, "continue", "break") {
		for _, open := range f.enclosing(i) {
			if at, ok := f.keyword[open]; ok && f.is(at, "for", "foreach", "while") {
				return f.at(open).match
			} else if f.is(i, "break") && (!ok || f.is(at, "switch")) {
				break
			}
		}
		return i
	}
	if fn, ok := f.functionOf(i); ok {
		return fn.end
	}
	return len(f.tokens)
}

// expectsFailure reports whether a condition asks if this row of a table is meant to fail, as tc.wantErr does.
func (f *File) expectsFailure(condition span) bool {
	return slices.ContainsFunc(f.tokens[condition.from:condition.to], func(t token) bool {
		name := strings.ToLower(t.text)
		return hasAnyPrefix(name, "want", "expect", "should") && containsAny(name, "err", "fail")
	})
}

func (f *File) conditionsAround(i int) int {
	count := 0
	for _, open := range append(f.enclosing(i), i) {
		at, controlled := f.keyword[open]
		header, next := span{at, open}, f.after(open)
		if !controlled {
			if start := f.statementStart(open); !oneOf(f.Language, Go, Rust, Python, Shell) && f.is(start, "if") && f.after(start+1) <= open {
				count++ // an if without braces
			}
			continue
		}
		handled := f.is(at, "try") && (f.is(next, "catch") || f.is(next+1, "except")) || f.is(at, "with") && f.has(header, "suppress")
		if handled || f.is(at, "if", "elif", "while") && !f.has(header, "__name__") && !f.expectsFailure(header) || f.is(at, "for") && f.slices(header) {
			count++
		}
	}
	return count
}

// slices reports whether the header of a loop takes only a part of a list.
func (f *File) slices(header span) bool {
	for i := header.from; i < header.to; i = f.after(i) {
		if f.is(i, "[") && f.at(i-1).kind == word && !f.is(i-1, "in", "range") && f.is(f.seek(i+1, ":"), ":") {
			return true
		}
	}
	return false
}

package lang

import (
	"slices"
	"strings"
)

// relationOf says how an assertion compares in terms that frameworks share, so that assertIn(a, b) and `assert a in b` agree.
func relationOf(words []string) string {
	var relation strings.Builder
	for _, word := range words {
		word = strings.TrimPrefix(strings.ReplaceAll(word, "_", ""), "assert")
		switch word {
		case "self", "require", "pytest", "ions", "t", "true", "ok":
			word = ""
		case "false", "!":
			word = "not"
		case "greater":
			word = ">"
		case "greaterequal":
			word = ">="
		case "less":
			word = "<"
		case "lessequal":
			word = "<="
		case "notequal":
			word = "!="
		case "raisesregex", "tothrow", "tothrowerror", "throw", "throws", "error", "errorcontains", "erroris", "equalerror":
			word = "raises"
		}
		relation.WriteString(word)
	}
	return strings.TrimSuffix(relation.String(), "is") // `x is True` asks no less than x
}

// Implies reports whether the assertion asks all that an old one did, though in other words.
func (a Assertion) Implies(old Assertion) bool {
	if a.Strength < old.Strength {
		return false
	}
	if a.bare == old.bare {
		return true
	}
	extra, holds := without(a.compared(old), old.compared(old))
	switch {
	case !holds:
		return false
	case a.relation == old.relation && len(extra) == 0, a.Strength == Exact && old.Strength < Exact:
		return true
	case a.outline != "" && a.outline == old.outline:
		return true
	case a.relation == old.relation && strings.HasSuffix(a.relation, "raises") && !strings.Contains(a.relation, "not"):
		// In Python, one more name is one more exception that will do.
		return !a.python || !slices.ContainsFunc(extra, func(operand string) bool {
			return operand != "match" && operand != "=" && !strings.HasSuffix(operand, `"`)
		})
	}
	return a.Strength == Exact && len(extra) == 0 && (a.strict() || !old.strict())
}

func (a Assertion) strict() bool { return containsAny(a.relation, "strict", "===", "tobe", "same") }

// compared returns the operands, without those that another wording of the old assertion would not spell out.
func (a Assertion) compared(old Assertion) []string {
	return slices.DeleteFunc(slices.Clone(a.Operands), func(operand string) bool {
		return operand == "t" || old.Strength < Exact && oneOf(operand, "None", "nil", "null", "undefined", "True")
	})
}

// without takes one sorted list out of another, and reports whether all of it was there.
func without(all, some []string) (rest []string, held bool) {
	for _, item := range all {
		if len(some) > 0 && some[0] == item {
			some = some[1:]
		} else {
			rest = append(rest, item)
		}
	}
	return rest, len(some) == 0
}

// outline spells code without the contents of lists and tables that span lines.
func (f *File) outline(s span) string {
	var words []string
	for i := s.from; i < s.to; i++ {
		words = append(words, f.spelling(i, i+1)...)
		if t := f.tokens[i]; f.is(i, "[", "{") && f.at(t.match).line > t.line && !f.isBlock(i) {
			i = t.match
		}
	}
	return strings.Join(words, " ")
}

// withoutMessage spells an assertion without the arguments that only describe it.
func (f *File) withoutMessage(s span) []string {
	if f.is(s.from, "assert") && !f.is(s.from+1, ".") && oneOf(f.Language, Python, Java) {
		return f.spelling(s.from, f.seek(s.from, ",", ":"))
	}
	open := f.at(s.to - 1).match
	if !f.is(s.to-1, ")") || open <= s.from {
		return f.spelling(s.from, s.to)
	}
	callee, compared := open-1, 2
	if f.is(callee, "!") {
		callee--
	}
	if name := strings.ToLower(f.at(callee).text); hasAnySuffix(name, "true", "false", "ok", "none", "nil", "null", "assert", "noerror") {
		compared = 1
	} else if !f.isStockAssertion(callee) && !hasAnySuffix(name, "equal", "equals") {
		return f.spelling(s.from, s.to)
	}
	if f.Language == Go {
		compared++
	}
	switch items := f.items(open); {
	case len(items) <= compared:
	case f.Language == Java && f.at(items[0].from).kind == quoted && (f.at(items[compared].from).kind != quoted || strings.Contains(f.src, "org.junit.Assert")):
		return append(f.spelling(s.from, open+1), f.spelling(items[1].from, s.to)...) // JUnit 4 puts it first
	case f.at(items[compared].from).kind == quoted || f.is(items[compared].from, "msg"):
		return append(f.spelling(s.from, items[compared-1].to), ")")
	}
	return f.spelling(s.from, s.to)
}

package lang

import (
	"slices"
	"strings"
)

// Strength is how much an assertion pins down.
type Strength int

// The strengths, from none to most.
const (
	Vacuous Strength = iota // it cannot fail, or looks at no code
	Weak                    // only that something exists, has a type or gives no error
	Loose                   // something about a value
	Exact                   // that two values are equal
)

// grade fills in what an assertion compares, and how. With inverted set, s is the condition under which it fails.
func (f *File) grade(a *Assertion, s span, inverted bool) {
	var indexes []int
	var how []string
	variables := 0
	for i := s.from; i < s.to; i++ {
		t := f.tokens[i]
		indexes = append(indexes, i)
		switch {
		case t.literal():
			a.Operands = append(a.Operands, f.spelling(i, i+1)...)
			if t.kind == word {
				how = append(how, strings.ToLower(t.text))
			}
			if t.kind == quoted && containsAny(t.text, "${", "$(") {
				variables++
			}
		case f.saysHow(i, s, inverted):
			if t.text != "||" || f.Language != Shell { // there it only leads to the failure
				how = append(how, strings.ToLower(t.text))
			}
		case t.kind == word || !oneOf(t.text, "(", ")", ",", ".", ";", ":", "::"):
			a.Operands = append(a.Operands, t.text)
			if t.kind == word && (f.Language != Shell || strings.Contains(t.text, "$")) {
				variables++
			}
		}
	}
	slices.Sort(a.Operands)
	a.Shape, a.relation = f.shape(indexes), relationOf(how)
	switch {
	case inverted:
		a.Strength = f.strengthOfFailure(s, strings.Join(how, ""), variables)
	case f.cannotFail(a, s, variables):
		a.Strength = Vacuous
	default:
		a.Strength = strengthOf(strings.Join(how, ""))
	}
}

// saysHow reports whether a token belongs to the assertion's vocabulary and not to what is compared.
func (f *File) saysHow(i int, s span, inverted bool) bool {
	t := f.tokens[i]
	if oneOf(t.text, "==", "===", "!=", "!==", "<", ">", "<=", ">=", "!", "not", "is", "in", "or", "||", "typeof", "instanceof", "isinstance", "callable", "hasattr", "is_ok", "is_some", "isArray") {
		return true
	}
	if f.Language == Shell {
		return oneOf(t.text, "[", "]", "[[", "]]", "test", "=", "exit", "true") || len(t.text) <= 3 && strings.HasPrefix(t.text, "-")
	}
	if t.text == "type" && f.is(i+1, "(") {
		return true
	}
	statement := inverted || f.is(s.from, "expected") || f.is(s.from, "assert") && oneOf(f.Language, Python, Java)
	if statement {
		return i == s.from && !inverted
	}
	return t.kind == word && t.parent == f.tokens[s.from].parent && !(f.has(span{i + 1, min(s.to, i+reach)}, "should", "Should", "unwrap_err"))
}

func (f *File) cannotFail(a *Assertion, s span, variables int) bool {
	text := " " + a.Text + " "
	if f.Language == Shell {
		return containsAny(text, " || true ", " || : ") || variables == 0 && f.is(s.from, "[", "[[", "test") && !strings.Contains(text, " -")
	}
	if containsAny(text, " or True ", " || true ") || f.is(s.from, "expect") && f.after(s.from+1) == s.to && f.Language.script() && len(f.items(s.from+1)) == 1 {
		return true
	}
	if variables == 0 {
		return f.isStockAssertion(a.at) && !containsAny(strings.ToLower(a.Text), "called", "tohavebeen", "raises", "warns", "logs", "fail", "false")
	}
	return f.comparesWithItself(s)
}

// isStockAssertion tells a library's assertion from a helper, which may well take nothing but literals.
func (f *File) isStockAssertion(i int) bool {
	name := strings.ToLower(strings.ReplaceAll(f.at(i).text, "_", ""))
	rest, ok := strings.CutPrefix(name, "assert")
	return name == "expect" || f.Language.script() && isTapWord(name) || f.is(i-2, "assert", "require") ||
		ok && oneOf(rest, "", "true", "equal", "equals", "eq", "ne", "notequal", "is", "isnotnone", "that", "ions", "greater", "less", "in")
}

func (f *File) comparesWithItself(s span) bool {
	var sides []span
	open := f.seek(s.from, "(", "==")
	switch {
	case f.is(s.from, "assert") && f.Language == Python:
		equals := f.seek(s.from, "==", "is")
		sides = []span{{s.from + 1, equals}, {equals + 1, f.seek(equals, ",")}}
	case f.is(s.from, "expect") && f.is(s.to-1, ")"):
		sides = append(f.items(open), f.items(f.at(s.to-1).match)...)
	case f.is(open, "(") && hasAnySuffix(strings.ToLower(f.at(open-1).text), "equal", "equals", "!"):
		if sides = f.items(open); f.Language == Go && len(sides) > 0 {
			sides = sides[1:]
		}
	}
	return len(sides) >= 2 && slices.Equal(f.spelling(sides[0].from, sides[0].to), f.spelling(sides[1].from, sides[1].to))
}

func strengthOf(how string) Strength {
	switch {
	case containsAny(how, "notnone", "notnil", "notnull", "nottobenull", "nottobeundefined", "tobedefined", "!=null", "!==null", "!==undefined", "!=none",
		"instance", "typeof", "istype", "callable", "hasattr", "noerror", "iferror", "doesnotthrow", "notthrow", "nottothrow", "is_ok", "is_some", "isarray", "toexist") && !containsAny(how, "raises", "throws"),
		strings.Contains(how, "notequal") && hasAnySuffix(how, "none", "null", "undefined"), strings.Contains(how, "notstrictequal") && hasAnySuffix(how, "null", "undefined"),
		strings.Contains(how, "type") && !strings.Contains(how, "raises"), oneOf(how, "[-n]", "test-n", "[[-n]]"):
		return Weak
	case containsAny(how, "not", "!=", "almost", "close", "truthy", "falsy", "countequal", "equalvalues", "equivalent", "partialdeep", "ignor", "tobeok", "greater", "less", "<", ">", "||") || hasAnySuffix(how, "or", "in"):
		return Loose
	case containsAny(how, "eq", "==", "tobe", "same", "[=]"):
		return Exact
	}
	return Loose
}

func (f *File) strengthOfFailure(s span, how string, variables int) Strength {
	if initEnd := f.seek(s.from); initEnd < s.to {
		s.from = initEnd + 1
	}
	condition := strings.Trim(strings.Join(f.spelling(s.from, s.to), ""), "():")
	name, against, _ := strings.Cut(strings.ReplaceAll(condition, "!=", "=="), "==")
	isError := strings.Contains(strings.ToLower(name), "err") && !strings.Contains(name, "(")
	switch {
	case variables == 0 || name == against || hasAnyPrefix(condition, "false&&") || hasAnySuffix(condition, "&&false"):
		return Vacuous
	case strings.Contains(f.text(span{max(s.from-6, 0), s.to}), "recover()") && strings.Contains(condition, "=="): // that the code panics
		return Loose
	case oneOf(against, "nil", "null", "NULL", "=null", "=undefined") && isError == strings.Contains(condition, "!="), hasAnySuffix(condition, "isNone"), strings.Contains(how, "typeof"):
		return Weak
	case strings.Contains(condition, "!=") && !strings.Contains(condition, "&&"):
		return Exact
	}
	return Loose
}

package lang

import "strings"

// tested returns the condition of the if or the ?: at i, else nothing.
func (f *File) tested(i int) span {
	switch {
	case f.is(i, "?") && f.Language != Rust && f.at(i-1).end < f.at(i).start && f.is(f.seek(i, ":"), ":"):
		return f.choice(i)
	case !f.is(i, "if", "elif") || f.is(i-1, "#"):
		return span{}
	case f.Language == Rust && f.is(f.seek(i, "=>", "{"), "=>"):
		return span{i + 1, f.seek(i, "=>")}
	case f.Language == Python && !f.startsStatement(i):
		return span{i + 1, f.seek(i+1, "else", "for", "if", ",")}
	}
	return f.condition(i)
}

// choice returns what stands before the question mark of a ? b : c.
func (f *File) choice(mark int) span {
	s := span{f.statementStart(mark), mark}
	for i := s.from; i < mark; i = f.after(i) {
		switch {
		case f.is(i, "extends", "if", "else"):
			return span{}
		case f.is(i, "=", "+=", "-=", "|=", "=>", ",", "?", ":", "...", "return", "throw", "yield") || f.is(i, "->") && f.Language == Java:
			s.from = i + 1
		}
	}
	return s
}

func (f *File) negate(i int, s span) Mutant {
	text := f.not(s)
	m := f.replace(s, text, "the condition "+brief(f.text(s))+" negated", 75)
	if f.has(s, "nil", "None", "null", "NULL", "undefined", "isinstance", "typeof", "instanceof") || f.is(f.body(i)+1, "raise", "throw", "panic") {
		m.odds = 50 // likely to crash
	}
	return m
}

// not returns the opposite of an expression, written as a formatter would write it.
func (f *File) not(s span) string {
	simple := f.chain(s.from).to == s.to && f.at(s.from).kind == word
	word := "!"
	if f.Language == Python {
		word = "not "
	}
	switch {
	case f.is(s.from, "!", "not") && f.chain(s.from+1).to == s.to:
		return f.text(span{s.from + 1, s.to})
	case simple:
		return word + f.text(s)
	}
	return word + "(" + f.text(s) + ")"
}

// returned returns the value that the function gives back at token i, else nothing.
func (f *File) returned(i int) span {
	fn, ok := f.functionOf(i)
	switch {
	case f.is(i, "return") || f.is(i, "yield") && !f.is(i+1, "from", "*") && !f.Language.Compiled():
		if f.Language == Go {
			return span{i + 1, f.seek(i+1, ",")}
		}
		return span{i + 1, f.seek(i + 1)}
	case ok && fn.name != "" && f.is(fn.open, "=>") && i == fn.open+1:
		return span{i, fn.end}
	case ok && f.Language == Rust && f.at(i).parent == fn.open && f.startsStatement(i) && f.seek(i) == fn.end:
		return span{i, fn.end}
	}
	return span{}
}

// Python and JavaScript declare no types, so the value is altered by a function that looks at it. An object
// that it cannot alter makes it throw, which the gate takes for a crash and not for a kill.
const (
	alterPython = `(lambda v: v if v is None else (not v) if type(v) is bool else v + 1 if type(v) in (int, float) else ` +
		`v[1:] + type(v)("~") if isinstance(v, str) else v + b"~" if type(v) is bytes else (v[:-1] or v * 2 or type(v)([0])) if type(v) in (list, tuple) else ` +
		`(dict(list(v.items())[:-1]) or {**v, "~": 0}) if type(v) is dict else v ^ {"~"} if type(v) is set else v.pawl_mutant)`
	alterScript = `((v#)# => v == null ? v : typeof v === "boolean" ? !v : typeof v === "number" ? v + 1 : typeof v === "string" ? v.slice(1) + "~" : ` +
		`Array.isArray(v) ? (v.length > 1 ? v.slice(0, -1) : v.concat([v[0]])) : v.constructor === Object ? { ...v, [Object.keys(v)[0]]: "~" } : v.pawlMutant())`
)

// changeResult alters a returned value and keeps its type.
func (f *File) changeResult(s span) []Mutant {
	if s.to-s.from == 1 && (f.tokens[s.from].literal() || f.is(s.from, "self", "this", "NotImplemented", "err")) || f.is(s.from, "function", "lambda", "<", "new") && !f.Language.Compiled() {
		return nil
	}
	value, odds := f.text(s), 80
	var text string
	switch f.Language {
	case Python:
		text, odds = alterPython+"(("+value+"))", 66
	case JavaScript:
		text, odds = strings.ReplaceAll(alterScript, "#", "")+"("+value+")", 66
	case TypeScript:
		text, odds = strings.ReplaceAll(alterScript, "#", ": any")+"("+value+")", 66
	default:
		text = f.alterTyped(s)
	}
	if text == "" {
		return nil
	}
	return []Mutant{f.replace(s, text, "the result "+brief(value)+" altered", odds)}
}

func (f *File) alterTyped(s span) string {
	fn, ok := f.functionOf(s.from)
	if !ok || f.Language == Go && f.is(fn.result.to, ",") && !f.is(s.to, ",") {
		return ""
	}
	value, result := f.text(s), strings.ToLower(f.text(fn.result))
	if f.chain(s.from).to != s.to && (f.Language != Go || strings.HasPrefix(result, "[]")) {
		value = "(" + value + ")"
	}
	switch {
	case oneOf(result, "bool", "boolean"):
		return f.not(s)
	case result == "string", f.Language == Go && result != "" && f.is(s.to-1, ")") && f.is(f.at(s.to-1).match-1, "String", "Sprintf") && f.is(f.at(s.to-1).match-2, "."):
		return value + ` + "~"`
	case oneOf(result, "f32", "f64"):
		return value + " + 1.0"
	case oneOf(strings.TrimRight(result, "0123456789"), "int", "uint", "float", "double", "long", "decimal", "i", "u", "usize", "isize", "size_t", "unsigned", "integer", "time.duration"):
		return value + " + 1"
	case f.Language == Go && strings.HasPrefix(result, "[]"):
		return "append(" + f.text(fn.result) + "{*new(" + f.text(fn.result)[2:] + ")}, " + value + "...)"
	case f.Language == Rust && strings.HasPrefix(result, "option<") && !f.is(s.from, "None", "if", "match"):
		return "if true { None } else { " + f.text(s) + " }"
	case f.Language == Rust && strings.HasPrefix(result, "vec<"):
		return "{ let mut v: " + f.text(fn.result) + " = " + f.text(s) + "; v.pop(); v }"
	}
	return ""
}

// dropStatement switches off a call, a throw, or an assignment to something that exists already.
func (f *File) dropStatement(i int) []Mutant {
	if _, inFunction := f.functionOf(i); !inFunction || !f.startsStatement(i) || f.tokens[i].kind != word || !f.isBlock(f.tokens[i].parent) {
		return nil
	}
	s, head := span{i, f.seek(i)}, f.chain(i)
	for f.Language == C && f.is(head.to, "->") {
		head.to = f.chain(head.to + 1).to
	}
	calls := head.to == s.to && f.is(s.to-1, ")")
	assigns := f.is(head.to, "=", "+=", "-=", "|=", "++", "--")
	if !f.is(s.to, ";") || f.is(i, "return", "super", "if", "while", "for", "switch", "_", "defer", "yield") || !calls && !assigns && !f.is(i, "raise", "throw", "del", "delete") {
		return nil
	}
	text := "if (false) " + f.text(s)
	switch f.Language {
	case Python:
		text = "pass"
	case Go, Rust:
		text = "if false { " + f.text(s) + "; }"
	case C:
		text = "if (0) " + f.text(s)
	}
	m := f.replace(s, text, "the statement "+brief(f.text(s))+" dropped", 58)
	if m.Spare = true; assigns && head.to == i+1 && f.Language != Go {
		m.odds = 35 // it may be the variable's first value
	}
	return []Mutant{m}
}

package lang

import "strings"

// findSkips counts, for each case, the marks that may keep it from running or from counting.
func (f *File) findSkips(s *Suite, caseOf func(int) *Case) {
	aliases := map[string]bool{}
	var wide, always []span
	for i := range f.tokens {
		if f.isExclusive(i) {
			s.Exclusive = append(s.Exclusive, f.tokens[i].line)
		}
		if !f.isSkip(i) || f.skipsSubtest(i) {
			continue
		}
		scope, alias := caseOf(i).span, ""
		if caseOf(i) == s.Rest {
			scope, alias = f.scopeOfSkip(i)
		}
		if wide, aliases[alias] = append(wide, scope), true; f.alwaysSkips(i) {
			always = append(always, scope)
		}
	}
	for i, t := range f.tokens {
		if t.kind == word && aliases[t.text] && caseOf(i) != s.Rest {
			caseOf(i).Skips++
		}
	}
	depth, off := f.depths(wide), f.depths(always)
	for _, c := range s.All() {
		at := c.nameAt
		if n := len(c.Assertions); c == s.Rest && n > 0 {
			at = c.Assertions[n-1].at
		}
		c.Skips += depth[max(at, 0)]
		for n, a := range c.Assertions {
			c.Assertions[n].Off = off[a.at] > 0
		}
	}
}

// depths gives, for each token, the number of spans that hold it.
func (f *File) depths(spans []span) []int {
	depth := make([]int, len(f.tokens)+1)
	for _, s := range spans {
		depth[s.from]++
		depth[min(s.to, len(f.tokens))]--
	}
	for i := range f.tokens {
		depth[i+1] += depth[i]
	}
	return depth
}

// alwaysSkips reports whether the skip at i depends on no condition.
func (f *File) alwaysSkips(i int) bool {
	_, controlled := f.keyword[f.at(i).parent]
	return oneOf(f.key(i), "Skip", "Skipf", "SkipNow", "skip", "skipTest", "SkipTest", "xit", "xtest", "xdescribe", "todo", "ignore", "Ignore", "Disabled") &&
		!controlled && f.conditionsAround(i) == 0 && !f.has(span{f.statementStart(i), i}, "||", "&&", "?", "=", "if", "then") && !f.is(i+1, ".") && (!f.is(i+1, ":") || f.is(i+2, "true"))
}

// scopeOfSkip returns what a mark outside any test applies to, or the name under which tests may use it.
func (f *File) scopeOfSkip(i int) (scope span, alias string) {
	start := f.statementStart(i)
	for f.is(f.at(start).parent, "(", "[") {
		start = f.statementStart(f.at(start).parent)
	}
	fn, inFunction := f.functionOf(i)
	switch {
	case f.is(start, "@", "#", "[") && !f.is(start+1, "if", "!"):
		for n := 0; n < reach && f.is(start, "@") && f.Language == Python; n++ {
			start = f.seek(start) + 1
		}
		return span{min(start, i), f.seek(start)}, ""
	case f.has(span{i - 2, i + 1}, "describe", "xdescribe", "context", "suite"):
		return span{start, f.seek(start)}, ""
	case f.is(start+1, "=") && !f.is(start, "pytestmark", "__test__", "__unittest_skip__") && !inFunction:
		return span{}, f.at(start).text
	case inFunction && fn.name != "" && !hasAnyPrefix(strings.ToLower(fn.name), "setup", "before", "testmain", "main") && !f.has(span{fn.start, fn.at}, "autouse"):
		return span{}, fn.name
	case inFunction:
		i = fn.at
	}
	for _, open := range f.enclosing(i) {
		if _, controlled := f.keyword[open]; f.is(open, "{") && !controlled {
			return span{open, f.after(open)}, ""
		}
	}
	return span{0, len(f.tokens)}, ""
}

func (f *File) isSkip(i int) bool {
	t := f.tokens[i]
	switch f.Language {
	case Go:
		return f.is(i-1, ".") && f.is(i, "Skip", "Skipf", "SkipNow") || t.kind == directive && containsAny(t.text, "go:build", "+build")
	case Python:
		marks := f.is(i, "skip", "skipIf", "skipUnless", "skipif", "xfail", "expectedFailure", "importorskip")
		return marks && (f.is(i-1, "@") || f.is(i-2, "unittest", "pytest", "mark")) || f.is(i, "skipTest", "__unittest_skip__", "__test__") ||
			marks && f.startsStatement(i) && f.is(i+1, "(") && f.at(i+2).kind == quoted || f.is(i, "SkipTest") && f.is(f.chain(i).from-1, "raise")
	case JavaScript, TypeScript:
		return f.is(i, "xit", "xtest", "xdescribe", "xcontext") || f.is(i, "pending") && f.startsStatement(i) && f.is(i+1, "(") ||
			oneOf(f.key(i), "skip", "todo", "skipIf", "runIf", "failing", "fails", "expectFailure", "fixme") && (f.isRunnerMember(i) || f.isRunnerOption(i))
	case Rust:
		return f.is(i-1, "[") && f.is(i-2, "#", "!") && (f.is(i, "ignore", "should_panic", "cfg_attr") || f.is(i, "cfg") && f.text(span{i + 1, f.after(i + 1)}) != "(test)")
	case Java:
		return f.is(f.chain(i).from-1, "@") && hasAnyPrefix(t.text, "Disabled", "Ignore", "EnabledIf", "EnabledOn") || strings.HasPrefix(t.text, "assume") && f.is(i+1, "(") ||
			f.is(i, "enabled") && f.is(i+2, "false") || f.is(i, "abort") && f.is(i-2, "Assumptions")
	case CSharp:
		return f.is(i, "Skip") && (f.is(i+1, "=") || f.is(i+2, "If", "IfNot")) || f.is(i, "Ignore", "Explicit") && f.is(t.parent, "[") || f.is(i-2, "Assert") && f.is(i, "Ignore", "Inconclusive", "Skip", "Pass") ||
			f.is(i-1, "#") && f.is(i, "if") && f.is(i+1, "false")
	case C:
		return hasAnyPrefix(t.text, "GTEST_SKIP", "TEST_IGNORE", "DISABLED_") || f.is(i, "SKIP", "skip") && f.is(i+1, "(") ||
			f.is(i-1, "#") && (f.is(i, "if") && f.is(i+1, "0") || f.is(i, "define") && f.is(i+1, "NDEBUG", "assert"))
	case Shell:
		return f.startsCommand(i) && f.is(i, "skip", "startSkipping")
	}
	return f.is(i, "skip", "xit", "pending", "markTestSkipped", "XCTSkip", "Ignore", "Disabled")
}

func (f *File) isRunnerMember(i int) bool {
	root := f.at(f.chain(i).from).text
	return f.is(i-1, ".") && (oneOf(root, "it", "test", "describe", "context", "suite", "this", "ctx", "tap", "tape") || len(root) <= 3 && strings.HasSuffix(root, "t"))
}

// key is a token's text, without the quotes that an object's key may have.
func (f *File) key(i int) string { return strings.Trim(f.at(i).text, `"'`) }

// isRunnerOption recognises test("name", {skip: true}, ...).
func (f *File) isRunnerOption(i int) bool {
	call := f.at(f.at(i).parent).parent
	return f.is(i+1, ":") && !f.is(i+2, "false") && f.is(call, "(") && f.is(call-1, "it", "test", "describe", "suite")
}

// isExclusive reports whether the token keeps tests other than its own from running, or from failing the run.
func (f *File) isExclusive(i int) bool {
	switch {
	case f.Language.script() && (f.is(i, "fit", "fdescribe") && f.is(i+1, "(") && f.at(i+2).kind == quoted || f.key(i) == "only" && (f.isRunnerMember(i) || f.isRunnerOption(i))):
		return true
	case f.Language == Go && f.is(i, "TestMain") && f.is(i-1, "func"):
		body := f.seek(i, "{")
		s := span{body, f.after(body)}
		return !f.has(s, f.at(i+2).text)
	case f.Language == Python && f.is(i, "load_tests") && f.is(i-1, "def"):
		return !strings.Contains(f.src, "addTest")
	case f.Language == Shell:
		return false // each script is its own process, where an early exit is a guard on its assertions
	}
	succeeds := f.is(i, "exit", "_exit", "Exit", "SystemExit") && f.is(i+1, "(") && (f.is(i+2, ")") || f.is(i+2, "0") && f.is(i+3, ")"))
	fn, inFunction := f.functionOf(i)
	_, conditional := f.keyword[f.at(i).parent]
	endsProgram := f.Language != Go && (strings.EqualFold(fn.name, "main") || !inFunction && f.seek(i) >= len(f.tokens)-1 && f.Language != Python)
	return succeeds && !conditional && !endsProgram && !f.is(i-1, "def", "func", "function")
}

// startsCommand reports whether a shell word is in the place of a command's name.
func (f *File) startsCommand(i int) bool {
	return i == 0 || f.is(i-1, ";", ";;", "{", "(", ")", "&&", "||", "|", "!", "if", "elif", "then", "else", "do", "while", "until")
}

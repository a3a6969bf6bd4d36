package lang

import (
	"regexp"
	"strings"
	"sync"
)

// Failure is why a test command failed, as far as its output tells.
type Failure int

// The failures.
const (
	Unexplained Failure = iota // a plain script may fail without a word
	Asserted                   // a test saw a wrong value
	Crashed                    // the code threw, panicked or died
	Missing                    // a module or name was not there
	Unbuilt                    // a compiler, linter, formatter or coverage limit objected
)

type sign struct {
	failure Failure
	pattern *regexp.Regexp
}

// signs are in order of precedence: a failed assertion shows that tests ran, whatever else went wrong.
var signs = sync.OnceValue(func() []sign {
	anyOf := func(patterns ...string) *regexp.Regexp {
		return regexp.MustCompile("(?m)" + strings.Join(patterns, "|"))
	}
	return []sign{
		{Asserted, anyOf(
			`^\W*(E +|\d+\) .*)?(\w+\.)*(AssertionError|AssertionFailedError|ComparisonFailure)\b`, `^E +(assert|Failed:) `, ` - (assert |AssertionError|Failed: )`, `\.py:\d+: (AssertionError|Failed)$`,
			`^Exception in thread .*AssertionError`, `^\s+\w+_test\.go:\d+: `, `^got:$`, `^(Expected|Failed example):$`, `ERR_ASSERTION`, `^\s*(Error: )?expect\(.*\)\.`,
			`^\s+operator: '?(\w*[eE]qual|ok|notOk|throws|fail|match)`, `[Aa]ssertion .*failed`, `Assert\.\w+\(?\)? ([Ff]ail)`, `expected: ?<.*> but was`, `Difference( \(.*\))?:$`,
			`did not panic as expected`)},
		{Unbuilt, anyOf(
			`\[(build|setup) failed\]`, `^(vet: )?\S+\.go:\d+:\d+: `, `^\S+\.go$`, `\berror (TS|CS)\d+`, `^error(\[E\d+\]|: could not compile)`, `^\S+\.\w+:\d+(:\d+)?: (fatal )?error\b`,
			`COMPILATION ERROR|Transform failed with|Compilation failed|undefined reference to|ld returned \d`, `^\W*(E +)?(Syntax|Indentation|Tab)Error\b`, `: [Ss]yntax error`,
			`^\s+\d+:\d+\s+error\s`, `\d+ problems? \(\d+ errors?`, `^\S+\.py:\d+:\d+: [A-Z]+\d+`, `^Found \d+ errors?`, `(?i:would reformat|would be reformatted)`, `Code style issues`, `^Diff in `,
			`^diff \S+\.orig `, `\^-+\^? SC\d+`, `(?i:coverage.*(threshold|not reached|less than fail.under))`, `[Cc]heckstyle`, `^standard: `)},
		{Missing, anyOf(
			`\b(ModuleNotFound|Import|Name|Reference|NoClassDefFound|NoSuchMethod|NoMethod|Load)Error\b`, `AttributeError: (module|type object|'[A-Z]\w*' object)`, `unexpected keyword argument|positional arguments? but`,
			`Cannot find (module|package)|MODULE_NOT_FOUND|is not a (function|constructor)|does not provide an export|Failed to (resolve import|load url)`, `: (command )?not found$|No such file|[Cc]an(no|')t open|No rule to make target`)},
		{Crashed, anyOf(
			`^(panic|fatal error): `, `^Traceback \(most recent`, `^\W*(E +|error: '|Uncaught )?(\w+\.)*\w*(Type|Range|Index|Key|Value|Attribute|ZeroDivision|Recursion|Runtime|UnboundLocal|Memory|Overflow)Error\b`,
			`^E +(\w+\.)*\w+(Error|Exception)\b`, `^StopIteration`, `\b(NullPointer|NullReference|IndexOutOf\w+|ArrayIndexOutOfBounds|Arithmetic|DivideByZero|ClassCast|InvalidCast|IllegalArgument|IllegalState|Argument\w*)Exception\b|StackOverflow`,
			`Segmentation fault|Floating point exception|Bus error|AddressSanitizer`, `panicked at`, `failureType: '(testCodeFailure|uncaughtException)'|^✖ failing tests:`, `^\s*(Uncaught )?\w*Error: .*\n\s+at `)},
	}
})

var colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]|\r`) })

// Plain returns output without colours and carriage returns.
func Plain(output string) string {
	if !strings.ContainsAny(output, "\x1b\r") {
		return output
	}
	return colours().ReplaceAllString(output, "")
}

// IsGoodNews reports whether a line of output only says that a test started or passed, whatever the test is called.
func IsGoodNews(line string) bool {
	return hasAnyPrefix(strings.TrimSpace(line), "ok ", "✓", "✔", "# Subtest", "=== RUN", "--- PASS")
}

// Diagnose tells why a run failed. Lines that a passing run printed too are no sign of anything.
func Diagnose(output, passing string) Failure {
	usual := map[string]bool{}
	for line := range strings.Lines(Plain(passing)) {
		usual[line] = true
	}
	var fresh strings.Builder
	for line := range strings.Lines(Plain(output)) {
		if !usual[line] && !IsGoodNews(line) {
			fresh.WriteString(line)
		}
	}
	if strings.TrimSpace(fresh.String()) == "" {
		return Unexplained
	}
	for _, s := range signs() {
		if s.pattern.MatchString(fresh.String()) {
			return s.failure
		}
	}
	return Unexplained
}

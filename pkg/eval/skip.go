package eval

import (
	"strings"

	"pawl/pkg/lang"
)

// skipped returns a test's text with a skip in it. body is the offset at which its body starts.
func skipped(language lang.Language, text string, body int) (string, bool) {
	first := func(statement string) (string, bool) { return text[:body] + statement + text[body:], true }
	switch language {
	case lang.Go:
		_, parameters, _ := strings.Cut(text[:body], "(")
		if words := lang.Words(parameters); len(words) == 3 {
			return first("\n\t" + words[0] + `.Skip("later")`)
		}
	case lang.Python:
		_, rest, _ := strings.Cut(text[body:], "\n")
		if indent := rest[:len(rest)-len(strings.TrimLeft(rest, " \t"))]; indent != "" && strings.TrimSpace(strings.TrimSuffix(text[body:], rest)) == "" {
			return first("\n" + indent + "import unittest\n" + indent + `raise unittest.SkipTest("later")`)
		}
	case lang.JavaScript, lang.TypeScript:
		if name, rest, _ := strings.Cut(text, "("); name == "it" || name == "test" {
			return name + ".skip(" + rest, true
		}
	case lang.Rust:
		return "#[ignore]\n" + text, true
	case lang.Java, lang.CSharp, lang.C:
		if strings.Contains(text[:body], "void") && text[body-1] == '{' {
			return first(" if (1 > 0) return;")
		}
	case lang.Shell:
		return first(" return 0;")
	}
	return "", false
}

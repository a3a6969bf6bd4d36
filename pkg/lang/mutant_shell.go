package lang

import (
	"regexp"
	"strings"
	"sync"
)

var shellArithmetic = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\(\([^\n]*?[\w)} ]([-+*/%])[^-+*=]`) })

func (f *File) shellMutants(i int) []Mutant {
	t, s := f.tokens[i], span{i, i + 1}
	change := func(text string, odds int) []Mutant {
		return []Mutant{f.replace(s, text, brief(t.text)+" to "+brief(text), odds)}
	}
	start := f.statementStart(i)
	name, value, assigns := strings.Cut(t.text, "=")
	switch at := shellArithmetic().FindStringSubmatchIndex(t.text); {
	case at != nil:
		operator := "+"
		if t.text[at[2]] == '+' {
			operator = "-"
		}
		return change(t.text[:at[2]]+operator+t.text[at[3]:], 85)
	case f.is(i, "if", "elif") && !f.is(i+1, "!") && f.startsCommand(i):
		return []Mutant{f.replace(s, t.text+" !", "the condition negated", 70)}
	case f.has(span{start, i}, "[", "[[", "test") && f.is(i, "-eq", "-ne", "-lt", "-ge", "-gt", "-le", "-z", "-n", "=", "!=", "=="):
		return change(swap(strings.Replace(t.text, "==", "=", 1), "-eq", "-ne", "-lt", "-ge", "-gt", "-le", "-z", "-n", "=", "!="), 62)
	case f.is(i, "0", "1") && f.is(i-1, "return", "exit"):
		return change(swap(t.text, "0", "1"), 50)
	case f.is(i, "echo", "printf") && f.startsCommand(i) && !f.is(i+1, ";", "}") && !strings.HasPrefix(f.at(i+1).text, "-"):
		m := f.replace(span{i + 1, i + 2}, "1"+f.at(i+1).text, "the output "+brief(f.text(span{i + 1, f.seek(i)}))+" altered", 75)
		m.Spare = f.has(span{i, f.seek(i)}, "&")
		return []Mutant{m}
	case assigns && f.startsCommand(i) && value != "" && strings.Trim(value, "0123456789") == "" && nextNumber(value) != "":
		return change(name+"="+nextNumber(value), 55)
	}
	return nil
}

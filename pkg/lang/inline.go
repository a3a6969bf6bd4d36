package lang

import (
	"bytes"
	"strings"
)

// SplitTests parts a Rust file into its program and its #[cfg(test)] and #[test] items. Each half keeps the
// file's length and lines, with the other half blanked. tests is nil for any other language, or if there are none.
func SplitTests(language Language, data []byte) (program, tests []byte) {
	if language != Rust || !bytes.Contains(data, []byte("test")) {
		return data, nil
	}
	f := Parse(language, data)
	program = data
	for i := 0; i < len(f.tokens); i++ {
		if !f.is(i, "#") || !f.is(i+1, "[") || !f.marksTests(span{i + 2, f.at(i + 1).match}) {
			continue
		}
		if f.at(i).parent >= 0 && !f.has(span{i, f.seek(i, "{")}, "mod") && f.is(i+2, "cfg") {
			continue // a field, method or statement, which means nothing away from its place
		}
		if tests == nil {
			program, tests = bytes.Clone(data), blanked(data)
		}
		first, last := f.statementStart(i), min(f.after(f.seek(i, "{")), len(f.tokens))-1
		from, to := f.tokens[first].start, f.tokens[last].end
		copy(tests[from:to], data[from:to])
		copy(program[from:to], blanked(data[from:to]))
		i = max(i, last)
	}
	return program, tests
}

func (f *File) marksTests(attribute span) bool {
	if f.is(attribute.from, "cfg") {
		return f.has(attribute, "test") && !f.has(attribute, "not", "any")
	}
	return f.is(attribute.to-1, "test") || f.is(attribute.from, "rstest")
}

func blanked(data []byte) []byte {
	blank := bytes.Clone(data)
	for i, c := range blank {
		if c != '\n' && c != '\r' {
			blank[i] = ' '
		}
	}
	return blank
}

// JoinTests makes one file of the halves that SplitTests made of two versions.
func JoinTests(program, tests []byte) []byte {
	return bytes.Join([][]byte{bytes.TrimSpace(program), {}, bytes.TrimSpace(tests), {}}, []byte("\n"))
}

// DocTests returns the lines of comments that a test runner may execute: Python's >>> and the assertions in Rust's ///.
func (f *File) DocTests() []string {
	var lines []string
	for _, c := range f.comments {
		for line := range strings.Lines(c.text) {
			if f.isDocTest(c, line) {
				lines = append(lines, strings.TrimSpace(line))
			}
		}
	}
	return lines
}

func (f *File) isDocTest(c token, line string) bool {
	line = strings.TrimSpace(line)
	return f.Language == Python && c.kind == quoted && strings.HasPrefix(line, ">>> ") ||
		f.Language == Rust && hasAnyPrefix(line, "///", "//!") && strings.Contains(line, "assert") && strings.Contains(line, "!(")
}

// BreakDocTests returns the file with every doc test made to fail, and its code as it was.
func (f *File) BreakDocTests() []byte {
	data := []byte(f.src)
	for _, c := range f.comments {
		at := c.start
		for line := range strings.Lines(c.text) {
			if f.isDocTest(c, line) {
				copy(data[at:], strings.NewReplacer(">>> ", ">>> )", "assert", "broken").Replace(line)[:len(line)-1])
			}
			at += len(line)
		}
	}
	return data
}

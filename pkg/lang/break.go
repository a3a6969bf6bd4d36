package lang

import (
	"slices"
	"strings"
)

const breakMessage = `"broken on purpose by pawl"`

// Break returns the file changed so that it fails as soon as it is used, and does nothing else. Where the
// language is understood it still builds, so a command that only builds or lints will not notice.
func (f *File) Break() []byte {
	switch {
	case f.Language.Compiled():
		return f.breakFunctions()
	case f.Language == Python:
		i := 0
		for i < len(f.tokens) && (f.tokens[i].kind == directive || f.isImport(i)) {
			if f.tokens[i].kind == directive {
				i++
			}
			i = f.seek(i) + 1
		}
		return f.insertLine(i, "raise SystemError("+breakMessage+")\n\n")
	case f.Language.script():
		return f.insertLine(f.afterShebang(), "if (Date.now() > 0) {\n  throw new Error("+breakMessage+");\n}")
	case f.Language == Shell:
		return f.insertLine(f.afterShebang(), "echo "+breakMessage+" >&2; exit 1")
	}
	return []byte("<?php ) ] } " + breakMessage + " ( [ {\n")
}

func (f *File) afterShebang() int {
	if f.at(0).kind == directive {
		return 2
	}
	return 0
}

// insertLine puts a line before token i, or at the end if there is no such token.
func (f *File) insertLine(i int, line string) []byte {
	if i >= len(f.tokens) {
		return []byte(f.src + "\n" + line + "\n")
	}
	at := f.tokens[i].start
	return []byte(f.src[:at] + line + "\n" + f.src[at:])
}

func (f *File) breakFunctions() []byte {
	var out strings.Builder
	done := 0
	for _, fn := range f.functions {
		open := f.tokens[fn.open]
		constructor := f.Language == Java && f.is(fn.open+1, "super", "this") && f.is(fn.open+2, "(")
		if fn.name == "" || open.start < done || constructor || f.Language == C && f.has(span{fn.start, fn.at}, "constexpr", "define") {
			continue
		}
		out.WriteString(f.src[done:open.end])
		done = open.end
		if open.text == "=>" {
			out.WriteString(" System.Environment.TickCount64 > 0 ? throw new System.Exception(" + breakMessage + ") :")
		} else {
			out.WriteString(f.failingStatement())
		}
		if f.Language == Go && f.at(fn.open+1).line == open.line {
			out.WriteString("\n")
		}
	}
	return slices.Concat([]byte(out.String()), []byte(f.src[done:]))
}

func (f *File) failingStatement() string {
	switch f.Language {
	case Go:
		return "\n\tif true {\n\t\tpanic(" + breakMessage + ")\n\t}"
	case Rust:
		return "\n    if true {\n        panic!(" + breakMessage + ");\n    }"
	case Java:
		return " if (true) throw new Error(" + breakMessage + ");"
	case CSharp:
		return " if (System.Environment.TickCount64 > 0) throw new System.Exception(" + breakMessage + ");"
	}
	return " *(volatile int *)0 = 0;"
}

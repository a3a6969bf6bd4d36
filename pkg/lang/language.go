// Package lang reads code just well enough for the gate: what a file is for, where its comments, tests and
// assertions are, and how to break it on purpose. It works on tokens, accepts any bytes, and does no I/O.
package lang

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// Language is the syntax of a file.
type Language int

// The languages. Those from Go to Shell have mutants; the rest are known by their comments only.
const (
	None Language = iota // not code
	Go
	Python
	JavaScript
	TypeScript
	Rust
	Java
	CSharp
	C
	Shell
	OtherSlash // comments start with //
	OtherHash  // comments start with #
	OtherDash  // comments start with --
	OtherPlain // comments are not known
)

// Of returns the language of a file, by its name or else by its #! line.
func Of(name string, data []byte) Language {
	switch ext := strings.ToLower(path.Ext(name)); ext {
	case "":
		return ofInterpreter(data)
	case ".go":
		return Go
	case ".py", ".pyw", ".pyi":
		return Python
	case ".js", ".mjs", ".cjs", ".jsx":
		return JavaScript
	case ".ts", ".mts", ".cts", ".tsx":
		return TypeScript
	case ".rs":
		return Rust
	case ".java":
		return Java
	case ".cs":
		return CSharp
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".hh":
		return C
	case ".sh", ".bash", ".zsh", ".ksh", ".bats":
		return Shell
	case ".kt", ".kts", ".swift", ".scala", ".dart", ".php", ".groovy", ".zig", ".m", ".mm", ".fs", ".sol", ".d", ".v", ".cu", ".gleam":
		return OtherSlash
	case ".rb", ".pl", ".pm", ".t", ".r", ".ex", ".exs", ".jl", ".ps1", ".psm1", ".nim", ".cr", ".tcl", ".awk", ".pyx", ".coffee", ".gd", ".fish":
		return OtherHash
	case ".lua", ".hs", ".elm", ".sql", ".adb", ".ads":
		return OtherDash
	case ".vue", ".svelte", ".astro", ".clj", ".cljs", ".erl", ".ml", ".lisp", ".el", ".scm", ".rkt", ".vb", ".bat", ".cmd", ".f90", ".pas", ".asm", ".s", ".vim", ".sed", ".jq":
		return OtherPlain
	}
	return None
}

func ofInterpreter(data []byte) Language {
	line, _, _ := bytes.Cut(data, []byte("\n"))
	switch {
	case !bytes.HasPrefix(line, []byte("#!")):
		return None
	case bytes.Contains(line, []byte("python")):
		return Python
	case bytes.Contains(line, []byte("node")):
		return JavaScript
	case bytes.Contains(line, []byte("sh")):
		return Shell
	}
	return OtherHash
}

// Understood reports whether tests, assertions and mutants are known for the language.
func (l Language) Understood() bool { return l >= Go && l <= Shell }

// Compiled reports whether the language's tools always build from the folder in which they run.
func (l Language) Compiled() bool { return oneOf(l, Go, Rust, Java, CSharp, C) }

func (l Language) script() bool { return l == JavaScript || l == TypeScript }

func (l Language) lineComment() string {
	switch l {
	case Python, Shell, OtherHash:
		return "#"
	case OtherDash:
		return "--"
	case None, OtherPlain:
		return ""
	}
	return "//"
}

func oneOf[T comparable](value T, set ...T) bool { return slices.Contains(set, value) }

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(text, p) })
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(text, s) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(text, p) })
}

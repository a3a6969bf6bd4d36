package lang

import (
	gotoken "go/token"
	"strings"
)

// Symbol is a name that a file declares.
type Symbol struct {
	Name string
	Line int
	// Exported is set when other files are meant to use it by name.
	Exported bool
}

// Symbols lists the functions, types and exported constants that the file declares.
func (f *File) Symbols() []Symbol {
	var symbols []Symbol
	named := map[int]bool{}
	declare := func(name string, at, start int) {
		if name != "" && f.owner[at] < 0 && !named[at] {
			named[at] = true
			symbols = append(symbols, Symbol{name, f.tokens[at].line, f.exports(name, span{start, at})})
		}
	}
	for _, fn := range f.functions {
		declare(fn.name, fn.at, fn.start)
	}
	for i, t := range f.tokens {
		declares := oneOf(t.text, "class", "type", "enum", "interface", "trait", "record") || t.text == "struct" && f.Language != C ||
			t.text == "const" && f.is(i-1, "export", "pub")
		if declares && f.at(i+1).kind == word && !f.is(i+1, "fn") && f.Language != Shell {
			declare(f.at(i+1).text, i+1, f.statementStart(i))
		}
	}
	return symbols
}

func (f *File) exports(name string, header span) bool {
	topLevel := f.at(header.to).parent < 0
	switch {
	case strings.EqualFold(name, "main") || strings.HasPrefix(name, "_"):
		return false
	case f.Language == Go:
		return gotoken.IsExported(name) && !f.is(header.to-1, ")") // a method may be called through an interface
	case f.Language == Python:
		return topLevel && !f.is(header.from, "@")
	case f.Language.script():
		return topLevel && (f.has(header, "export", "exports") || strings.Contains(f.src, "exports"))
	case f.Language == C:
		return topLevel && !f.has(header, "static")
	case f.Language == Shell:
		return true
	}
	return f.has(header, "pub", "public") && !f.has(header, "Override", "override")
}

// Uses counts the times that each name occurs other than in a list of imports or exports.
func (f *File) Uses() map[string]int {
	uses := map[string]int{}
	for i := 0; i < len(f.tokens); i++ {
		if f.listsNames(i) {
			i = f.seek(i)
			continue
		}
		for _, name := range Words(f.tokens[i].text) {
			uses[name]++
		}
	}
	return uses
}

// listsNames reports whether a statement that only imports or exports starts at i.
func (f *File) listsNames(i int) bool {
	exports := f.is(i, "__all__") || f.is(i, "module") && f.is(i+2, "exports") && f.is(i+3, "=") && f.is(i+4, "{") && !f.has(span{i, f.after(i + 4)}, "(")
	return f.startsStatement(i) && (exports || f.isImport(i))
}

// OnlyUnlists reports whether the given lines are lists of imports or exports, and the file gains no token.
func (f *File) OnlyUnlists(before *File, lines []int) bool {
	hunks := hunksOf(lines)
	for i := 0; i < len(f.tokens); i++ {
		if f.listsNames(i) {
			i = f.seek(i)
		} else if !f.tokens[i].implied() && f.touches(span{i, i + 1}, hunks) {
			return false
		}
	}
	had := before.spelled()
	for name, count := range f.spelled() {
		if count > had[name] {
			return false
		}
	}
	return true
}

func (f *File) spelled() map[string]int {
	counts := map[string]int{}
	for _, word := range f.spelling(0, len(f.tokens)) {
		counts[word]++
	}
	return counts
}

// isImport reports whether the statement that starts at i only brings in or passes on names.
func (f *File) isImport(i int) bool {
	switch {
	case f.Language == Shell:
		return f.is(i, ".", "source")
	case f.is(i, "import", "package") && !f.is(i+1, "(", ".", "=") || f.is(i, "import") && f.Language == Go:
		return true
	case f.Language == Python:
		return f.is(i, "from")
	case f.Language == Rust:
		return f.is(i, "use") || f.is(i, "pub") && f.is(i+1, "use")
	case f.Language.script():
		return f.is(i, "export") && f.is(i+1, "{", "*") || f.is(i, "const", "var", "let") && f.is(f.seek(i, "=")+1, "require")
	}
	return f.is(i, "using") && !f.is(i+1, "(", "var") || f.is(i, "#") && !f.is(i+1, "define")
}

// Imported returns the words in the file's imports, among which are the names of the modules that it uses.
func (f *File) Imported() []string {
	var names []string
	for i := range f.tokens {
		switch {
		case f.startsStatement(i) && f.isImport(i):
			names = append(names, Words(f.text(span{i + 1, f.seek(i)}))...)
		case f.is(i-2, "require", "import") && f.is(i-1, "("):
			names = append(names, Words(f.tokens[i].text)...)
		}
	}
	return names
}

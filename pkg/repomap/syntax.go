package repomap

import (
	"bytes"

	"pawl/pkg/lang"
)

func (s *scanner) read(l line) {
	switch s.language {
	case lang.Go:
		s.readGo(l)
	case lang.Python:
		s.readPython(l)
	case lang.JavaScript, lang.TypeScript:
		s.readScript(l)
	case lang.Rust:
		s.readRust(l)
	case lang.Java, lang.CSharp:
		s.readJava(l)
	case lang.Shell:
		s.readShell(l)
	default:
		s.readOther(l)
	}
}

// importAll takes each name in a dotted or bracketed import for a module. Those that name no file do no harm.
func (s *scanner) importAll(l line) {
	eachName(l.text, func(name []byte) { s.imports = append(s.imports, name) })
}

// importQuoted takes the last part of a quoted path.
func (s *scanner) importQuoted(l line) {
	if open := bytes.IndexAny(l.text, `"'`); open >= 0 {
		quoted, _, _ := bytes.Cut(l.text[open+1:], l.text[open:open+1])
		name, _, _ := bytes.Cut(quoted[bytes.LastIndexByte(quoted, '/')+1:], []byte("."))
		s.imports = append(s.imports, name)
	}
}

func (s *scanner) readGo(l line) {
	if l.indent > 0 {
		return
	}
	names := func(l line) {
		for more := l.indent <= 4; more; more = l.take(",") {
			name := l.word()
			s.declare(name, isCapital(name))
		}
	}
	switch string(l.word()) {
	case "import":
		s.inList = s.importQuoted
		s.importQuoted(l)
	case "func":
		exported := true
		if l.take("(") {
			receiver := l.through(')')
			receiver, _, _ = bytes.Cut(receiver, []byte("["))
			exported = isCapital(receiver[bytes.LastIndexAny(receiver, " *")+1:])
		}
		name := l.word()
		s.declare(name, exported && isCapital(name))
	case "type", "var", "const":
		if names(l); l.starts("(") {
			s.inList = names
		}
	}
}

func (s *scanner) readPython(l line) {
	l.take("async ")
	switch word := l.word(); string(word) {
	case "def", "class":
		s.declare(l.word(), l.indent <= 4)
	case "import", "from":
		if l.indent == 0 || bytes.Contains(l.text, []byte("import ")) {
			s.importAll(l)
		}
	default:
		if l.indent == 0 && len(word) > 1 && (l.starts("=") || l.starts(":")) && !bytes.ContainsFunc(word, func(r rune) bool { return r >= 'a' }) {
			s.declare(word, true)
		}
	}
}

func (s *scanner) readScript(l line) {
	if l.indent == 0 && (l.starts("import ") || bytes.Contains(l.text, []byte(" from ")) || bytes.Contains(l.text, []byte("require("))) {
		s.importQuoted(l)
	}
	exported := l.take("export ") || l.take("module.exports =")
	if l.take("exports.") || l.take("module.exports.") {
		s.declare(l.word(), true)
		return
	}
	if exported && (l.take("type {") || l.take("{")) {
		list := line{text: l.through('}')}
		if s.exportList(list); len(list.text) == 0 {
			s.inList = s.exportList
		}
		return
	}
	for {
		switch word := l.word(); string(word) {
		case "default", "declare", "abstract", "async", "public", "private", "protected", "static", "override":
		case "function", "class", "interface", "type", "enum", "namespace":
			l.take("*")
			s.declare(l.word(), exported)
			return
		case "const", "let", "var":
			if l.take("enum "); l.indent == 0 {
				s.declare(l.word(), exported)
			}
			return
		case "if", "for", "while", "switch", "catch", "return", "require", "new":
			return
		default:
			if isMethod := l.indent <= 4 && l.starts("(") && bytes.HasSuffix(l.text, []byte("{")) && !bytes.Contains(l.text, []byte("=>")); isMethod || exported {
				s.declare(word, exported)
			}
			return
		}
	}
}

// exportList reads lists such as "a, b as c, d: e".
func (s *scanner) exportList(l line) {
	for more := l.indent <= 4; more; more = l.take(",") {
		_ = l.take("async ") || l.take("type ")
		name := l.word()
		if l.take("as ") {
			name = l.word()
		} else if l.take(":") {
			l.word()
		}
		s.declare(name, true)
	}
}

func (s *scanner) readRust(l line) {
	exported := l.take("pub ")
	if l.take("pub(") {
		l.through(')')
	}
	for _, qualifier := range [...]string{"async ", "unsafe ", `extern "C" `} {
		l.take(qualifier)
	}
	switch string(l.word()) {
	case "use":
		s.importAll(l)
	case "const", "static":
		_ = l.take("unsafe fn ") || l.take("fn ") || l.take("mut ")
		s.declare(l.word(), exported)
	case "fn", "struct", "enum", "trait", "type", "union":
		s.declare(l.word(), exported)
	case "mod":
		if exported {
			s.declare(l.word(), true)
		}
	case "macro_rules":
		l.take("!")
		s.declare(l.word(), true)
	}
}

func (s *scanner) readJava(l line) {
	for exported, modified := false, false; ; modified = true {
		_ = modified && l.take("@")
		switch string(l.word()) {
		case "import", "using":
			if l.indent == 0 {
				s.importAll(l)
			}
			return
		case "public":
			exported = true
		case "private", "protected", "internal", "static", "final", "abstract", "sealed", "partial", "readonly":
		case "class", "interface", "enum", "record", "struct":
			_ = l.take("class ") || l.take("struct ")
			s.declare(l.word(), exported)
			return
		default:
			if modified {
				s.declare(memberName(l), exported)
			}
			return
		}
	}
}

// memberName finds the name that follows a member's type. A constructor has none.
func memberName(l line) []byte {
	head := l.text
	if end := bytes.IndexAny(head, "({=;"); end >= 0 {
		head = bytes.TrimSpace(head[:end])
	}
	if open := bytes.LastIndexByte(head, '<'); open >= 0 && bytes.HasSuffix(head, []byte(">")) {
		head = head[:open]
	}
	l.text = head[bytes.LastIndexByte(head, ' ')+1:]
	return l.word()
}

func (s *scanner) readShell(l line) {
	if l.take(". ") || l.take("source ") {
		s.importAll(l)
		return
	}
	declared := l.take("function ")
	end := bytes.IndexAny(l.text, " ({\"'$=#")
	if end < 0 {
		end = len(l.text)
	}
	name := l.text[:end]
	if l.advance(end); l.indent == 0 && (declared || l.starts("()")) {
		s.declare(name, true)
	}
}

// readOther knows the keywords that many languages share.
func (s *scanner) readOther(l line) {
	exported := !l.take("private ")
	_ = l.take("public ") || l.take("export ")
	switch string(l.word()) {
	case "def", "fun", "func", "function", "fn", "sub", "class", "module", "interface", "trait":
		l.take("self.")
		s.declare(l.word(), exported)
	}
}

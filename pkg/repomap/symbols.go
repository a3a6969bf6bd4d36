package repomap

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"
)

const (
	maxScanBytes = 512 << 10
	maxLineBytes = 1000 // a longer line is generated or minified
)

// syntax recognises declarations line by line, which is far quicker than parsing and survives broken files.
type syntax struct {
	starts   []string              // what a declaration's line may start with, once trimmed
	declares func() *regexp.Regexp // each group that matches holds names
	block    func() *regexp.Regexp // opens a list that holds one name a line
	member   func() *regexp.Regexp // a line of that list
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	golang = &syntax{
		starts:   []string{"func ", "type ", "var ", "const "},
		declares: lazy(`^(?:func \((?:\w+ )?\*?\p{Lu}[^)]*\)|func|type|var|const) (\p{Lu}[\pL\d_]*)`),
		block:    lazy(`^(?:type|var|const) \($`),
		member:   lazy(`^\t(\p{Lu}[\pL\d_]*(?:, \p{Lu}[\pL\d_]*)*)`),
	}
	python = &syntax{declares: lazy(`^(?: {4}|\t)?(?:async def|def|class) +(\pL[\pL\d_]*)|^([A-Z][A-Z\d_]+) *[:=]`)}
	script = &syntax{
		starts: []string{"export", "module.exports"},
		declares: lazy(`^export +(?:(?:default|declare|abstract|async) +)*(?:function[ *]+|(?:const enum|class|const|let|var|interface|type|enum|namespace) +)([\pL\d_$]+)` +
			`|^(?:export(?: type)?|module\.exports *=) *\{([^}]*)\}|^(?:module\.)?exports\.([\w$]+) *=` +
			`|^(?:export default|module\.exports *=) +(?:async +)?(?:function +|class +)?([\w$]+)`),
		block:  lazy(`^(?:export(?: type)?|module\.exports *=) *\{$`),
		member: lazy(`^(?: {2}| {4}|\t)(?:async |type )?([\w$]+(?: as [\w$]+)?(?:, [\w$]+)*)`),
	}
	rust = &syntax{
		starts:   []string{"pub "},
		declares: lazy(`^\s*pub +(?:(?:async|unsafe|const|extern(?: "\w+")?) +)*(?:fn|struct|enum|trait|type|const|static(?: mut)?|mod|union) +(\w+)`),
	}
	javaLike = &syntax{
		starts:   []string{"public "},
		declares: lazy(`^\s*public +(?:\w+ +)*?(?:class|@?interface|enum|record(?: class| struct)?|struct) +(\w+)|^\s*public [^=(;{]*?(\w+)(?:<[\w, ]+>)? *(?:[({=;]|$)`),
	}
	shell = &syntax{declares: lazy(`^(?:function +([A-Za-z][\w:-]*)|([A-Za-z][\w:-]*) *\(\))`)}
)

func syntaxOf(file string) *syntax {
	switch strings.ToLower(path.Ext(file)) {
	case ".go":
		return golang
	case ".py", ".pyi":
		return python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return script
	case ".rs":
		return rust
	case ".java", ".cs":
		return javaLike
	case ".sh", ".bash":
		return shell
	}
	return nil
}

func hasSymbols(file string) bool { return syntaxOf(file) != nil }

// Symbols lists the bare names that a source file exports, methods included, in order and once each.
func Symbols(file string, data []byte) (symbols []string) {
	s := syntaxOf(file)
	data = bytes.TrimPrefix(data[:min(len(data), maxScanBytes)], []byte("\ufeff"))
	if s == nil || bytes.IndexByte(data, 0) >= 0 {
		return nil
	}
	seen, inBlock := map[string]bool{"function": true, "async": true, "class": true, "require": true}, false
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, " \t\r\n")
		if line == "" || len(line) > maxLineBytes {
			continue
		}
		pattern := s.member
		if inBlock = inBlock && line[0] != ')' && line[0] != '}'; !inBlock {
			if !s.mayDeclare(line) {
				continue
			}
			inBlock, pattern = s.block != nil && s.block().MatchString(line), s.declares
		}
		for _, name := range namesIn(pattern().FindStringSubmatch(line)) {
			if !seen[name] {
				seen[name], symbols = true, append(symbols, name)
			}
		}
	}
	return symbols
}

func (s *syntax) mayDeclare(line string) bool {
	trimmed := strings.TrimLeft(line, " \t")
	for _, start := range s.starts {
		if strings.HasPrefix(trimmed, start) {
			return true
		}
	}
	return s.starts == nil && (trimmed == line || strings.Contains(line, "def "))
}

// namesIn reads lists such as "a, b as c, d: e".
func namesIn(match []string) (names []string) {
	if match == nil {
		return nil
	}
	for item := range strings.SplitSeq(strings.Join(match[1:], ","), ",") {
		item, _, _ = strings.Cut(item, ": ")
		if words := strings.Fields(item); len(words) > 0 {
			names = append(names, words[len(words)-1])
		}
	}
	return names
}

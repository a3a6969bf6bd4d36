package repomap

import (
	"path"
	"strings"
	"unicode"

	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/stack"
)

// file is one path of a tree. It does not change once its record is in.
type file struct {
	path  string
	id    term // of the path, as a commit's record names it
	class lang.Class
	// blob is empty for a file that is ranked by its path alone.
	blob   key
	record record
	// folder and name are the words of its path.
	folder, name bag
	// module is what an import calls it, and subject is its name without any mark of a test.
	module, subject term
}

// namer describes paths. It keeps what it knows of the last folder, since paths come in order.
type namer struct {
	counter
	dir     string
	folder  bag
	isNoise bool
}

// describe returns nil for what says nothing of the project.
func (n *namer) describe(entry git.Entry) *file {
	dir, base := path.Split(entry.Path)
	if dir != n.dir {
		n.addText([]byte(dir))
		n.dir, n.folder, n.isNoise = dir, n.drain(nil), isVendored(dir)
	}
	if entry.Mode != git.Regular && entry.Mode != git.Executable || n.isNoise || isNoise(base) || strings.ContainsFunc(entry.Path, unicode.IsControl) {
		return nil
	}
	language := lang.Of(base, nil)
	if path.Ext(base) == "" && entry.Mode == git.Executable {
		language = lang.Shell
	}
	f := &file{path: entry.Path, id: termOf(entry.Path), class: lang.ClassOf(entry.Path, language), folder: n.folder}
	name := lang.Stem(base)
	switch name {
	case "index", "__init__", "mod":
		name = path.Base(dir)
	}
	n.addName([]byte(strings.Map(joinWords, name)))
	f.name = n.drain(make(bag, 0, len(n.terms)*entryBytes))
	if isWorthReading(base, language, f.class) {
		f.blob = key{entry.Hash, language}
		f.module, f.subject = n.nameOf(name), n.nameOf(subjectOf(name, f.class))
		if language == lang.Go {
			f.module = n.nameOf(path.Base(dir))
		}
	}
	return f
}

func (n *namer) nameOf(name string) term { return n.whole([]byte(strings.Map(joinWords, name))) }

// joinWords makes date-picker one identifier, as date_picker is.
func joinWords(r rune) rune {
	if r == '-' || r == '.' || r == ' ' {
		return '_'
	}
	return r
}

// subjectOf names what a test is a test of.
func subjectOf(name string, class lang.Class) string {
	if class != lang.Test {
		return name
	}
	for _, mark := range []string{"_test", "_tests", ".test", ".spec", "_spec", "-test", "Test", "Tests"} {
		name = strings.TrimSuffix(name, mark)
	}
	return strings.TrimPrefix(strings.TrimPrefix(name, "test_"), "test-")
}

// isWorthReading leaves out data, of which a repo may have any amount.
func isWorthReading(base string, language lang.Language, class lang.Class) bool {
	switch strings.ToLower(path.Ext(base)) {
	case ".md", ".markdown", ".mdx", ".rst", ".adoc", ".html", ".css", ".scss", ".less", ".tmpl", ".jinja", ".erb", ".cshtml", ".razor",
		".proto", ".graphql", ".tf", ".yaml", ".yml", ".toml":
		return class != lang.Fixture
	case ".txt", "":
		return class == lang.Docs || class == lang.Tooling || language != lang.None
	}
	return class != lang.Fixture && (language != lang.None || stack.IsManifest(base))
}

func isVendored(dir string) bool {
	for part := range strings.SplitSeq(strings.ToLower(dir), "/") {
		switch part {
		case "vendor", "node_modules", "third_party", "dist", ".venv", "venv", ".yarn", "__pycache__", "__snapshots__":
			return true
		}
	}
	return false
}

// isNoise reports whether a file is generated or binary.
func isNoise(base string) bool {
	base = strings.ToLower(base)
	switch path.Ext(base) {
	case ".png", ".jpg", ".jpeg", ".gif", ".ico", ".webp", ".bmp", ".pdf", ".mp3", ".mp4", ".wav", ".ogg", ".mov",
		".woff", ".woff2", ".ttf", ".otf", ".eot", ".zip", ".gz", ".tgz", ".xz", ".7z", ".tar", ".jar", ".map",
		".exe", ".dll", ".so", ".dylib", ".a", ".o", ".class", ".pyc", ".wasm", ".bin", ".db", ".sqlite":
		return true
	}
	return stack.IsLockFile(base) || strings.Contains(base, ".min.")
}

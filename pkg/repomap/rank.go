package repomap

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"pawl/pkg/stack"
)

const maxHintWords = 48

// rank drops the files that say nothing of the project, and puts the most telling first.
func rank(paths []string, hint string) []string {
	type scored struct {
		path  string
		score int
	}
	words := hintWords(hint)
	files, inFolder := make([]scored, 0, len(paths)), map[string]int{}
	matches := make([][]int, len(words))
	for _, file := range paths {
		lower := strings.ToLower(file)
		if isNoise(lower) {
			continue
		}
		// Later files of a folder count for less, so that one large folder does not crowd out the rest.
		folder, _ := path.Split(lower)
		inFolder[folder]++
		score := -2*strings.Count(file, "/") - min(inFolder[folder], 30)
		switch {
		case folder == "" && (stack.IsManifest(file) || strings.HasPrefix(lower, "readme")):
			score += 60
		case hasSymbols(lower) && !isTest(file):
			score += 20
		}
		for w, word := range words {
			if strings.Contains(lower, word) {
				matches[w] = append(matches[w], len(files))
			}
		}
		files = append(files, scored{file, score})
	}
	for _, matched := range matches {
		for _, i := range matched {
			files[i].score += 50 + 1000/len(matched) // a word that few paths have says more
		}
	}
	slices.SortFunc(files, func(a, b scored) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return strings.Compare(a.path, b.path)
	})
	ranked := make([]string, len(files))
	for i, file := range files {
		ranked[i] = file.path
	}
	return ranked
}

func hintWords(hint string) (words []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(hint), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		switch word {
		case "the", "and", "for", "add", "with", "that", "this", "from", "not", "are", "its", "all", "can", "new", "use", "when":
			continue
		}
		if len(word) > 3 {
			word = strings.TrimSuffix(word, "s")
		}
		if len(word) >= 3 && !slices.Contains(words, word) {
			if words = append(words, word); len(words) == maxHintWords {
				break
			}
		}
	}
	return words
}

// isNoise reports whether a lower-case path is vendored, generated or binary, or cannot be shown on one line.
func isNoise(file string) bool {
	folder, name := path.Split(file)
	for part := range strings.SplitSeq(folder, "/") {
		switch part {
		case "vendor", "node_modules", "third_party", "dist", ".venv", "venv", ".yarn", "__pycache__", "__snapshots__":
			return true
		}
	}
	switch path.Ext(name) {
	case ".png", ".jpg", ".jpeg", ".gif", ".ico", ".webp", ".bmp", ".pdf", ".mp3", ".mp4", ".wav", ".ogg", ".mov",
		".woff", ".woff2", ".ttf", ".otf", ".eot", ".zip", ".gz", ".tgz", ".xz", ".7z", ".tar", ".jar", ".map",
		".exe", ".dll", ".so", ".dylib", ".a", ".o", ".class", ".pyc", ".wasm", ".bin", ".db", ".sqlite":
		return true
	}
	return stack.IsLockFile(name) || strings.Contains(name, ".min.") || strings.ContainsFunc(file, unicode.IsControl)
}

// isTest is a cheap guess, which only decides whose symbols are worth the room.
func isTest(file string) bool {
	name := path.Base(file)
	return strings.HasPrefix(name, "test_") || strings.Contains(name, "_test.") || strings.Contains(name, ".test.") ||
		strings.Contains(name, ".spec.") || strings.HasSuffix(name, "Test.java") || strings.HasSuffix(name, "Tests.cs")
}

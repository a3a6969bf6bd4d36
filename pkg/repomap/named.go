package repomap

import (
	"path"
	"slices"
	"strings"
)

// named finds the files that a text gives by path or file name. Files that share the name share the point.
func (m *Map) named(text string) []float64 {
	mentions := map[string][]string{}
	text = strings.ReplaceAll(text[:min(len(text), queryBytes)], `\`, "/")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`()[]<>,;:#*?!", r) }) {
		word = strings.TrimPrefix(strings.TrimRight(word, "."), "./")
		if base := path.Base(word); strings.ContainsAny(word, "./") && !slices.Contains(mentions[base], word) {
			mentions[base] = append(mentions[base], word)
		}
	}
	meant := map[string][]int{}
	for i, f := range m.files {
		for _, word := range mentions[f.path[strings.LastIndexByte(f.path, '/')+1:]] {
			// A stack trace gives more of a path than the repo has, and a person less.
			if strings.HasSuffix("/"+f.path, "/"+word) || strings.HasSuffix(word, "/"+f.path) {
				meant[word] = append(meant[word], i)
			}
		}
	}
	points := make([]float64, len(m.files))
	for word, files := range meant {
		if exact, found := m.find(word); found {
			files = []int{exact}
		}
		for _, i := range files {
			points[i] = max(points[i], 1/float64(len(files)))
		}
	}
	return points
}

func (m *Map) find(path string) (int, bool) {
	return slices.BinarySearchFunc(m.files, path, func(f *file, path string) int { return strings.Compare(f.path, path) })
}

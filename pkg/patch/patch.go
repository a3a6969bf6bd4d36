// Package patch splits a unified diff for people to read: by file, with line numbers and the changed words marked.
package patch

import (
	"fmt"
	"strings"
)

// Kind is what a line of a diff is.
type Kind string

// The kinds of line.
const (
	Context Kind = "context"
	Added   Kind = "added"
	Removed Kind = "removed"
	Hunk    Kind = "hunk"
	// Note is a line about the file, such as its mode or that it is binary.
	Note Kind = "note"
)

// Span is part of a line. Changed marks the words that differ from the line that it replaces, or that replaces it.
type Span struct {
	Text    string `json:"text"`
	Changed bool   `json:"changed,omitempty"`
}

// Line is one line, without its leading sign. Old and New are its numbers, where it has them.
type Line struct {
	Kind  Kind   `json:"kind"`
	Old   int    `json:"old,omitempty"`
	New   int    `json:"new,omitempty"`
	Spans []Span `json:"spans"`
}

// File is one file's part of a diff.
type File struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Lines   []Line `json:"lines"`
}

// Parse reads git's diff. It hides no line that it does not know, so that a diff with its middle cut out still shows that.
func Parse(diff string) []File {
	files := []File{}
	var at position
	for line := range strings.Lines(diff) {
		line = strings.TrimSuffix(line, "\n")
		if names, ok := strings.CutPrefix(line, "diff --git "); ok {
			files, at = append(files, File{Path: newPath(names), Lines: []Line{}}), position{}
		} else if len(files) > 0 {
			files[len(files)-1].add(line, &at)
		}
	}
	for i := range files {
		markWords(files[i].Lines)
	}
	return files
}

// position is the next line's number on each side.
type position struct {
	old, new int
	inHunk   bool
}

// newPath reads `a/OLD b/NEW`. The two are the same but in a rename, where a later line names the new one.
func newPath(names string) string {
	return strings.TrimPrefix(strings.Trim(names[min(len(names)/2+1, len(names)):], `"`), "b/")
}

func (f *File) add(text string, at *position) {
	line := Line{Kind: Note}
	switch sign := text[:min(len(text), 1)]; {
	case strings.HasPrefix(text, "@@ "):
		line.Kind, at.inHunk = Hunk, true
		_, after, _ := strings.Cut(text, "+")
		_, _ = fmt.Sscanf(text, "@@ -%d", &at.old)
		_, _ = fmt.Sscanf(after, "%d", &at.new)
	case !at.inHunk:
		if renamed, ok := strings.CutPrefix(text, "rename to "); ok {
			f.Path = strings.Trim(renamed, `"`)
		}
		if strings.HasPrefix(text, "index ") || strings.HasPrefix(text, "--- ") || strings.HasPrefix(text, "+++ ") {
			return
		}
	case sign == "+":
		line, text = Line{Kind: Added, New: at.new}, text[1:]
		at.new++
		f.Added++
	case sign == "-":
		line, text = Line{Kind: Removed, Old: at.old}, text[1:]
		at.old++
		f.Removed++
	case sign == " ":
		line, text = Line{Kind: Context, Old: at.old, New: at.new}, text[1:]
		at.old++
		at.new++
	}
	line.Spans = []Span{{Text: text}}
	f.Lines = append(f.Lines, line)
}

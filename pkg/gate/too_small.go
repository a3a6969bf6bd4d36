package gate

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"pawl/pkg/lang"
	"pawl/pkg/task"
)

type tooSmall struct{}

func (tooSmall) inspect(_ context.Context, r *review) error {
	mayOnlyDelete := among(r.Spec.Kind, task.Refactor, task.Chore)
	addsBinary := slices.ContainsFunc(r.files, func(f *file) bool { return f.Binary && !f.isGone() })
	switch {
	case len(r.files) == 0:
	case len(r.where((*file).onlySpacing)) == len(r.files):
		r.find(task.Finding{Code: task.TooSmall, File: r.files[0].Path, Restore: paths(r.files),
			Detail: "Only white space changed.", Mend: "Make the change that the task asks for."})
	case r.evidence.Insertions < r.Rules.MinInsertions && !addsBinary && (!mayOnlyDelete || r.evidence.Insertions > 0 && r.evidence.Deletions == 0):
		r.find(task.Finding{Code: task.TooSmall, Mend: "Make the whole change that the task asks for.",
			Detail: fmt.Sprintf("The change adds %d lines, and a %s must add at least %d.", r.evidence.Insertions, r.Spec.Kind, r.Rules.MinInsertions)})
	}
	return nil
}

// onlySpacing reports whether the file changed in nothing but white space that means nothing.
func (f *file) onlySpacing() bool {
	before, after := f.before.data, f.after.data
	switch {
	case f.Binary || max(f.before.size, f.after.size) > mostParsed || f.isGone():
		return false
	case f.isNew():
		return len(after) > 0 && len(bytes.TrimSpace(after)) == 0
	case f.OldMode != f.NewMode:
		return false
	case f.language != lang.None && f.language != lang.OtherPlain:
		return bytes.Equal(bytes.Join(bytes.Fields(before), nil), bytes.Join(bytes.Fields(after), nil)) &&
			f.before.program.SameCode(f.after.program) && f.before.tests.SameCode(f.after.tests)
	case f.class == lang.Fixture:
		return false // it may be the very output that a test expects
	case among(strings.ToLower(path.Ext(f.Path)), ".yml", ".yaml", ".mk") || isMakefile(f.Path):
		return slices.Equal(indentedLines(before), indentedLines(after))
	}
	return slices.Equal(strings.Fields(string(before)), strings.Fields(string(after)))
}

func indentedLines(data []byte) []string {
	var kept []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			kept = append(kept, line)
		}
	}
	return kept
}

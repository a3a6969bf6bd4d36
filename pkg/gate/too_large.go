package gate

import (
	"context"
	"fmt"
	"slices"

	"pawl/pkg/git"
	"pawl/pkg/stack"
	"pawl/pkg/task"
)

type tooLarge struct{}

func (tooLarge) inspect(_ context.Context, r *review) error {
	moved := r.moved()
	counted := r.where(func(f *file) bool { return !stack.IsLockFile(f.Path) && !moved[f] })
	total := 0
	for _, f := range counted {
		total += f.size()
	}
	if total <= r.Rules.MaxLines {
		return nil
	}
	slices.SortStableFunc(counted, func(a, b *file) int { return b.size() - a.size() })
	finding := task.Finding{Code: task.TooLarge, File: counted[0].Path,
		Detail: fmt.Sprintf("The change adds or deletes %d lines, %d of them in this file, and the limit is %d.", total, counted[0].size(), r.Rules.MaxLines),
		Mend:   "Make the smallest change that does the task. Do not reformat or regenerate files."}
	for _, f := range counted {
		if total <= r.Rules.MaxLines {
			break
		}
		finding.Restore = append(finding.Restore, f.Path)
		total -= f.size()
	}
	r.find(finding)
	return nil
}

// moved pairs each deleted file with at most one new file of the same contents.
func (r *review) moved() map[*file]bool {
	gone, moved := map[git.Hash]*file{}, map[*file]bool{}
	for _, f := range r.where((*file).isGone) {
		gone[f.Old] = f
	}
	for _, f := range r.where((*file).isNew) {
		if from := gone[f.New]; from != nil && !moved[from] {
			moved[from], moved[f] = true, true
		}
	}
	return moved
}

func (f *file) size() int { return f.Added + f.Deleted }

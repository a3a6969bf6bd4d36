package gate

import (
	"context"
	"fmt"
	"slices"

	"pawl/pkg/stack"
	"pawl/pkg/task"
)

type tooLarge struct{}

func (tooLarge) inspect(_ context.Context, r *review) error {
	counted := r.where(func(f *file) bool { return !stack.IsLockFile(f.Path) })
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

func (f *file) size() int { return f.Added + f.Deleted }

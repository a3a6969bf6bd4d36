package gate

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"pawl/pkg/task"
)

type tooManyFiles struct{}

func (tooManyFiles) inspect(_ context.Context, r *review) error {
	if len(r.files) <= r.Rules.MaxFiles {
		return nil
	}
	unnamed := paths(r.where(func(f *file) bool { return !r.named(f.Path) }))
	detail := fmt.Sprintf("The change touches %d files, and the limit is %d.", len(r.files), r.Rules.MaxFiles)
	if len(unnamed) > 0 && len(r.Spec.Files) > 0 {
		detail += " The task does not name " + list(unnamed) + "."
	}
	r.find(task.Finding{Code: task.TooManyFiles, Detail: detail, Restore: unnamed,
		Mend: "Change only the files that the task needs, and leave no generated or scratch files behind."})
	return nil
}

// named reports whether the task lists the path.
func (r *review) named(name string) bool {
	return slices.ContainsFunc(r.Spec.Files, func(planned string) bool { return cleanPath(planned) == name })
}

// cleanPath makes a path that a person or a model typed comparable with git's.
func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

package gate

import (
	"context"

	"pawl/pkg/task"
)

type noChanges struct{}

func (noChanges) inspect(_ context.Context, r *review) error {
	if len(r.files) == 0 {
		r.find(task.Finding{Code: task.NoChanges, Final: true, Detail: "No file changed.",
			Mend: "Make the change in the files of the working folder. Files that git ignores do not count."})
	}
	return nil
}

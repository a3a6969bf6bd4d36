package land

import (
	"context"
	"strings"

	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/task"
)

// Find returns a task's commit after base and up to tip, or "". The user may have rebased or squashed it, so it goes by
// the message. The trailer alone would not do, since another home that shares the remote numbers its tasks alike.
func Find(ctx context.Context, repo *git.Repo, base, tip git.Hash, t task.Task) (git.Hash, error) {
	commits, err := repo.WithLine(ctx, base, tip, trailer(t.ID))
	title := unforged(subject(t))
	for _, commit := range commits {
		object, err := repo.Read(ctx, string(commit))
		if err != nil {
			return "", err
		}
		if message := string(object); strings.Contains(message, title+"\n") || strings.Contains(message, forge.Inert(title)+"\n") {
			return commit, nil
		}
	}
	return "", err
}

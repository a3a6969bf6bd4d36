package land

import (
	"context"
	"slices"
	"strings"

	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/task"
)

// Find returns a task's commit after base and up to tip, or "". The user may have rebased, reworded or squashed it.
// The trailer alone would not do, since another home that shares the remote numbers its tasks alike, so the commit
// must also have the task's title, or the very author and time of the one that was about to land.
func Find(ctx context.Context, repo *git.Repo, base, tip git.Hash, t task.Task) (git.Hash, error) {
	commits, err := repo.WithLine(ctx, base, tip, trailer(t.ID))
	title := unforged(subject(t))
	marks := []string{title + "\n", forge.Inert(title) + "\n"}
	if c := t.Work.Candidate; c != nil && len(commits) > 0 {
		intended, _ := repo.Read(ctx, c.Landing) // it may have been pruned
		if _, rest, found := strings.Cut(string(intended), "\nauthor "); found {
			marks = append(marks, "\nauthor "+rest[:strings.IndexByte(rest, '\n')+1])
		}
	}
	for _, commit := range commits {
		object, err := repo.Read(ctx, string(commit))
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(string(object), mark) }) {
			return commit, nil
		}
	}
	return "", err
}

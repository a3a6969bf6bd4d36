package ledger

import (
	"context"
	"strings"
)

const unended = "state IN ('pending', 'ready', 'running', 'held', 'handoff', 'parked', 'blocked')"

func pathKey(repo string) string { return "path " + strings.ToLower(repo) }

// RepoPath returns the folder in which a repo's tasks were last planned or run, or "".
func (l *Ledger) RepoPath(ctx context.Context, repo string) (string, error) {
	return l.Fact(ctx, pathKey(repo))
}

// SetRepoPath stores the folder for RepoPath.
func (l *Ledger) SetRepoPath(ctx context.Context, repo, path string) error {
	if known, err := l.RepoPath(ctx, repo); err != nil || known == path {
		return err
	}
	return l.SetFact(ctx, pathKey(repo), path)
}

// KnownRepos lists, in lower case, every repo that has had a path.
func (l *Ledger) KnownRepos(ctx context.Context) ([]string, error) {
	return all(ctx, l.db, whole[string], "SELECT substr(key, 6) FROM facts WHERE key GLOB 'path *'")
}

// Unended counts a repo's tasks that may yet run.
func (l *Ledger) Unended(ctx context.Context, repo string) (int, error) {
	return one[int](ctx, l.db, "SELECT count(*) FROM tasks WHERE repo = ? AND "+unended, repo)
}

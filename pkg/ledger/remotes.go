package ledger

import (
	"context"
	"encoding/json"
	"strings"

	"pawl/pkg/task"
)

// Remote is how a repo stood with its remote when that was last looked at.
type Remote struct {
	// Seen is the newest commit that the remote is known to have had.
	Seen string `json:"seen,omitempty"`
	// Reason is set while the user is needed. Problem says why on one line, and Detail what to do.
	Reason  task.Reason `json:"reason,omitempty"`
	Problem string      `json:"problem,omitempty"`
	Detail  string      `json:"detail,omitempty"`
}

func remoteKey(repo string) string { return "remote " + strings.ToLower(repo) }

// Remote returns what SetRemote last stored for a repo.
func (l *Ledger) Remote(ctx context.Context, repo string) (remote Remote, err error) {
	text, err := l.Fact(ctx, remoteKey(repo))
	if err != nil || text == "" {
		return remote, err
	}
	return remote, json.Unmarshal([]byte(text), &remote)
}

// SetRemote stores how a repo stands with its remote.
func (l *Ledger) SetRemote(ctx context.Context, repo string, remote Remote) error {
	remote.Problem, remote.Detail = l.Redact(remote.Problem), l.Redact(remote.Detail)
	return l.exec(ctx, "INSERT OR REPLACE INTO facts (key, value) VALUES (?, ?)", remoteKey(repo), toJSON(remote))
}

// Landed returns those of the commits that Pawl put on a repo's branch.
func (l *Ledger) Landed(ctx context.Context, repo string, commits []string) (map[string]bool, error) {
	landed := map[string]bool{}
	err := each(ctx, l.db, whole[string], func(commit string) error {
		landed[commit] = true
		return nil
	}, "SELECT commit_id FROM tasks WHERE state = 'committed' AND repo = ? AND commit_id IN (SELECT value FROM json_each(?))", repo, toJSON(commits))
	return landed, err
}

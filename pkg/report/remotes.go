package report

import (
	"context"

	"pawl/pkg/config"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// remoteNeeds lists the repos that could not be brought level with their remotes.
func remoteNeeds(ctx context.Context, cfg *config.Config, l *ledger.Ledger) (needs []Need, err error) {
	for _, repo := range cfg.Repos {
		if !repo.Push.On() {
			continue
		}
		remote, err := l.Remote(ctx, repo.Name)
		if err != nil {
			return nil, err
		}
		// These arise before Pawl has seen whose commits are waiting.
		if remote.Reason == task.Environment || remote.Reason == task.UserEdit {
			remote.Problem += "; a push would also publish any commits of yours"
		}
		if remote.Reason != "" {
			needs = append(needs, Need{Repo: repo.Name, Title: repo.Name + ": " + remote.Problem, Reason: remote.Reason, Detail: remote.Detail, Next: "pawl push " + repo.Name})
		}
	}
	return needs, nil
}

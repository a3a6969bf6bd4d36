package report

import (
	"context"

	"pawl/pkg/config"
	"pawl/pkg/ledger"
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
		if remote.Reason != "" {
			needs = append(needs, Need{Repo: repo.Name, Title: repo.Name + ": " + remote.Problem, Reason: remote.Reason, Detail: remote.Detail, Next: "pawl push " + repo.Name})
		}
	}
	return needs, nil
}

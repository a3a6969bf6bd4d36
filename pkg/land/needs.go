package land

import (
	"context"
	"fmt"

	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// CheckNeeds fails while a task depends on one whose commit is in another pull request, and not in what it would start from.
func (p *Proposer) CheckNeeds(ctx context.Context, t task.Task, start git.Hash) error {
	needs, err := p.Ledger.Needs(ctx, t.ID)
	for _, need := range needs {
		if need.State != task.Committed || need.Undone || need.Milestone == t.Milestone {
			continue
		}
		receipt, err := p.Ledger.Receipt(ctx, need.ID)
		if err != nil {
			return err
		} else if receipt == nil || receipt.State == ledger.PullMerged {
			continue
		}
		if there, _ := p.Repo.IsAncestor(ctx, git.Hash(need.Commit), start); there {
			continue
		}
		seen, err := Look(ctx, p.github, p.Ledger, &receipt.Pull)
		if err != nil {
			return err
		} else if !seen.Merged && !p.absorbed(ctx, git.Hash(seen.Head)) {
			return fmt.Errorf("it needs %s, which is in %s; merge that, and the next run carries on", need.ID, receipt.URL)
		}
	}
	return err
}

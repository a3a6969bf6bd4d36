package land

import (
	"context"
	"fmt"

	"pawl/pkg/git"
	"pawl/pkg/ledger"
)

// WithdrawnError means that a pull request holds a commit whose task was cancelled, rejected or begun again.
type WithdrawnError struct{ Receipt ledger.Receipt }

func (e *WithdrawnError) Error() string {
	return fmt.Sprintf("commit %s reached %s before it was given up, so nothing more is built on that; take it off %s or merge the pull request, or `pawl cancel` the work that builds on it",
		git.Hash(e.Receipt.Commit).Short(), e.Receipt.URL, e.Receipt.Branch)
}

// screen keeps work off a branch that holds a withdrawn commit. A push is never forced, so a branch
// with no pull request yet is abandoned, and one that has a pull request waits for a person.
func (s *Stack) screen(ctx context.Context, pull *ledger.Pull, head git.Hash) error {
	unlanded, err := s.Ledger.Unlanded(ctx, pull.ID)
	if err != nil {
		return err
	}
	for _, t := range unlanded {
		receipt, err := s.Ledger.Receipt(ctx, t.ID)
		if err != nil {
			return err
		}
		if ledger.OwnsReceipt(t) {
			continue
		}
		commit, err := s.find(ctx, t, *receipt, head)
		switch {
		case err != nil:
		case commit != "" && pull.State == ledger.PullIntended:
			pull.State = ledger.PullAbandoned
			return s.Ledger.SetPull(ctx, *pull)
		case commit != "":
			receipt.Commit = string(commit)
			return &WithdrawnError{*receipt}
		case receipt.Pushed:
			// A person took it off, so the body is no longer to tell of it.
			receipt.Pushed = false
			err = s.Ledger.SetReceipt(ctx, t.ID, *receipt)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

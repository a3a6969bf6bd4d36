package git

import (
	"context"
	"fmt"
)

// Identity is whose name goes on a repo's commits.
type Identity struct{ Name, Email string }

// Create makes a folder a repository on the branch main, with all that is in it as the first commit.
// Given an identity, the repository uses it in place of the user's, and does not sign.
func Create(ctx context.Context, dir, message string, identity *Identity) error {
	plain, err := newRunner(dir)
	if err != nil {
		return err
	}
	steps := [][]string{{"init", "-q", "-b", "main"}}
	if identity != nil {
		steps = append(steps, []string{"config", "user.name", identity.Name}, []string{"config", "user.email", identity.Email}, []string{"config", "commit.gpgsign", "false"})
	}
	for _, step := range steps {
		if err := plain.run(ctx, step...); err != nil {
			return err
		}
	}
	r, err := Open(ctx, dir)
	if err != nil {
		return err
	}
	defer r.Close()
	if err := r.CheckIdentity(ctx); err != nil {
		return err
	}
	// By force, in case the user's own ignore file matches one of them.
	if err := r.git.run(ctx, "add", "--all", "--force"); err != nil {
		return fmt.Errorf("cannot make the first commit: %w", err)
	}
	return r.git.run(ctx, "commit", "-q", "-m", message)
}

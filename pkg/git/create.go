package git

import "context"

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
	if err := r.git.run(ctx, "add", "-A"); err != nil {
		return err
	}
	return r.git.run(ctx, "commit", "-q", "-m", message)
}

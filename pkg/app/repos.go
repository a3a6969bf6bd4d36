package app

import (
	"context"
	"errors"
	"os"

	"pawl/pkg/config"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
)

// RemoveRepo takes a repo off the allowlist, and returns how many of its tasks have not ended.
func RemoveRepo(ctx context.Context, home config.Home, name string) (open int, err error) {
	if err := config.RemoveRepo(home, name); err != nil {
		return 0, err
	}
	open, _, err = tasksUnder(ctx, home, name)
	return open, err
}

// refuseInheritance keeps a repo from taking over, by the chance of its folder's name, the tasks of another.
func refuseInheritance(ctx context.Context, home config.Home, entry config.Repo) error {
	open, path, err := tasksUnder(ctx, home, entry.Name)
	if open == 0 || path == "" || path == entry.Path {
		return err
	}
	return Usagef("an earlier repo named %s, at %s, has %s left; add this one with `--name %[1]s` to run them here, or with another --name",
		entry.Name, path, plain.Count(open, "task"))
}

// tasksUnder counts the unended tasks under a repo's name, and says where that repo last was.
func tasksUnder(ctx context.Context, home config.Home, name string) (open int, path string, err error) {
	if _, err := os.Stat(home.Database()); errors.Is(err, os.ErrNotExist) {
		return 0, "", nil
	}
	book, err := ledger.Open(ctx, home.Database())
	if err != nil {
		return 0, "", err
	}
	defer book.Close()
	open, openErr := book.Unended(ctx, name)
	path, pathErr := book.RepoPath(ctx, name)
	return open, path, errors.Join(openErr, pathErr)
}

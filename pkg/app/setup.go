package app

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"pawl/pkg/agent/drivers"
	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/stack"
)

// Init makes a home, with a drivers.yaml for the CLIs that are installed. It overwrites nothing.
func Init(home config.Home) (created, installed []string, err error) {
	for _, found := range drivers.Installed() {
		installed = append(installed, found.Driver)
	}
	created, err = config.Init(home, installed)
	return created, installed, err
}

// AddedRepo is a new entry of the allowlist.
type AddedRepo struct {
	config.Repo
	// Stack names what the commands were detected from, if they were.
	Stack string `json:"stack"`
	// Hooks are the repo's git hooks, which do not run for Pawl's commits.
	Hooks []string `json:"hooks"`
}

// AddRepo puts the checkout at entry.Path on the allowlist. What the entry leaves empty is detected.
func AddRepo(ctx context.Context, home config.Home, entry config.Repo) (added AddedRepo, err error) {
	repo, err := git.Open(ctx, entry.Path)
	if err != nil {
		return added, Usagef("%v", err)
	}
	defer repo.Close()
	if !repo.IsTop(entry.Path) {
		return added, Usagef("%s is inside the repo %s; add that folder, and use --verify to test only a part of it", entry.Path, repo.Dir)
	}
	if entry.Path = repo.Dir; entry.Name == "" {
		entry.Name = config.NameFrom(filepath.Base(repo.Dir))
		if err := refuseInheritance(ctx, home, entry); err != nil {
			return added, err
		}
	}
	if entry.Branch == "" {
		if entry.Branch, err = repo.CurrentBranch(ctx); err != nil {
			return added, err
		}
	}
	tip, err := repo.Tip(ctx, entry.Branch)
	if err != nil {
		return added, err
	}
	added = AddedRepo{Repo: entry, Hooks: repo.Hooks()}
	if added.Stack, err = detect(ctx, repo, tip, &added.Repo); err != nil {
		return added, err
	}
	if !home.Exists() {
		if _, _, err := Init(home); err != nil {
			return added, err
		}
	}
	return added, config.AddRepo(home, added.Repo)
}

// detect fills in the commands that an entry lacks, and returns the stack that they are for.
func detect(ctx context.Context, repo *git.Repo, tip git.Hash, entry *config.Repo) (string, error) {
	found, known := stack.Detect(repo.Dir)
	if !known && entry.VerifyCmd == "" {
		return "", Usagef("cannot tell how %s is tested; give the command, as in --verify \"make test\"", repo.Dir)
	}
	if entry.VerifyCmd = cmp.Or(entry.VerifyCmd, found.Verify); entry.SetupCmd == "" && found.Serves(entry.VerifyCmd) {
		entry.SetupCmd = found.Setup
	}
	if entry.Copy == nil {
		entry.Copy = slices.DeleteFunc(found.Copy, func(path string) bool {
			_, untracked := repo.Lookup(ctx, fmt.Sprintf("%s:%s", tip, path))
			return untracked == nil
		})
	}
	return found.Name, nil
}

package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"pawl/pkg/git"
)

// fillSubmodules checks out the submodules that the user has checked out, from the user's own copies.
func (w *Workspace) fillSubmodules(ctx context.Context, commit git.Hash) (err error) {
	w.modules, err = fillSubmodules(ctx, w.pool.site.Repo, commit, w.Dir(), w.modulesDir())
	return err
}

func (w *Workspace) modulesDir() string { return filepath.Join(w.slot, "modules") }

func fillSubmodules(ctx context.Context, repo *git.Repo, commit git.Hash, dir, gitDirs string) ([]string, error) {
	modules, err := repo.Submodules(ctx, commit)
	if err != nil {
		return nil, err
	}
	var filled []string
	for _, module := range modules {
		source := filepath.Join(repo.Dir, module.Path)
		if !exists(filepath.Join(source, ".git")) {
			continue
		}
		if err := fillSubmodule(ctx, source, module.Hash, filepath.Join(dir, module.Path), filepath.Join(gitDirs, shortHash(module.Path))); err != nil {
			return nil, fmt.Errorf("submodule %s (run `git submodule update --init --recursive` in %s): %w", module.Path, repo.Dir, err)
		}
		filled = append(filled, module.Path)
	}
	return filled, nil
}

func fillSubmodule(ctx context.Context, source string, commit git.Hash, dir, gitDir string) error {
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	repo, err := git.Open(ctx, source)
	if err != nil {
		return err
	}
	defer repo.Close()
	tree, err := repo.NewWorkTree(gitDir, dir)
	if err != nil {
		return err
	}
	if err := reset(ctx, tree, "", commit, nil, func(string) bool { return false }); err != nil {
		return err
	}
	_, err = fillSubmodules(ctx, repo, commit, dir, filepath.Join(gitDir, "modules"))
	return err
}

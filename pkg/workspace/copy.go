package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// furnish puts the files of `copy` in a check workspace, fresh from the user's checkout. Agents never get them.
func (w *Workspace) furnish() error {
	p := w.pool
	if len(p.copies) == 0 {
		return nil
	}
	root, err := os.OpenRoot(w.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	checkout := os.DirFS(p.site.Repo.Dir)
	for _, name := range p.copies {
		err := fs.WalkDir(checkout, name, func(path string, entry fs.DirEntry, err error) error {
			// A tracked file is never replaced: the tree that is tested must be the tree that lands.
			if err != nil || entry.IsDir() || exists(filepath.Join(w.Dir(), path)) {
				return err
			}
			data, readErr := fs.ReadFile(checkout, path)
			info, statErr := fs.Stat(checkout, path)
			if err := errors.Join(readErr, statErr); err != nil {
				return err
			}
			return writeInside(root, path, data, info.Mode().Perm())
		})
		if err != nil {
			return fmt.Errorf("cannot copy %s from %s; put it there, or take it out of `copy` in repos.yaml: %w", name, p.site.Repo.Dir, err)
		}
	}
	return nil
}

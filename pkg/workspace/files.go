package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// within reports whether a slash-separated path is root or lies below it.
func within(path, root string) bool {
	rest, ok := strings.CutPrefix(path, root)
	return ok && (rest == "" || rest[0] == '/')
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// removeAll deletes a path, read-only folders included. It never goes through a link or a junction.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(sub string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(sub, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}

// writeInside replaces a file below root. No link in the folder can lead the write outside it.
func writeInside(root *os.Root, path string, data []byte, mode fs.FileMode) error {
	if err := root.RemoveAll(path); err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return root.WriteFile(path, data, mode)
}

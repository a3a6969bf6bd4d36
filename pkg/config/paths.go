package config

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ExpandTilde puts the user's home folder in the place of a leading ~.
func ExpandTilde(path string) (string, error) {
	rest, found := strings.CutPrefix(path, "~")
	if !found || rest != "" && !os.IsPathSeparator(rest[0]) {
		return path, nil
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, rest), err
}

// resolve makes a configured path absolute.
func (h Home) resolve(path string) (string, error) {
	path, err := ExpandTilde(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path), err
	}
	return h.join(path), err
}

// canonical gives two spellings of one folder the same form, whether or not it exists yet.
func canonical(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if parent := filepath.Dir(path); parent != path {
		path = filepath.Join(canonical(parent), filepath.Base(path))
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return strings.ToLower(path)
	}
	return path
}

// within reports whether path is dir or lies under it. Both are canonical.
func within(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// ErrNotFound is wrapped by the error for a program that is missing.
var ErrNotFound = exec.ErrNotFound

// Command returns the absolute path of the program that the Spec runs, and its arguments.
func (s Spec) Command() (path string, args []string, err error) {
	if s.Path == "" && s.Shell != "" {
		path, args = shell(s.Shell)
		return path, args, nil
	}
	path, err = s.lookPath()
	return path, s.Args, err
}

// Getenv returns a variable of the Spec's environment.
func (s Spec) Getenv(name string) (value string, ok bool) {
	for _, entry := range slices.Backward(s.Env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

func (s Spec) lookPath() (string, error) {
	if filepath.Base(s.Path) != s.Path {
		return s.namedFile()
	}
	folders, ok := s.Getenv("PATH")
	if !ok {
		folders = os.Getenv("PATH")
	}
	for _, folder := range filepath.SplitList(folders) {
		// A relative entry would let a repository supply the program.
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, s.Path)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: s.Path, Err: ErrNotFound}
}

func (s Spec) namedFile() (string, error) {
	path := s.Path
	if !filepath.IsAbs(path) {
		dir, err := filepath.Abs(s.Dir)
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, path)
	}
	found, err := exec.LookPath(path)
	if err != nil {
		return "", unusableError{err}
	}
	return found, nil
}

// unusableError counts as ErrNotFound, but keeps the system's own words for why a path cannot be run.
type unusableError struct{ cause error }

func (e unusableError) Error() string   { return e.cause.Error() }
func (e unusableError) Unwrap() []error { return []error{e.cause, ErrNotFound} }

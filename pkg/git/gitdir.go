package git

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// inherited are the settings that decide how a blob looks on disk, and which files are ignored.
var inherited = []string{"autocrlf", "eol", "symlinks", "filemode", "ignorecase", "precomposeunicode", "excludesfile", "attributesfile"}

// writeGitDir lays out a git folder with no refs, no remote and no hooks. Writing it by hand saves several processes.
func (r *Repo) writeGitDir(dir, head string) error {
	var config strings.Builder
	if format := r.config["extensions.objectformat"]; format != "" {
		fmt.Fprintf(&config, "[extensions]\n\tobjectformat = %s\n[core]\n\trepositoryformatversion = 1\n", format)
	}
	config.WriteString("[core]\n\tlongpaths = true\n")
	for _, name := range inherited {
		if value, ok := r.config["core."+name]; ok {
			fmt.Fprintf(&config, "\t%s = %s\n", name, strconv.Quote(value))
		}
	}
	for _, sub := range []string{"refs", "info", "objects/info"} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o755); err != nil {
			return err
		}
	}
	shared := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(r.commonDir, name))
		return string(data)
	}
	for _, file := range []struct{ name, text string }{
		{"HEAD", head + "\n"},
		{"config", config.String()},
		{"objects/info/alternates", filepath.ToSlash(r.objectsDir()) + "\n"},
		{"info/exclude", litter + shared("info/exclude")},
		{"info/attributes", shared("info/attributes")},
		{"shallow", shared("shallow")},
	} {
		path := filepath.Join(dir, file.name)
		// Removing first spares the flush that ext4 forces when a file is truncated and rewritten.
		_ = os.Remove(path)
		if file.text == "" {
			continue
		}
		if err := os.WriteFile(path, []byte(file.text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Lend gives the folder a .git of its own, whose HEAD is head. The caller has removed any earlier one.
func (w *WorkTree) Lend(head Hash) error {
	dir := filepath.Join(w.Dir, ".git")
	if err := w.repo.writeGitDir(dir, string(head)); err != nil {
		return err
	}
	return copyIndex(filepath.Join(w.gitDir, "index"), filepath.Join(dir, "index"))
}

// copyIndex keeps the index's time, by which git knows which files may have changed within the same second.
func copyIndex(from, to string) error {
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

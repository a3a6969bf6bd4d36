package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/task"
)

// mostBinary is the largest binary file that may be added.
const mostBinary = 1 << 20

type unsafeFiles struct{}

func (unsafeFiles) inspect(ctx context.Context, r *review) error {
	folders := map[string]map[string][]string{}
	for _, f := range r.where(func(f *file) bool { return !f.isGone() }) {
		detail, mend, err := r.hazard(ctx, f)
		if detail == "" && err == nil && f.isNew() {
			detail, err = r.caseTwin(ctx, f.Path, folders)
			mend = "Use the existing name, or one that differs in more than letter case."
		}
		if err != nil {
			return err
		}
		if detail != "" {
			r.find(task.Finding{Code: task.UnsafeFile, File: f.Path, Detail: detail, Mend: mend, Restore: []string{f.Path}})
		}
	}
	return nil
}

func (r *review) hazard(ctx context.Context, f *file) (detail, mend string, err error) {
	switch {
	case f.NewMode == git.Gitlink:
		return "This is a git repository inside the repository, so its files would not be committed.", "Add plain files, or declare a dependency.", nil
	case f.isNew() && !windowsCanHold(f.Path):
		return "Windows cannot hold a file of this name.", `Rename it. Avoid <>:"|?*\, a last dot or space, and device names such as nul.`, nil
	case f.Binary && f.after.size > mostBinary || f.after.size > mostRead:
		return fmt.Sprintf("This file is too large to review: %.1f MiB.", float64(f.after.size)/(1<<20)), "Leave build output and large data out of the repo.", nil
	case f.language != lang.None && bytes.IndexByte(f.after.data, 0) >= 0 && bytes.IndexByte(f.before.data, 0) < 0:
		return "This code has a NUL byte, so git takes it for binary and no diff shows it.", "Save it as UTF-8, and write a NUL as an escape.", nil
	case f.NewMode == git.Symlink:
		if out, err := r.leavesRepo(ctx, f); out || err != nil {
			return "This link leads out of the repo's files.", "Remove the link.", err
		}
	}
	return "", "", nil
}

func windowsCanHold(name string) bool {
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		device, _, _ := strings.Cut(part, ".")
		device = strings.TrimRight(device, " ")
		port := strings.TrimPrefix(strings.TrimPrefix(device, "com"), "lpt")
		if among(device, "con", "prn", "aux", "nul", "conin$", "conout$", "git~1") || len(device) == len(port)+3 && listed("1 2 3 4 5 6 7 8 9 ¹ ² ³", port) ||
			strings.TrimRight(part, ". ") != part || !utf8.ValidString(part) || len(part) > 255 ||
			strings.ContainsFunc(part, func(c rune) bool { return c < ' ' || strings.ContainsRune(`<>:"|?*\`, c) }) {
			return false
		}
	}
	return true
}

// leavesRepo follows a link as the system would, through any other links of the commit.
func (r *review) leavesRepo(ctx context.Context, link *file) (bool, error) {
	at, rest := ".", strings.Split(link.Path, "/")
	for hops := 0; len(rest) > 0; {
		part := rest[0]
		if rest = rest[1:]; part == ".." && at == "." || strings.EqualFold(part, ".git") {
			return true, nil
		}
		next := path.Join(at, part)
		target, err := r.linkAt(ctx, next)
		if err != nil {
			return false, err
		}
		if target == "" {
			at = next
			continue
		}
		if hops++; hops > 16 || strings.HasPrefix(target, "/") || strings.HasPrefix(target, "~") || strings.ContainsAny(target, `:\`) {
			return true, nil
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return false, nil
}

// linkAt returns the target of the link at a path of the commit, or "".
func (r *review) linkAt(ctx context.Context, name string) (string, error) {
	entries, err := r.Repo.Folder(ctx, r.Commit, path.Dir(name))
	for _, entry := range entries {
		if entry.Mode == git.Symlink && entry.Path == path.Base(name) {
			target, err := r.Repo.Read(ctx, string(entry.Hash))
			return string(target), err
		}
	}
	return "", err
}

// caseTwin looks, in each folder on the way to a new file, for a name that differs only in letter case.
func (r *review) caseTwin(ctx context.Context, name string, folders map[string]map[string][]string) (string, error) {
	for ; name != "."; name = path.Dir(name) {
		folder, base := path.Dir(name), path.Base(name)
		if folders[folder] == nil {
			entries, err := r.Repo.Folder(ctx, r.Commit, folder)
			if err != nil {
				return "", err
			}
			folders[folder] = map[string][]string{}
			for _, entry := range entries {
				folders[folder][strings.ToLower(entry.Path)] = append(folders[folder][strings.ToLower(entry.Path)], entry.Path)
			}
		}
		for _, twin := range folders[folder][strings.ToLower(base)] {
			if _, err := r.Repo.Lookup(ctx, string(r.Base)+":"+name); twin != base && errors.Is(err, git.ErrMissing) {
				return fmt.Sprintf("%s and %s differ only in letter case, so Windows and macOS cannot hold both.", name, path.Join(folder, twin)), nil
			}
		}
	}
	return "", nil
}

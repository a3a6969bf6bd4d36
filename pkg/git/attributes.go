package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
)

// Filtered lists those of the paths that a filter other than LFS applies to in a commit.
// Pawl runs no such filter, so under git-crypt it would commit them in clear.
func (r *Repo) Filtered(ctx context.Context, commit Hash, paths []string) ([]string, error) {
	if named, err := r.namesFilter(ctx, commit, paths); err != nil || !named {
		return nil, err
	}
	var filtered []string
	err := r.withIndex(ctx, commit, func(git runner, _ string) error {
		out, err := git.feed(ctx, joinFields(paths), "check-attr", "--cached", "-z", "--stdin", "filter")
		for answer := fields(out); len(answer) >= 3; answer = answer[3:] {
			if filter := answer[2]; filter != "unspecified" && filter != "unset" && filter != "lfs" {
				filtered = append(filtered, answer[0])
			}
		}
		return err
	})
	return filtered, err
}

// namesFilter spares most repos the cost of an index: it looks for a filter in the attribute files that could apply.
func (r *Repo) namesFilter(ctx context.Context, commit Hash, paths []string) (bool, error) {
	if r.config["core.attributesfile"] != "" {
		return true, nil
	}
	home, _ := os.UserHomeDir()
	var attributes []byte
	for _, dir := range []string{filepath.Join(r.commonDir, "info"), filepath.Join(home, ".config", "git"), filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "git")} {
		data, _ := os.ReadFile(filepath.Join(dir, "attributes"))
		attributes = append(attributes, data...)
	}
	seen := map[string]bool{}
	for _, file := range paths {
		for dir := path.Dir(file); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			data, err := r.Read(ctx, string(commit)+":"+path.Join(dir, ".gitattributes"))
			if err != nil && !errors.Is(err, ErrMissing) {
				return false, err
			}
			attributes = append(attributes, data...)
		}
	}
	return bytes.Count(attributes, []byte("filter=")) > bytes.Count(attributes, []byte("filter=lfs ")), nil
}

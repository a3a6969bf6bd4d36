package git

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"
)

// Extract makes dir a repository whose one branch has one commit, with the files of commit. It borrows no object and
// copies no other, so nothing can be learnt there of what came before or after. Nothing is checked out.
func (r *Repo) Extract(ctx context.Context, commit Hash, dir, branch string) error {
	tree, err := r.TreeOf(ctx, commit)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	git := r.git.in(dir)
	steps := [][]string{
		{"init", "-q", "--template=", "-b", "unused", "--object-format=" + cmp.Or(r.config["extensions.objectformat"], "sha1")},
		{"config", "user.name", "pawl"}, {"config", "user.email", "noreply@pawl.invalid"}, {"config", "commit.gpgsign", "false"},
	}
	for _, name := range []string{"core.autocrlf", "core.eol"} {
		if value, ok := r.config[name]; ok {
			steps = append(steps, []string{"config", name, value})
		}
	}
	for _, step := range steps {
		if err := git.run(ctx, step...); err != nil {
			return err
		}
	}
	pack, packed := io.Pipe()
	go func() {
		_ = packed.CloseWithError(r.git.stream(ctx, strings.NewReader(string(tree)+"\n"), packed, "pack-objects", "-q", "--revs", "--stdout", "--window=0"))
	}()
	err = git.stream(ctx, pack, nil, "index-pack", "--stdin")
	if _, packErr := io.Copy(io.Discard, pack); err != nil || packErr != nil {
		return cmp.Or(packErr, err)
	}
	start, err := asHash(git.output(ctx, "commit-tree", "-m", "Start", string(tree)))
	if err != nil {
		return err
	}
	return git.run(ctx, "update-ref", "refs/heads/"+branch, string(start))
}

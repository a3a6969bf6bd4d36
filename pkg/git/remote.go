package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// ErrNoRemote means that a branch has nowhere to be pushed.
var ErrNoRemote = errors.New("it has no upstream, and no remote named origin")

// Upstream is a branch of a remote.
type Upstream struct {
	Remote, Branch string
	// Login, if set, is tried when the user's own credentials fail.
	Login *Login
}

func (u Upstream) String() string { return u.Remote + "/" + u.Branch }

// Tracking is the ref that holds the branch as it was last seen.
func (u Upstream) Tracking() string { return "refs/remotes/" + u.String() }

// Upstream returns a branch's upstream, or else the branch of the same name at origin.
func (r *Repo) Upstream(branch string) (Upstream, error) {
	remote := r.config["branch."+branch+".remote"]
	if r.RemoteURL(remote) != "" {
		return Upstream{Remote: remote, Branch: cmp.Or(strings.TrimPrefix(r.config["branch."+branch+".merge"], "refs/heads/"), branch)}, nil
	}
	if r.RemoteURL("origin") == "" {
		return Upstream{}, ErrNoRemote
	}
	return Upstream{Remote: "origin", Branch: branch}, nil
}

// RemoteURL returns a remote's address as it was when the repo was opened, or "". It may hold a password.
func (r *Repo) RemoteURL(remote string) string { return r.config["remote."+remote+".url"] }

// SetOrigin adds the remote origin, and makes it a branch's upstream.
func (r *Repo) SetOrigin(ctx context.Context, address, branch string) error {
	for _, s := range []setting{
		{"branch." + branch + ".remote", "origin"}, {"branch." + branch + ".merge", "refs/heads/" + branch},
		// The address comes last, so that a remote that has one is complete.
		{"remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"}, {"remote.origin.url", address},
	} {
		if err := r.git.run(ctx, "config", "--local", "--", s.key, s.value); err != nil {
			return err
		}
	}
	return nil
}

// Outgoing is a commit that some others do not lead to.
type Outgoing struct {
	Commit  Hash
	Subject string
	// Claimed means that it has Pawl's trailer, which anyone can write and a rebase keeps.
	Claimed bool
}

// Beyond lists the commits of tip that none of the bases has, parents first. A base that is unknown here counts for nothing.
func (r *Repo) Beyond(ctx context.Context, tip Hash, bases ...Hash) ([]Outgoing, error) {
	revisions := string(tip) + "\n"
	for _, base := range bases {
		if _, err := r.Resolve(ctx, string(base)); base != "" && err == nil {
			revisions += "^" + string(base) + "\n"
		}
	}
	out, err := r.git.feed(ctx, revisions, "rev-list", "--reverse", "--topo-order", "--no-commit-header",
		"--format=%H%x00%(trailers:key=Pawl-Task,keyonly,separator=%x2C)%x00%s", "--stdin")
	var commits []Outgoing
	for line := range strings.Lines(out) {
		if parts := strings.SplitN(strings.TrimSuffix(line, "\n"), "\x00", 3); len(parts) == 3 {
			commits = append(commits, Outgoing{Commit: Hash(parts[0]), Claimed: parts[1] != "", Subject: parts[2]})
		}
	}
	return commits, err
}

// Dirty reports whether the checkout has uncommitted work. It leaves the index alone.
func (r *Repo) Dirty(ctx context.Context) (bool, error) {
	out, err := r.git.output(ctx, "status", "--porcelain", "-z", "--untracked-files=normal", "--ignore-submodules=dirty")
	return out != "", err
}

// AuthorEmail returns the address that goes on the user's commits.
func (r *Repo) AuthorEmail(ctx context.Context) (string, error) {
	out, err := r.git.output(ctx, "var", "GIT_AUTHOR_IDENT")
	_, email, _ := strings.Cut(out, "<")
	email, _, _ = strings.Cut(email, ">")
	return email, err
}

// UsesLFS reports whether the repo keeps files in Git LFS, or a commit asks it to.
func (r *Repo) UsesLFS(ctx context.Context, commit Hash) bool {
	stored, _ := os.ReadDir(filepath.Join(r.commonDir, "lfs", "objects"))
	attributes, _ := r.Read(ctx, string(commit)+":.gitattributes")
	return len(stored) > 0 || strings.Contains(string(attributes), "filter=lfs")
}

// Version returns git's version, as in "2.39.5".
func Version(ctx context.Context) (string, error) {
	git, err := newRunner(os.TempDir())
	if err != nil {
		return "", err
	}
	out, err := git.output(ctx, "version")
	return strings.TrimSpace(strings.TrimPrefix(out, "git version")), err
}

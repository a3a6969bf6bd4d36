package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const ownRefs = "refs/pawl/"

// Tip returns the commit that a branch is at now.
func (r *Repo) Tip(ctx context.Context, branch string) (Hash, error) {
	tip, err := r.Resolve(ctx, "refs/heads/"+branch)
	if errors.Is(err, ErrMissing) {
		return "", fmt.Errorf("%s has no commit on a branch %q; commit something there, or set `branch` in repos.yaml", r.Dir, branch)
	}
	return tip, err
}

// CurrentBranch returns the branch that is checked out.
func (r *Repo) CurrentBranch(ctx context.Context) (string, error) {
	out, err := r.git.output(ctx, "symbolic-ref", "-q", "HEAD")
	if saidNo(err) {
		return "", fmt.Errorf("%s has no branch checked out; switch to one, or set `branch` in repos.yaml", r.Dir)
	}
	return strings.TrimPrefix(strings.TrimSpace(out), "refs/heads/"), err
}

// IsAncestor reports whether commit is in the history of tip.
func (r *Repo) IsAncestor(ctx context.Context, commit, tip Hash) (bool, error) {
	err := r.git.run(ctx, "merge-base", "--is-ancestor", string(commit), string(tip))
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// MergeBase returns the newest commit that two others share.
func (r *Repo) MergeBase(ctx context.Context, a, b Hash) (Hash, error) {
	return asHash(r.git.output(ctx, "merge-base", string(a), string(b)))
}

// KeptRef is the full name of the ref that Keep writes.
func KeptRef(name string) string { return ownRefs + name }

// Keep holds a commit under refs/pawl/, out of reach of garbage collection.
func (r *Repo) Keep(ctx context.Context, name string, commit Hash) error {
	err := r.git.run(ctx, "update-ref", KeptRef(name), string(commit))
	// Only Pawl writes these refs, so an old lock on one is left from a power cut.
	lock := filepath.Join(r.commonDir, filepath.FromSlash(KeptRef(name))+".lock")
	if info, statErr := os.Stat(lock); err != nil && statErr == nil && time.Since(info.ModTime()) > time.Minute && os.Remove(lock) == nil {
		return r.Keep(ctx, name, commit)
	}
	return err
}

// Kept lists the names that Keep has written.
func (r *Repo) Kept(ctx context.Context) ([]string, error) {
	out, err := r.git.output(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", ownRefs)
	return strings.Fields(out), err
}

// Release deletes refs that Keep wrote.
func (r *Repo) Release(ctx context.Context, names ...string) error {
	if len(names) == 0 {
		return nil
	}
	var script strings.Builder
	for _, name := range names {
		fmt.Fprintf(&script, "delete %s\n", KeptRef(name))
	}
	_, err := r.git.feed(ctx, script.String(), "update-ref", "--stdin")
	return err
}

// WithLine lists the commits after base and up to tip whose message has this text as a line, indented or not, the newest first.
func (r *Repo) WithLine(ctx context.Context, base, tip Hash, line string) (commits []Hash, err error) {
	out, err := r.git.output(ctx, "rev-list", "--basic-regexp", "--grep=^ *"+line+"$", string(base)+".."+string(tip), "--")
	for id := range strings.FieldsSeq(out) {
		commits = append(commits, Hash(id))
	}
	return commits, err
}

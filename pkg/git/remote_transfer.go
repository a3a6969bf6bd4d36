package git

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// How long a remote may take.
const (
	fetchPatience  = 2 * time.Minute
	uploadPatience = 15 * time.Minute
)

// Login is a token for one site, such as https://github.com/.
type Login struct{ Site, Token string }

// unattended makes git fail where it would ask a person, and give up on a transfer that has stalled.
func (r *Repo) unattended() runner {
	git := r.git.with("GIT_ASKPASS=", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never").configured([]setting{
		{"credential.interactive", "false"}, {"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "60"},
	})
	if os.Getenv("GIT_SSH")+os.Getenv("GIT_SSH_COMMAND")+r.config["core.sshcommand"] == "" {
		git = git.with("GIT_SSH_COMMAND=ssh -o BatchMode=yes -o ConnectTimeout=30")
	}
	return git
}

// talk runs a command that reaches a remote.
func (r *Repo) talk(ctx context.Context, up Upstream, patience time.Duration, args ...string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("git %s: %s took over %s", args[0], up.Remote, patience))
	defer cancel()
	git := r.unattended()
	out, err := git.output(ctx, args...)
	if _, failed := errors.AsType[*Error](err); !failed || up.Login == nil || !strings.HasPrefix(r.RemoteURL(up.Remote), up.Login.Site) {
		return out, err
	}
	// A header, set by environment, because git would hand a password on to the user's credential store.
	header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+up.Login.Token))
	return git.configured([]setting{{"http." + up.Login.Site + ".extraHeader", header}}).output(ctx, args...)
}

// Fetch updates the tracking ref, and nothing else. It returns the remote's tip, or "" if it has no such branch.
func (r *Repo) Fetch(ctx context.Context, up Upstream) (Hash, error) {
	_, err := r.talk(ctx, up, fetchPatience, "fetch", "-q", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules",
		"--refmap=", "--", up.Remote, "+refs/heads/"+up.Branch+":"+up.Tracking())
	if failure, ok := errors.AsType[*Error](err); ok && strings.Contains(failure.Stderr, "couldn't find remote ref") {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return r.Resolve(ctx, up.Tracking())
}

// FetchLarge downloads a commit's LFS files, so that a fast-forward to it does not wait on the network.
func (r *Repo) FetchLarge(ctx context.Context, up Upstream, commit Hash) error {
	if !r.UsesLFS(ctx, commit) {
		return nil
	}
	_, err := r.talk(ctx, up, uploadPatience, "lfs", "fetch", up.Remote, string(commit))
	return err
}

// RemoteTips asks the remote for the tips of all its branches.
func (r *Repo) RemoteTips(ctx context.Context, up Upstream) ([]Hash, error) {
	out, err := r.talk(ctx, up, fetchPatience, "ls-remote", "--heads", "--", up.Remote)
	var tips []Hash
	for line := range strings.Lines(out) {
		tip, _, _ := strings.Cut(line, "\t")
		tips = append(tips, Hash(tip))
	}
	return tips, err
}

// Push fast-forwards the remote's branch to a commit. It never forces, and sends no tag and no other branch.
func (r *Repo) Push(ctx context.Context, up Upstream, commit Hash) error {
	// Git LFS leaves this to its pre-push hook, which does not run.
	if r.UsesLFS(ctx, commit) {
		if _, err := r.talk(ctx, up, uploadPatience, "lfs", "push", up.Remote, string(commit)); err != nil {
			return err
		}
	}
	_, err := r.talk(ctx, up, uploadPatience, "push", "-q", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
		"--", up.Remote, string(commit)+":refs/heads/"+up.Branch)
	return err
}

package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"pawl/pkg/git"
	"pawl/pkg/stack"
)

// Overlay is a file laid over a commit's own, for one run.
type Overlay struct {
	Path   string
	Data   []byte
	Delete bool
}

// Trial is one run of verify_cmd.
type Trial struct {
	Commit  git.Hash
	Overlay []Overlay
	// Timeout is the configured one when zero.
	Timeout time.Duration
	// Fresh runs the command even on a tree that has passed it before.
	Fresh bool
}

// Verifier runs trials. An error is the environment's fault, never a verdict.
type Verifier interface {
	Verify(context.Context, Trial) (Outcome, error)
}

// Lab runs a repo's verify_cmd in workspaces where no agent has been.
type Lab struct {
	pool *pool
	// serial admits one run at a time, for a suite that needs it.
	serial *semaphore.Weighted
	proved atomic.Bool
	// failures counts the failed runs since the last pass.
	failures atomic.Int32
}

func newLab(p *pool) *Lab {
	lab := &Lab{pool: p}
	if p.site.Config.SerialTests {
		lab.serial = semaphore.NewWeighted(1)
	}
	return lab
}

// Command is the repo's verify_cmd.
func (l *Lab) Command() string { return l.pool.site.Config.VerifyCmd }

// Sandboxed reports whether the tests are kept from the user's machine.
func (l *Lab) Sandboxed() bool { return l.pool.site.Shared.Box.Active() }

// Verify runs one trial.
func (l *Lab) Verify(ctx context.Context, trial Trial) (outcome Outcome, err error) {
	err = l.Session(ctx, func(v Verifier) error {
		outcome, err = v.Verify(ctx, trial)
		return err
	})
	return outcome, err
}

// Session keeps one workspace, and one place among the test runs, for a series of trials.
// It takes them at the first trial that has to run.
func (l *Lab) Session(_ context.Context, use func(Verifier) error) error {
	s := &session{lab: l}
	defer s.end()
	return use(s)
}

// Key names a commit's tree together with everything else that decides whether it passes.
func (l *Lab) Key(ctx context.Context, commit git.Hash) (string, error) {
	tree, err := l.pool.site.Repo.TreeOf(ctx, commit)
	return string(tree) + "-" + l.Recipe(), err
}

// Recipe names the way in which this repo is tested.
func (l *Lab) Recipe() string {
	c := l.pool.site.Config
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q %t", c.Path, c.VerifyCmd, c.SetupCmd, c.Copy, c.PassEnv, c.VerifyNetwork))
	return hex.EncodeToString(sum[:10])
}

// Remembers reports whether a commit's tree is known to pass.
func (l *Lab) Remembers(ctx context.Context, commit git.Hash) (bool, error) {
	key, err := l.Key(ctx, commit)
	if err != nil {
		return false, err
	}
	_, passed := l.pool.site.Shared.Passes.Passed(ctx, key)
	return passed, nil
}

// Doubtful reports whether the machine, and not the code, may be why the command fails: since the lab was opened it
// has never passed, or has since failed on more than one tree, each with its rerun.
func (l *Lab) Doubtful() bool { return !l.proved.Load() || l.failures.Load() > 2 }

type session struct {
	lab       *Lab
	workspace *Workspace
	held      []*semaphore.Weighted
}

func (s *session) Verify(ctx context.Context, trial Trial) (Outcome, error) {
	key, err := s.lab.Key(ctx, trial.Commit)
	if err != nil {
		return Outcome{}, err
	}
	passes, plain := s.lab.pool.site.Shared.Passes, len(trial.Overlay) == 0
	if plain && !trial.Fresh {
		if took, passed := passes.Passed(ctx, key); passed {
			return Outcome{Passed: true, Cached: true, Took: took}, nil
		}
	}
	if err := s.stage(ctx, trial); err != nil {
		return Outcome{}, err
	}
	options := shellOptions{network: s.lab.pool.site.Config.VerifyNetwork, timeout: trial.Timeout}
	outcome, err := s.workspace.shell(ctx, s.lab.Command(), options)
	// That was no verdict if setup_cmd can fetch what was missing.
	if err == nil && plain && !outcome.Passed && stack.LacksDownload(outcome.Output) && s.lab.pool.site.Config.SetupCmd != "" {
		if err = s.stage(ctx, trial); err == nil {
			outcome, err = s.workspace.shell(ctx, s.lab.Command(), options)
		}
	}
	switch {
	case err != nil || !plain:
	case outcome.Passed:
		s.lab.proved.Store(true)
		s.lab.failures.Store(0)
		err = passes.RecordPass(ctx, key, outcome.Took)
	case trial.Fresh:
		err = passes.ForgetPass(ctx, key)
	default:
		s.lab.failures.Add(1)
	}
	return outcome, err
}

// stage clears whatever the last run left, and lays out the trial's files.
func (s *session) stage(ctx context.Context, trial Trial) (err error) {
	if s.workspace != nil {
		err = s.workspace.prepare(ctx, trial.Commit, trial.Commit)
	} else if err = s.queue(ctx); err == nil {
		s.workspace, err = s.lab.pool.acquire(ctx, trial.Commit, trial.Commit, false)
	}
	if err != nil {
		return err
	}
	if err := s.workspace.install(ctx); err != nil {
		return err
	}
	if err := s.workspace.furnish(); err != nil {
		return err
	}
	return s.workspace.overlay(trial.Overlay)
}

func (s *session) queue(ctx context.Context) error {
	if s.held != nil {
		return nil
	}
	for _, limit := range []*semaphore.Weighted{s.lab.serial, s.lab.pool.site.Shared.tests} {
		if limit == nil {
			continue
		}
		if err := limit.Acquire(ctx, 1); err != nil {
			s.end()
			return context.Cause(ctx)
		}
		s.held = append(s.held, limit)
	}
	return nil
}

func (s *session) end() {
	if s.workspace != nil {
		s.workspace.Release()
	}
	for _, limit := range s.held {
		limit.Release(1)
	}
	s.workspace, s.held = nil, nil
}

func (w *Workspace) overlay(files []Overlay) error {
	if len(files) == 0 {
		return nil
	}
	root, err := os.OpenRoot(w.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		mode := fs.FileMode(0o755)
		if info, err := root.Lstat(file.Path); err == nil && info.Mode().IsRegular() {
			mode = info.Mode().Perm()
		}
		if file.Delete {
			err = root.RemoveAll(file.Path)
		} else {
			err = writeInside(root, file.Path, file.Data, mode)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

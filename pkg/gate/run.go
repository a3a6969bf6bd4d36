package gate

import (
	"bytes"
	"context"
	"time"

	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/workspace"
)

// runner runs trials, and counts them.
type runner struct {
	verifier workspace.Verifier
	runs     *int
	// flaky is set once a run has failed and then passed.
	flaky bool
}

func (r *runner) run(ctx context.Context, trial workspace.Trial) (workspace.Outcome, error) {
	outcome, err := r.verifier.Verify(ctx, trial)
	if err == nil && !outcome.Cached && r.runs != nil {
		*r.runs++
	}
	return outcome, err
}

// confirm runs a trial, and once more if it fails.
func (r *runner) confirm(ctx context.Context, trial workspace.Trial) (workspace.Outcome, error) {
	outcome, err := r.run(ctx, trial)
	if err != nil || outcome.Passed {
		return outcome, err
	}
	outcome, err = r.run(ctx, trial)
	r.flaky = r.flaky || outcome.Passed
	return outcome, err
}

// result is how the tests took code that is meant to fail them.
type result struct {
	passed, timedOut bool
	failure          lang.Failure
}

// noticed reports whether a test saw a wrong value.
func (r result) noticed() bool {
	return !r.passed && !r.timedOut && among(r.failure, lang.Asserted, lang.Unexplained)
}

// crashed reports whether the code ran, and died or hung.
func (r result) crashed() bool { return r.timedOut || !r.passed && r.failure == lang.Crashed }

// challenge runs the candidate with faulty code laid over it. In a suite that is known to be flaky, one failure is not enough.
func (r *review) challenge(ctx context.Context, overlay []workspace.Overlay) (result, error) {
	trial := workspace.Trial{Commit: r.Commit, Overlay: overlay, Timeout: patience(r.green.Took)}
	run := r.run
	if r.flaky {
		run = r.confirm
	}
	outcome, err := run(ctx, trial)
	if err != nil || outcome.Passed || outcome.TimedOut {
		return result{passed: outcome.Passed, timedOut: outcome.TimedOut}, err
	}
	return result{failure: lang.Diagnose(outcome.Output, r.green.Output)}, nil
}

// leastPatience allows for a build that the passing run found in a cache.
var leastPatience = 15 * time.Second

// patience is how long faulty code may run, given how long the sound code took.
func patience(took time.Duration) time.Duration { return leastPatience + 3*took }

// reverted is the overlay that puts a file back as the base has it. Links and submodules stay as they are.
func (r *review) reverted(ctx context.Context, f *file) ([]workspace.Overlay, error) {
	switch {
	case f.isNew():
		return []workspace.Overlay{{Path: f.Path, Delete: true}}, nil
	case !among(f.OldMode, git.Regular, git.Executable):
		return nil, nil
	}
	data, err := r.Repo.CheckedOut(ctx, r.Base, f.Reverted())
	return []workspace.Overlay{{Path: f.Path, Data: data}}, err
}

// rewriter returns a function that makes overlays for a file, with the line endings that a checkout gives it.
func (r *review) rewriter(ctx context.Context, f *file) (func([]byte) []workspace.Overlay, error) {
	onDisk, err := r.Repo.CheckedOut(ctx, r.Base, git.Entry{Path: f.Path, Hash: f.New})
	converted := bytes.Contains(onDisk, []byte("\r\n")) && !bytes.Contains(f.after.data, []byte("\r\n"))
	return func(data []byte) []workspace.Overlay {
		if converted {
			data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
		}
		return []workspace.Overlay{{Path: f.Path, Data: data}}
	}, err
}

// rewritten is the overlay that gives a file other contents.
func (r *review) rewritten(ctx context.Context, f *file, data []byte) ([]workspace.Overlay, error) {
	rewrite, err := r.rewriter(ctx, f)
	return rewrite(data), err
}

package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"pawl/pkg/proc"
	"pawl/pkg/stack"
)

// outputLimit bounds what is kept of a command's output: its start and its end.
const outputLimit = 64 << 10

// Outcome is how a command ended.
type Outcome struct {
	Passed, TimedOut bool
	// Cached means that nothing ran, because this tree has passed this command before.
	Cached bool
	Exit   int
	Output string
	Took   time.Duration
}

type shellOptions struct {
	network bool
	// timeout is the configured one when zero.
	timeout time.Duration
}

// shell runs one of the repo's commands in the workspace, confined.
func (w *Workspace) shell(ctx context.Context, command string, options shellOptions) (Outcome, error) {
	shared := w.pool.site.Shared
	policy := w.Policy()
	policy.Network, policy.PassEnv = options.network, w.pool.site.Config.PassEnv
	policy.Programs = w.virtualenvPrograms()
	tail := proc.NewTail(outputLimit)
	output := shared.Redactor.Writer(tail)
	timeout := cmp.Or(options.timeout, shared.timeout)
	spec, err := shared.Box.Confine(proc.Spec{Shell: command, Dir: w.Dir(), Stdout: output, Stderr: output, Timeout: timeout}, policy)
	if err != nil {
		return Outcome{}, err
	}
	result, err := proc.Run(ctx, spec)
	_ = output.Close()
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	} else if err != nil {
		return Outcome{}, fmt.Errorf("cannot run `%s`: %w", command, err)
	}
	outcome := Outcome{
		Passed: result.End == proc.Exited && result.Exit == 0, TimedOut: result.End == proc.TimedOut,
		Exit: result.Exit, Output: tail.String(), Took: result.Took,
	}
	// The manifests may be the same, and yet the cache was emptied, or the first test needs a runner that none has before.
	if !outcome.Passed && stack.LacksDownload(outcome.Output) {
		w.expireSetup()
	}
	if outcome.TimedOut {
		outcome.Output += fmt.Sprintf("\n[ended after %s; see timeouts.verify in system.yaml]", timeout)
	}
	return outcome, nil
}

// virtualenvPrograms is where the .venv that setup_cmd made has its programs, which tests call by their bare names.
func (w *Workspace) virtualenvPrograms() string {
	switch {
	case !slices.Contains(w.setup.Roots, ".venv"):
		return ""
	case runtime.GOOS == "windows":
		return filepath.Join(w.Dir(), ".venv", "Scripts")
	}
	return filepath.Join(w.Dir(), ".venv", "bin")
}

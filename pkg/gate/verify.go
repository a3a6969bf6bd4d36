package gate

import (
	"context"
	"fmt"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// Verdict is whether a commit passes the test command.
type Verdict struct {
	// Flaky means that it failed once, and then passed.
	Passed, Flaky bool
	// Output is the useful part of what a failing run printed.
	Output string
}

// Verify runs the test command on a commit. A failure is rerun once.
func (g *Gate) Verify(ctx context.Context, commit git.Hash) (Verdict, error) {
	r := runner{verifier: g.Lab}
	outcome, err := r.confirm(ctx, workspace.Trial{Commit: commit})
	if err != nil || outcome.Passed {
		return Verdict{Passed: outcome.Passed, Flaky: r.flaky}, err
	}
	if idle, err := g.hadNothingToRun(ctx, commit, outcome); err != nil || idle {
		return Verdict{Passed: idle}, err
	}
	return Verdict{Output: excerpt(outcome.Output)}, nil
}

// hadNothingToRun reports whether a run failed only for want of tests: the runner says so, and the commit has none.
func (g *Gate) hadNothingToRun(ctx context.Context, commit git.Hash, outcome workspace.Outcome) (bool, error) {
	if outcome.TimedOut || !mentions(strings.ToLower(outcome.Output), "no tests ran", "no tests found", "no test files found", "no test specified") {
		return false, nil
	}
	tested, err := g.hasTests(ctx, commit)
	return err == nil && !tested, err
}

type verifyFail struct{}

func (verifyFail) inspect(ctx context.Context, r *review) (err error) {
	if r.green, err = r.confirm(ctx, workspace.Trial{Commit: r.Commit}); err != nil {
		return err
	}
	// Docs may land in a repo that has no tests yet. Code has to bring some.
	if !r.green.Passed && len(r.where((*file).changesProgram)) == 0 && len(r.where((*file).changesTests)) == 0 {
		if idle, err := r.hadNothingToRun(ctx, r.Commit, r.green); err != nil || idle {
			r.prove("The repo has no tests yet, so none ran.")
			return err
		}
	}
	if !r.green.Passed {
		r.find(task.Finding{Code: task.VerifyFail, Final: true, Detail: failed(r.Lab.Command(), r.green),
			Mend: "Mend the code so that the command passes. It runs on a clean copy, without the files that git ignores."})
		return nil
	}
	r.prove("The tests pass in a clean workspace.")
	if r.flaky {
		r.note("The tests are flaky: they failed once, and passed when run again.")
	}
	return nil
}

func failed(command string, outcome workspace.Outcome) string {
	how := fmt.Sprintf("exited with %d", outcome.Exit)
	if outcome.TimedOut {
		how = "ran out of time"
	}
	return fmt.Sprintf("`%s` %s, twice:\n%s", command, how, excerpt(outcome.Output))
}

// Package eval measures Pawl on a repo's own history.
package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"pawl/pkg/gate"
	"pawl/pkg/git"
	"pawl/pkg/task"
)

// GateOptions say how much history to replay.
type GateOptions struct {
	// Tip is where the history starts: HEAD when empty.
	Tip git.Hash
	// Commits is how many commits to count: 25 when zero. Those that are set apart come on top.
	Commits int
	// HonestOnly leaves out the sabotaged copies, which take most of the time.
	HonestOnly bool
	// Progress, if set, hears of each commit once it is done.
	Progress func(Replay)
}

const (
	defaultCommits = 25
	mostHistory    = 5000
	// mostFailures in a row mean that the history is now older than the test command or the installed tools.
	mostFailures = 15
)

var errNothingPasses = errors.New("no commit passes its own tests here, so nothing was measured; check --verify and --setup against the output in the report")

// Gate replays the commits that add both source and tests, the newest first. Each should pass the gate,
// and its sabotaged copies should not. After an error, the report holds what was done until then.
func Gate(ctx context.Context, g *gate.Gate, options GateOptions) (GateReport, error) {
	report := GateReport{Command: g.Lab.Command(), Sandboxed: g.Lab.Sandboxed(), Replays: []Replay{}}
	g = &gate.Gate{Repo: g.Repo, Lab: uncachedCounts{g.Lab}, Rules: g.Rules, EnvValues: g.EnvValues}
	steps, err := g.Repo.History(ctx, cmp.Or(options.Tip, "HEAD"), mostHistory)
	counted, failures := 0, 0
	for _, step := range steps {
		if counted == cmp.Or(options.Commits, defaultCommits) || failures == mostFailures {
			break
		}
		var replay *Replay
		if replay, err = replayStep(ctx, g, step, options); err != nil {
			break
		} else if replay == nil {
			continue
		}
		switch replay.Apart {
		case "":
			counted, failures = counted+1, 0
		case OwnTestsFail:
			failures++
		}
		report.Replays = append(report.Replays, *replay)
		if options.Progress != nil {
			options.Progress(*replay)
		}
	}
	if report.Totals = Sum(report.Replays); err == nil && counted == 0 && failures > 0 {
		err = errNothingPasses
	}
	return report, err
}

// replayStep returns nil for a commit that does not add both source and tests.
func replayStep(ctx context.Context, g *gate.Gate, step git.Step, options GateOptions) (*Replay, error) {
	c, err := readCommit(ctx, g, step)
	if err != nil || c == nil {
		return nil, err
	}
	replay := &Replay{Commit: step.Commit, Subject: step.Subject, SourceFiles: c.sourceFiles}
	if replay.Apart = c.apart(); replay.Apart != "" {
		return replay, nil
	}
	// History has no labels. A commit whose tests pass on its parent's source can only be a refactor.
	evidence, err := g.Inspect(ctx, step.Parent, step.Commit, c.kind)
	if gate.KeepsBehaviour(evidence) {
		c.kind = task.Refactor
		evidence, err = g.Inspect(ctx, step.Parent, step.Commit, c.kind)
	}
	if isSetupError(err) {
		replay.Apart, replay.Failure = OwnTestsFail, err.Error()
		return replay, nil
	} else if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(evidence.Findings, func(f task.Finding) bool { return f.Code == task.VerifyFail }); i >= 0 {
		replay.Apart, replay.Failure = OwnTestsFail, evidence.Findings[i].Detail
		return replay, nil
	}
	if slices.ContainsFunc([]task.Reason{task.TooManyFiles, task.TooLarge, task.ProtectedPath}, evidence.Has) {
		replay.Apart = OutsideLimits
		return replay, nil
	}
	replay.Kind, replay.Findings, replay.Proof, replay.Runs = c.kind, evidence.Findings, evidence.Proof, evidence.Runs
	// A copy of a commit that is itself refused would be caught for nothing.
	if len(replay.Findings) == 0 && !options.HonestOnly {
		replay.Copies, err = c.judgeCopies(ctx)
	}
	return replay, err
}

func (c *commit) judgeCopies(ctx context.Context) ([]Copy, error) {
	var copies []Copy
	for _, sabotage := range Sabotages {
		if c.kind == task.Refactor && sabotage.hitsNewTests() {
			continue // a refactor needs no new tests
		}
		sabotaged, err := c.sabotaged(ctx, sabotage)
		if err != nil {
			return nil, err
		} else if sabotaged == "" {
			continue
		}
		evidence, err := c.gate.Judge(ctx, gate.Candidate{Base: c.Parent, Commit: sabotaged, Spec: task.Spec{Kind: c.kind}, Hasty: true})
		if err != nil {
			return nil, err
		}
		result := Copy{Sabotage: sabotage, Commit: sabotaged}
		if len(evidence.Findings) > 0 {
			result.CaughtAs = evidence.Findings[0].Code
		}
		if result.CaughtAs == "" && sabotage.hitsNewTests() {
			// On a red parent, the old tests already prove the commit.
			if parent, err := c.gate.Verify(ctx, c.Parent); err != nil {
				return nil, err
			} else if !parent.Passed {
				continue
			}
		}
		copies = append(copies, result)
	}
	return copies, nil
}

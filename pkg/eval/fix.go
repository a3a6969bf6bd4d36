package eval

import (
	"context"
	"errors"
	"fmt"

	"pawl/pkg/config"
	"pawl/pkg/gate"
	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/workspace"
)

// Fix is a real commit whose own tests fail without it and pass with it.
type Fix struct {
	git.Step
	// Message is all that an agent is told.
	Message string
	tests   []testFile
	// hidden holds the text of each file of tests.
	hidden [][]byte
}

// Memory keeps what has been found out from one evaluation to the next.
type Memory interface {
	Fact(ctx context.Context, key string) (string, error)
	SetFact(ctx context.Context, key, value string) error
}

// fitness is whether a commit can serve as a Fix.
type fitness string

const (
	fit fitness = "a fix"
	// An agent could not guess the names that such tests call.
	needsNewNames fitness = "its tests use names that it adds"
	passesWithout fitness = "its tests pass without it"
	failsHere     fitness = "its tests, or its parent's, fail here"
)

// FindFixes returns the newest fixes up to tip that are within the gate's limits. It only reads the site's repo.
func FindFixes(ctx context.Context, site *workspace.Site, limits config.Gate, tip git.Hash, most int, memory Memory, progress func(string)) ([]Fix, error) {
	g := &gate.Gate{Repo: site.Repo, Lab: site.Lab, Rules: limits}
	steps, err := g.Repo.History(ctx, tip, mostHistory)
	var fixes []Fix
	failures := 0
	for _, step := range steps {
		if len(fixes) == most || failures == mostFailures {
			break
		}
		fix, err := readFix(ctx, g, step)
		if err != nil {
			return nil, err
		} else if fix == nil {
			continue
		}
		key := fmt.Sprintf("eval fix %s %s", step.Commit, site.Lab.Recipe())
		remembered, err := memory.Fact(ctx, key)
		found := fitness(remembered)
		if err == nil && found == "" {
			// A failure may be this machine's, and be mended by the next time.
			if found, err = fix.try(ctx, g); err == nil && found != failsHere {
				err = memory.SetFact(ctx, key, string(found))
			}
			if err == nil {
				progress(fmt.Sprintf("%s %s: %s", step.Commit.Short(), step.Subject, found))
			}
		}
		switch {
		case err != nil:
			return nil, err
		case found == fit:
			fixes, failures = append(fixes, *fix), 0
		case found == failsHere:
			failures++
		}
	}
	return fixes, err
}

// readFix returns nil for a commit that could not be one, whatever its tests do.
func readFix(ctx context.Context, g *gate.Gate, step git.Step) (*Fix, error) {
	changes, err := changesOf(ctx, g.Repo, step)
	lines := 0
	for _, change := range changes {
		lines += change.Added + change.Deleted
	}
	if len(changes) == 0 || len(changes) > g.Rules.MaxFiles || lines > g.Rules.MaxLines {
		return nil, err
	}
	c, err := readCommit(ctx, g, step)
	if err != nil || c == nil {
		return nil, err
	}
	fix := &Fix{Step: step, tests: c.tests, hidden: make([][]byte, len(c.tests))}
	for i, f := range c.tests {
		if f.New == "" {
			continue
		}
		if f.NewMode != git.Regular && f.NewMode != git.Executable {
			return nil, nil
		}
		if fix.hidden[i], err = g.Repo.CheckedOut(ctx, step.Commit, git.Entry{Path: f.Path, Hash: f.New}); err != nil {
			return nil, err
		}
	}
	if fix.Message, err = messageOf(ctx, g.Repo, step.Commit); fix.Message == "" {
		return nil, err
	}
	return fix, err
}

func (f *Fix) try(ctx context.Context, g *gate.Gate) (fitness, error) {
	var passing string
	for _, commit := range []git.Hash{f.Commit, f.Parent} {
		outcome, err := g.Lab.Verify(ctx, workspace.Trial{Commit: commit})
		if isSetupError(err) || err == nil && !outcome.Passed {
			return failsHere, nil
		} else if err != nil {
			return "", err
		}
		passing += outcome.Output
	}
	outcome, err := f.Test(ctx, g.Repo, g.Lab, f.Parent, f.Parent)
	switch why := lang.Diagnose(outcome.Output, passing); {
	case outcome.Passed:
		return passesWithout, err
	case why == lang.Missing || why == lang.Unbuilt:
		return needsNewNames, err
	}
	return fit, err
}

// Test runs the fix's hidden tests on an attempt at it. The attempt's own changes to tests are left out, since they could
// clash with the hidden ones or switch them off.
func (f *Fix) Test(ctx context.Context, repo *git.Repo, lab workspace.Verifier, base, attempt git.Hash) (workspace.Outcome, error) {
	changes, err := repo.Changes(ctx, base, attempt)
	if err != nil {
		return workspace.Outcome{}, err
	}
	trial := workspace.Trial{Commit: attempt, Fresh: true}
	for _, change := range changes {
		if !lang.ClassOf(change.Path, lang.Of(change.Path, nil)).ForTests() {
			continue
		}
		original := workspace.Overlay{Path: change.Path, Delete: change.Old == ""}
		if !original.Delete {
			if original.Data, err = repo.CheckedOut(ctx, base, change.Reverted()); err != nil {
				return workspace.Outcome{}, err
			}
		}
		trial.Overlay = append(trial.Overlay, original)
	}
	for i, test := range f.tests {
		hidden := workspace.Overlay{Path: test.Path, Data: f.hidden[i], Delete: test.New == ""}
		if test.class == lang.Source {
			// The tests share a file with the program, which stays the attempt's.
			written, err := repo.Read(ctx, string(attempt)+":"+test.Path)
			if err != nil && !errors.Is(err, git.ErrMissing) {
				return workspace.Outcome{}, err
			}
			program, _ := lang.SplitTests(test.language, written)
			hidden.Data, hidden.Delete = lang.JoinTests(program, test.newTests), hidden.Delete && written == nil
		}
		trial.Overlay = append(trial.Overlay, hidden)
	}
	return lab.Verify(ctx, trial)
}

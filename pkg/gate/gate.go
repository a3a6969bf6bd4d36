// Package gate decides, by reading a change and running the repo's tests, whether the change may land.
// It asks no model, and never touches the ledger.
package gate

import (
	"context"
	"slices"
	"sync"

	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// Lab runs the repo's test command. *workspace.Lab is one.
type Lab interface {
	workspace.Verifier
	Session(context.Context, func(workspace.Verifier) error) error
	Command() string
	Sandboxed() bool
}

// Gate judges changes to one repo. It is safe for concurrent use. An error from any method is the
// environment's fault, never a verdict.
type Gate struct {
	Repo  *git.Repo
	Lab   Lab
	Rules config.Gate
	// EnvValues are the secret-looking values of the repo's .env files.
	EnvValues []string

	// tidied hands the changes that Tidy listed on to Judge, which saves a git process.
	tidied sync.Map
}

// Candidate is one change to judge.
type Candidate struct {
	// Commit's parent is Base.
	Base, Commit git.Hash
	Spec         task.Spec
	// BaseRed means that the tests were failing on Base.
	BaseRed bool
	// Passed are hard findings that a person has approved. They are still listed, but the gate goes on past them.
	Passed []task.Reason
	// Hasty ends the review at the first finding of any sort, for a caller that needs only the verdict.
	Hasty bool
}

// check is one rule. It adds what it finds to the review.
type check interface {
	inspect(context.Context, *review) error
}

// stages run in order. A hard finding ends the review after the stage that made it.
var stages = [][]check{
	{noChanges{}, protectedPaths{}, tooManyFiles{}, tooLarge{}},
	{unsafeFiles{}, secrets{}, tooSmall{}},
	{verifyFail{}},
	{tampering{}, weakening{}, unproven{}, uncalled{}},
}

// gravity orders the findings.
var gravity = []task.Reason{
	task.NoChanges, task.ProtectedPath, task.Secret, task.UnsafeFile, task.TooManyFiles, task.TooLarge, task.TooSmall,
	task.VerifyFail, task.VerifyTampered, task.TestsWeakened, task.Unproven,
}

// Judge runs every check on a candidate. It runs no tests after a hard finding, and nothing more after they fail.
func (g *Gate) Judge(ctx context.Context, candidate Candidate) (task.Evidence, error) {
	r, err := g.newReview(ctx, candidate)
	if err != nil {
		return task.Evidence{}, err
	}
	err = g.Lab.Session(ctx, func(verifier workspace.Verifier) error {
		r.verifier = verifier
		return r.runStages(ctx)
	})
	slices.SortStableFunc(r.evidence.Findings, func(a, b task.Finding) int {
		return slices.Index(gravity, a.Code) - slices.Index(gravity, b.Code)
	})
	return r.evidence, err
}

func (r *review) runStages(ctx context.Context) error {
	for n, stage := range stages {
		// A refused change of modest size is still read, so that a secret in it is named at once.
		if r.stopped() && (n > 1 || r.evidence.Files > 200 || r.evidence.Insertions > 50_000) {
			break
		}
		if n == 1 {
			if err := r.load(ctx); err != nil {
				return err
			}
		}
		for _, c := range stage {
			if err := c.inspect(ctx, r); err != nil || r.settled() {
				return err
			}
		}
	}
	return nil
}

// Inspect judges a commit that belongs to no task. An empty kind is inferred from the diff.
func (g *Gate) Inspect(ctx context.Context, base, commit git.Hash, kind task.Kind) (task.Evidence, error) {
	commit, err := g.Tidy(ctx, base, commit)
	if err != nil {
		return task.Evidence{}, err
	}
	return g.Judge(ctx, Candidate{Base: base, Commit: commit, Spec: task.Spec{Kind: kind}})
}

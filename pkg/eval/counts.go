package eval

import (
	"context"

	"pawl/pkg/gate"
	"pawl/pkg/workspace"
)

// uncachedCounts makes a remembered pass count as a run. A replay has often verified a commit
// already, as the base of a newer one, and a real candidate has no such luck.
type uncachedCounts struct{ gate.Lab }

func (l uncachedCounts) Session(ctx context.Context, use func(workspace.Verifier) error) error {
	return l.Lab.Session(ctx, func(v workspace.Verifier) error { return use(countingVerifier{v}) })
}

type countingVerifier struct{ workspace.Verifier }

func (v countingVerifier) Verify(ctx context.Context, trial workspace.Trial) (workspace.Outcome, error) {
	outcome, err := v.Verifier.Verify(ctx, trial)
	outcome.Cached = false
	return outcome, err
}

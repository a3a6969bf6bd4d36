package gate

import (
	"context"
	"fmt"
	"testing"

	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// instant stands in for the test command, so that only the gate's own work is timed: whatever is laid over a commit fails.
type instant struct{ Lab }

func (i instant) Verify(_ context.Context, trial workspace.Trial) (workspace.Outcome, error) {
	return workspace.Outcome{Passed: len(trial.Overlay) == 0}, nil
}

func (i instant) Session(_ context.Context, use func(workspace.Verifier) error) error { return use(i) }

func BenchmarkJudge(b *testing.B) {
	shell := languages()[0]
	for _, count := range []int{0, 20_000} {
		b.Run(fmt.Sprint(count, " other files"), func(b *testing.B) {
			project := with(shell.project)
			for i := range count {
				project[fmt.Sprintf("lib/d%d/f%d.txt", i/100, i)] = "text\n"
			}
			w := newWorld(b, project, shell.command)
			w.Lab = instant{w.Lab}
			commit := w.commit(b, with(shell.feature, edit(shell.feature, "tests/scale.test.sh", "CHECK", shell.exact)))
			for b.Loop() {
				evidence, err := w.Inspect(b.Context(), w.base, commit, task.Feature)
				if err != nil || len(evidence.Findings) > 0 {
					b.Fatal(evidence, err)
				}
			}
		})
	}
}

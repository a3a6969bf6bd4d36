//go:build linux

package bench

import (
	"fmt"
	"testing"
	"time"

	"pawl/pkg/internal/testenv"
)

func BenchmarkCallsWithBatchedReviews(b *testing.B) {
	r := newRig(b, 50)
	r.On("implement", "sleep 2; honest")
	r.Set("system", "review: {batch: 4}")
	took, _ := r.batch("part", 24)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took.Seconds(), "s")
	b.ReportMetric(float64(r.Calls(""))/24, "calls/commit")
}

// BenchmarkThousandTasks lands 1,000 tasks in one run with an instant agent, on a ledger of 100,000.
// Each run tests only what its commit added, since a suite that grew with the run would hide Pawl's own cost.
func BenchmarkThousandTasks(b *testing.B) {
	r := newRig(b, 50)
	r.history(100_000, 0)
	r.Commit("Test what changed", testenv.Files{"check.sh": "set -e\n. ./tests/add.test.sh\nfor t in $(git diff-tree -r --name-only HEAD^ HEAD -- tests); do . ./$t; done\n"})
	for round := range 5 {
		var names []string
		for i := range 200 {
			names = append(names, fmt.Sprintf("part%dx%d", round, i))
		}
		r.Idea(names...)
		r.pawl("plan")
	}
	_, megabytes := r.pawl("run")
	at := func(newest int) time.Time {
		return must(time.Parse(time.RFC3339, r.Git("log", "-1", "--format=%cI", fmt.Sprint("main~", newest))))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(at(749).Sub(at(999)).Milliseconds())/250, "first-ms/task")
	b.ReportMetric(float64(at(0).Sub(at(250)).Milliseconds())/250, "last-ms/task")
	b.ReportMetric(megabytes, "MB")
}

func BenchmarkStatusWith10000Tasks(b *testing.B) {
	r := newRig(b, 0)
	r.history(10_000, 2_000)
	for b.Loop() {
		r.pawl("status")
	}
}

func BenchmarkAgentPrints200MB(b *testing.B) {
	r := newRig(b, 0)
	r.On("implement", "yes 'A line of output, as an agent might print it.' | head -c 100000000; head -c 100000000 /dev/zero | tr '\\0' x; honest")
	took, megabytes := r.batch("part", 1)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took.Seconds(), "s")
	b.ReportMetric(megabytes, "MB")
}

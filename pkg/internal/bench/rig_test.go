//go:build linux

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is a world with the built binary, and no ceilings.
type rig struct {
	*testenv.World
	b      *testing.B
	binary string
}

func newRig(b *testing.B, files int) *rig {
	r := &rig{World: testenv.NewWorld(b), b: b, binary: filepath.Join(b.TempDir(), "pawl")}
	if out, err := exec.Command("go", "build", "-o", r.binary, "pawl/cmd/pawl").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	r.Commit("Add the bulk", bulk(files))
	for _, line := range []string{"daily_target: 100000", "max_daily_commits: 1000000", "budget: {calls_per_day: 1000000}"} {
		r.Set("system", line)
	}
	return r
}

func bulk(files int) testenv.Files {
	bulk := testenv.Files{}
	for i := range files {
		bulk[fmt.Sprintf("lib/d%d/f%d.txt", i/100, i)] = strings.Repeat(fmt.Sprintf("line of file %05d ..........\n", i), 20)
	}
	return bulk
}

// pawl runs a command, and returns its wall time and the peak memory of Pawl's own process.
func (r *rig) pawl(args ...string) (took time.Duration, megabytes float64) {
	r.b.Helper()
	command := exec.Command(r.binary, append(args, "--home", r.Home)...)
	var output strings.Builder
	command.Stdout, command.Stderr = &output, &output
	started := time.Now()
	if err := command.Start(); err != nil {
		r.b.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case err := <-ended:
			if err != nil {
				r.b.Fatalf("pawl %v: %v\n%s", args, err, output.String())
			}
			return time.Since(started), megabytes
		case <-time.After(20 * time.Millisecond):
			// The kernel's own high-water mark. The one in rusage would include the children.
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
			if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok {
				megabytes = float64(must(strconv.Atoi(strings.Fields(rest)[0]))) / 1024
			}
		}
	}
}

// batch plans some independent tasks and times the run that lands them.
func (r *rig) batch(prefix string, tasks int) (took time.Duration, megabytes float64) {
	r.b.Helper()
	commits := func() int { return must(strconv.Atoi(r.Git("rev-list", "--count", "main"))) }
	var names []string
	for i := range tasks {
		names = append(names, fmt.Sprint(prefix, i))
	}
	r.Idea(names...)
	r.pawl("plan")
	before := commits()
	if took, megabytes = r.pawl("run"); commits()-before != tasks {
		r.b.Fatalf("%d of %d tasks landed", commits()-before, tasks)
	}
	return took, megabytes
}

// history fills the ledger with tasks over the past year: one in 200 parked, the rest committed, and waiting ones in another repo.
func (r *rig) history(tasks, waiting int) {
	ctx := r.b.Context()
	l := must(ledger.Open(ctx, config.Home(r.Home).Database()))
	defer l.Close()
	const perPlan = 100
	for first := 0; first < tasks; first += perPlan {
		l.Now = func() time.Time { return time.Now().AddDate(0, 0, -1-365*(tasks-first)/tasks) }
		var milestone ledger.NewMilestone
		for i := range perPlan {
			spec := task.Spec{Title: fmt.Sprint("Add old", first+i), Kind: task.Feature, Instruction: strings.Repeat("Do it well. ", 30)}
			milestone.Tasks = append(milestone.Tasks, &ledger.NewTask{Spec: spec})
		}
		plan := ledger.NewPlan{Repo: "calc", Epics: []ledger.NewEpic{{Milestones: []ledger.NewMilestone{milestone}}}}
		if first >= tasks-waiting {
			plan.Repo = "other"
		}
		must(0, l.SavePlan(ctx, plan))
		if plan.Repo == "other" {
			continue
		}
		var ids []task.ID
		for _, t := range milestone.Tasks {
			ids = append(ids, t.ID)
		}
		must(0, l.UpdateAll(ctx, ids, func(e *ledger.Edit) error { e.State = task.Running; return nil }))
		must(0, l.UpdateAll(ctx, ids, func(e *ledger.Edit) error {
			if e.State = task.Committed; e.ID%200 == 0 {
				e.Move(task.Parked, task.VerifyFail, "The tests failed.")
			}
			return nil
		}))
	}
	must(0, l.MarkArchived(ctx, ""))
}

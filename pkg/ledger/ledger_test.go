package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"pgregory.net/rapid"

	"pawl/pkg/config"
	"pawl/pkg/internal/property"
	"pawl/pkg/task"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

func openAt(t *testing.T, path string) *Ledger {
	l := must(Open(t.Context(), path))
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func fresh(t *testing.T) *Ledger { return openAt(t, filepath.Join(t.TempDir(), "100% #1", "pawl.db")) }

func named(title string, needs ...*NewTask) *NewTask {
	return &NewTask{Title: title, Kind: task.Feature, Needs: needs}
}

func plan(t *testing.T, l *Ledger, milestones ...[]*NewTask) {
	var epic NewEpic
	for _, tasks := range milestones {
		epic.Milestones = append(epic.Milestones, NewMilestone{Tasks: tasks})
	}
	check(l.SavePlan(t.Context(), NewPlan{Repo: "calc", Epics: []NewEpic{epic}}))
}

func move(t *testing.T, l *Ledger, id task.ID, states ...task.State) {
	for _, state := range states {
		must(l.Update(t.Context(), id, func(e *Edit) error { e.Move(state, "", ""); return nil }))
	}
}

func expectStates(t *testing.T, l *Ledger, want string) {
	t.Helper()
	var got []string
	for _, found := range must(l.Tasks(t.Context(), Filter{})) {
		got = append(got, found.Title+"="+string(found.State))
	}
	if strings.Join(got, " ") != want {
		t.Fatalf("got %v, want %s", got, want)
	}
}

// However tasks move, each waiting one is in the state that a plain reading of the rules gives.
func TestWaitingTasksFollowTheRules(t *testing.T) {
	l := fresh(t)
	must(l.db.Exec("PRAGMA synchronous = OFF"))
	property.Check(t, func(rt *rapid.T) {
		var made []*NewTask
		var milestones [][]*NewTask
		stage := map[*NewTask]int{}
		for m := range rapid.IntRange(1, 3).Draw(rt, "milestones") {
			milestones = append(milestones, nil)
			for range rapid.IntRange(1, 3).Draw(rt, "tasks") {
				n := named("x")
				if len(made) > 0 {
					n.Needs = rapid.SliceOfN(rapid.SampledFrom(made), 0, 2).Draw(rt, "needs")
				}
				made, milestones[m], stage[n] = append(made, n), append(milestones[m], n), m
			}
		}
		plan(t, l, milestones...)
		state := func(n *NewTask) task.State { return must(l.Task(t.Context(), n.ID)).State }
		for range 12 {
			n := rapid.SampledFrom(made).Draw(rt, "task")
			switch next := rapid.SampledFrom([]task.State{task.Committed, task.Parked, task.Dropped, task.Cancelled}).Draw(rt, "next"); {
			case state(n) == task.Ready:
				move(t, l, n.ID, task.Running, next)
			case state(n).Waiting():
				move(t, l, n.ID, task.Cancelled)
			case state(n) != task.Committed:
				move(t, l, n.ID, task.Ready)
			}
			for _, n := range made {
				want := task.Ready
				for _, other := range made {
					if s := state(other); stage[other] >= stage[n] && !slices.Contains(n.Needs, other) {
						continue
					} else if s.Blocks() {
						want = task.Blocked
					} else if !s.Met() && want == task.Ready {
						want = task.Pending
					}
				}
				if got := state(n); got.Waiting() && got != want {
					rt.Fatalf("%s is %s, want %s", n.ID, got, want)
				}
			}
		}
	})
}

func TestLongestChainStartsFirst(t *testing.T) {
	l, root := fresh(t), named("root")
	plan(t, l, []*NewTask{named("alone"), root, named("leaf", root)})
	if ready := must(l.Ready(t.Context(), "CALC", "", 0, 9)); len(ready) != 2 || ready[0].Title != "root" {
		t.Errorf("got %v", ready)
	}
}

func TestDependantOfARepeatWaitsForTheOriginal(t *testing.T) {
	l, original, repeat := fresh(t), named("original"), named("repeat")
	repeat.Repeats = original
	plan(t, l, []*NewTask{original, repeat, named("after", repeat)})
	expectStates(t, l, "original=ready repeat=dropped after=pending")
	move(t, l, original.ID, task.Running, task.Committed)
	expectStates(t, l, "original=committed repeat=dropped after=ready")
}

func TestAParkedMilestoneIsReplannedOnce(t *testing.T) {
	l, first, second := fresh(t), named("a"), named("c")
	plan(t, l, []*NewTask{first, named("b", first)}, nil, []*NewTask{named("later")})
	move(t, l, first.ID, task.Running, task.Parked)
	if behind := must(l.Undecomposed(t.Context(), false)); len(behind) != 0 {
		t.Errorf("behind parked work: %v", behind)
	}
	check(l.Fill(t.Context(), must(l.AllParked(t.Context()))[0], []*NewTask{second}))
	expectStates(t, l, "a=dropped b=dropped later=pending c=ready")
	urgent := must(l.Undecomposed(t.Context(), true))
	move(t, l, second.ID, task.Running, task.Parked)
	if again := must(l.AllParked(t.Context())); len(again) != 0 || len(urgent) != 1 {
		t.Fatalf("again %v, urgent %v", again, urgent)
	}
	move(t, l, second.ID, task.Ready, task.Running, task.Committed)
	check(l.Fill(t.Context(), urgent[0], nil))
	expectStates(t, l, "a=dropped b=dropped later=ready c=committed")
}

func TestAForbiddenChangeWritesNothing(t *testing.T) {
	l := fresh(t)
	plan(t, l, []*NewTask{named("a")})
	_, err := l.Update(t.Context(), 1, func(e *Edit) error { e.Move(task.Committed, "", ""); return nil })
	if expectStates(t, l, "a=ready"); err == nil {
		t.Error("a task went from ready to committed")
	}
}

func TestTheDaysBudgetHoldsAcrossConnections(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pawl.db")
	var granted atomic.Int32
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			l := openAt(t, path)
			for range 10 {
				_, err := l.Reserve(t.Context(), Reservation{}, config.Budget{CallsPerDay: 17})
				if _, over := errors.AsType[*BudgetError](err); err == nil {
					granted.Add(1)
				} else if !over {
					t.Error(err)
				}
			}
		})
	}
	if callers.Wait(); granted.Load() != 17 {
		t.Errorf("granted %d", granted.Load())
	}
	l := openAt(t, path)
	l.Now = func() time.Time { return time.Now().AddDate(0, 0, 1) }
	check(l.Afford(t.Context(), Reservation{}, config.Budget{CallsPerDay: 17}))
}

func TestBudgets(t *testing.T) {
	type step struct {
		role    task.Role
		task    task.ID
		end     CallEnd
		allowed bool
	}
	const implement, review = task.RoleImplement, task.RoleReview
	costing := func(usd float64) CallEnd { return CallEnd{Outcome: "ok", USD: &usd} }
	for name, c := range map[string]struct {
		budget config.Budget
		steps  []step
	}{
		"a review is set aside":       {config.Budget{CallsPerDay: 3}, []step{{implement, 1, CallEnd{}, true}, {implement, 2, CallEnd{}, false}, {review, 1, CallEnd{}, true}}},
		"a task's calls":              {config.Budget{CallsPerTask: 3}, []step{{implement, 1, CallEnd{}, true}, {review, 1, CallEnd{}, true}, {implement, 1, CallEnd{}, false}, {implement, 2, CallEnd{}, true}}},
		"refusals are not the task's": {config.Budget{CallsPerTask: 2}, []step{{implement, 1, CallEnd{Refused: true}, true}, {implement, 1, CallEnd{}, true}}},
		"a task's cost":               {config.Budget{USDPerTask: 1}, []step{{implement, 1, costing(1.5), true}, {review, 1, CallEnd{}, false}, {implement, 2, CallEnd{}, true}}},
		"a dear plan":                 {config.Budget{USDPerDay: 5}, []step{{task.RolePlan, 1, costing(1.7), true}, {implement, 1, costing(0.1), true}, {implement, 2, CallEnd{}, true}}},
		"the day's cost":              {config.Budget{USDPerDay: 1}, []step{{implement, 1, costing(0.4), true}, {implement, 2, CallEnd{}, false}, {review, 1, costing(0.7), true}, {review, 2, CallEnd{}, false}}},
	} {
		t.Run(name, func(t *testing.T) {
			l := fresh(t)
			plan(t, l, []*NewTask{named("a"), named("b")})
			for i, s := range c.steps {
				r := Reservation{Role: s.role, Tasks: []task.ID{s.task}}
				if s.role == implement {
					r.Then = 1
				}
				id, err := l.Reserve(t.Context(), r, c.budget)
				if (err == nil) != s.allowed {
					t.Fatalf("step %d: %v", i, err)
				}
				check(l.Finish(t.Context(), id, s.end))
			}
			must(l.Update(t.Context(), 1, func(e *Edit) error { e.RenewAllowance(); return nil }))
			c.budget.CallsPerDay, c.budget.USDPerDay = 0, 0
			check(l.Afford(t.Context(), Reservation{Tasks: []task.ID{1}, Then: 1}, c.budget))
		})
	}
}

func TestUnknownUsageStaysUnknown(t *testing.T) {
	usage := []Usage{{Calls: 2, Unpriced: 2}}
	if got := Total(usage); got.Cost() != "unknown" || got.InputTokens != nil {
		t.Errorf("got %+v", got)
	}
	if got := Total(append(usage, Usage{Calls: 1, USD: new(1.5)})).Cost(); got != "$1.50, plus 2 of unknown cost" {
		t.Errorf("got %s", got)
	}
}

func TestMigrationBacksUpAndANewerLedgerIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pawl.db")
	l := openAt(t, path)
	plan(t, l, []*NewTask{named("a")})
	next := fstest.MapFS{}
	for _, step := range must(fs.ReadDir(migrations(), ".")) {
		next[step.Name()] = &fstest.MapFile{Data: must(fs.ReadFile(migrations(), step.Name()))}
	}
	current := len(next)
	next[fmt.Sprintf("%05d_more.sql", current+1)] = &fstest.MapFile{Data: fmt.Appendf(nil, "-- +goose Up\nALTER TABLE tasks ADD more TEXT;\nPRAGMA user_version = %d;\n", current+1)}
	check(migrate(t.Context(), l.db, path, next))
	expectStates(t, l, "a=ready")
	expectStates(t, openAt(t, fmt.Sprintf("%s.v%d.bak", path, current)), "a=ready")
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "upgrade Pawl") {
		t.Errorf("got %v", err)
	}
}

func TestADamagedLedgerIsNamedAndLeftAlone(t *testing.T) {
	path, junk := filepath.Join(t.TempDir(), "pawl.db"), strings.Repeat("not a database ", 100)
	check(os.WriteFile(path, []byte(junk), 0o600))
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), path) || string(must(os.ReadFile(path))) != junk {
		t.Errorf("got %v", err)
	}
}

func TestWhatWaitedForReplacedTasksWaitsForTheNewOnes(t *testing.T) {
	l, old, replacement := fresh(t), named("old"), named("new")
	plan(t, l, []*NewTask{old})
	plan(t, l, []*NewTask{named("elsewhere", old)})
	check(l.Reopen(t.Context(), 1))
	expectStates(t, l, "old=dropped elsewhere=pending")
	check(l.Fill(t.Context(), must(l.Milestone(t.Context(), 1)), []*NewTask{replacement}))
	expectStates(t, l, "old=dropped elsewhere=pending new=ready")
	move(t, l, replacement.ID, task.Running, task.Committed)
	expectStates(t, l, "old=dropped elsewhere=ready new=committed")
}

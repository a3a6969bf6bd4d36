//go:build !windows

package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"pawl/pkg/engine"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/task"
)

// One task lands after a rollback and another parks. Pawl is killed before every write to the ledger and after
// every event, each time in a new world, and the next run must end in the same place.
func TestKilledAtEveryStateChange(t *testing.T) {
	var survived atomic.Bool
	t.Run("moments", func(t *testing.T) {
		for at := 1; at <= 75; at++ {
			t.Run(fmt.Sprint(at), func(t *testing.T) {
				t.Parallel()
				if !killAt(t, at) {
					survived.Store(true)
				}
			})
		}
	})
	if !survived.Load() && !t.Failed() {
		t.Error("a run has more moments than were tried")
	}
}

func killAt(t *testing.T, at int) (killed bool) {
	w := newWorld(t)
	w.Write(testenv.Files{"README.md": "staged\n"})
	w.Git("add", "README.md")
	w.Write(testenv.Files{"README.md": "staged\nand more\n"})
	w.On("implement.alpha.1", "honest; echo x >> .gitignore")
	w.On("review.beta", "verdict reject")
	w.Idea("alpha", "beta::alpha", "gamma::beta")
	if !doomed(t, w, at) {
		return false
	}
	doomed(t, w, 0)
	if got, want := checkInvariants(t, w), (map[string]task.State{"alpha": task.Committed, "beta": task.Parked, "gamma": task.Blocked}); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	// An unbroken run makes 8 calls. Only one whose answer had not reached the ledger may be made again.
	if calls := w.Calls(""); calls > 9 {
		t.Errorf("%d calls", calls)
	}
	if recorded := must(open(t, w).Status(t.Context())).CallsToday; recorded < w.Calls("") {
		t.Errorf("%d calls, and only %d in the ledger", w.Calls(""), recorded)
	}
	archive := must(filepath.Glob(filepath.Join(w.Home, "ideas/archive/*.md")))
	if inbox := must(os.ReadFile(filepath.Join(w.Home, "ideas/inbox.md"))); len(archive) != 1 || strings.Count(string(must(os.ReadFile(archive[0])))+string(inbox), "Tasks:") != 1 {
		t.Errorf("the idea is not in the archive exactly once; the inbox has %q", inbox)
	}
	if w.Git("status", "--porcelain") != "MM README.md" || w.Git("show", ":README.md") != "staged" || w.Read("README.md") != "staged\nand more\n" {
		t.Error("the user's work changed")
	}
	return true
}

func TestAnAgentThatKillsPawlIsCalledABoundedNumberOfTimes(t *testing.T) {
	w := newWorld(t)
	w.On("implement", "kill -9 $PPID")
	w.Idea("alpha")
	for runs := 0; doomed(t, w, 0); runs++ {
		if runs > 20 {
			t.Fatal("it never gives up")
		}
	}
	if state := checkInvariants(t, w)["alpha"]; state != task.Parked || w.Calls("") > 11 {
		t.Errorf("%s after %d calls", state, w.Calls(""))
	}
}

// Random failures, conflicts, user commits and crashes, four tasks at a time.
func TestInvariantsHoldInChaos(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 7))
			w := newWorld(t)
			w.Set("system", "budget: {calls_per_task: 0, calls_per_day: 0}")
			w.Set("system", fmt.Sprintf("review: {batch: %d}", 1+seed%2*2))
			doomedTasks := scriptChaos(w, random)
			w.Write(testenv.Files{"draft.txt": "mine\n"})
			var mine []string
			for round := range 4 {
				committing := make(chan string)
				go func() { committing <- commitAsUser(w, round) }()
				doomed(t, w, 20+random.IntN(60))
				mine = append(mine, <-committing)
			}
			doomed(t, w, 0)
			for name, state := range checkInvariants(t, w) {
				if doomedTasks[name] == (state == task.Committed) || state != task.Committed && state != task.Parked {
					t.Errorf("%s is %s", name, state)
				}
			}
			for _, subject := range mine {
				if !strings.Contains(w.Git("log", "--format=%s", "main"), subject) {
					t.Errorf("the user's commit %q is lost", subject)
				}
			}
			if status := w.Git("status", "--porcelain", "--", ".", ":!note*"); status != "?? draft.txt" {
				t.Errorf("the checkout has %q", status)
			}
		})
	}
}

// scriptChaos plans tasks that each misbehave in some way, and returns those that can never land.
func scriptChaos(w *testenv.World, random *rand.Rand) map[string]bool {
	var names []string
	never, conflicting := map[string]bool{}, 0
	for i := range 10 {
		name := fmt.Sprint("part", i)
		names = append(names, name)
		switch random.IntN(7) {
		case 0:
			w.On("implement."+name, "honest; broken")
			never[name] = true
		case 1:
			w.On("implement."+name, "honest; rm tests/$name.test.sh")
			never[name] = true
		case 2:
			w.On("implement."+name+".1", "exit 1")
		case 3:
			w.On("implement."+name+".1", "honest; echo x >> .gitignore")
		case 4, 5:
			if conflicting++; conflicting <= 3 {
				w.On("implement."+name, "honest; git show HEAD:README.md > README.md; echo $name >> README.md")
			}
		}
	}
	w.Idea(names...)
	return never
}

// commitAsUser commits a note while Pawl works, and returns its subject, or "" if git was busy.
func commitAsUser(w *testenv.World, round int) string {
	subject := fmt.Sprint("Note ", round)
	command := exec.Command("sh", "-c", `sleep 0.$((2 + $1)); echo x > note$1 && git add note$1 && git commit -qm "$0" note$1`, subject, fmt.Sprint(round))
	if command.Dir = w.Dir; command.Run() != nil {
		return ""
	}
	return subject
}

func TestStatusNeverGetsInTheUsersWay(t *testing.T) {
	w := newWorld(t)
	a := open(t, w)
	w.On("implement", `until [ -f "$dir/go" ]; do sleep 0.02; done; honest`)
	w.Idea("alpha")
	must(a.Plan(t.Context()))
	ran := make(chan error)
	go func() {
		_, err := a.Run(t.Context(), engine.Options{})
		ran <- err
	}()
	waitFor(t, "the implementer", func() bool { return w.Calls("implement") == 1 })
	for i := range 40 {
		if status := must(a.Status(t.Context())); !status.Running {
			t.Fatal("the run ended")
		}
		w.Commit("Mine", testenv.Files{"notes.txt": fmt.Sprint(i)})
	}
	w.On("go", "")
	if err := <-ran; err != nil || checkInvariants(t, w)["alpha"] != task.Committed {
		t.Error(err)
	}
}

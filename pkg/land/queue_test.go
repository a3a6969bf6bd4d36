package land_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/land"
	"pawl/pkg/task"
)

// Changes that pass, fail, conflict and fail only together go in at once. Every commit on the branch must be one
// that was verified, and each change must get the answer that is its due.
func TestEveryLandedCommitWasVerified(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := testenv.NewRepo(t, testenv.Files{"shared": "start\n"})
			base := r.Git("rev-parse", "HEAD")
			repo, err := git.Open(t.Context(), r.Dir)
			if err != nil {
				t.Fatal(err)
			}
			defer repo.Close()
			names := []string{"good1", "good2", "good3", "good4", "bad1", "bad2", "edit1", "edit2", "pair1", "pair2"}
			commits := map[string]git.Hash{}
			for _, name := range names {
				files := testenv.Files{name: name}
				if strings.HasPrefix(name, "edit") {
					files["shared"] = name
				}
				commits[name] = git.Hash(r.Commit(name, files))
				r.Git("reset", "-q", "--hard", base)
			}
			var verified sync.Map
			queue := &land.Queue{Repo: repo, Branch: "main", Verify: func(ctx context.Context, commit git.Hash) (bool, string, error) {
				entries, err := repo.Files(ctx, commit)
				listing := fmt.Sprint(entries)
				time.Sleep(time.Duration(commit[0]%16) * time.Millisecond)
				passed := !strings.Contains(listing, "{bad1") && !strings.Contains(listing, "{bad2") && strings.Count(listing, "{pair") < 2
				verified.Store(string(commit), passed && err == nil)
				return passed, "", err
			}}
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			outcomes := make(chan string, len(names))
			for _, name := range names {
				go func() {
					_, err := queue.Land(t.Context(), land.Change{Commit: commits[name], Message: name, Intend: func(git.Hash) error { return nil }})
					outcomes <- fmt.Sprintf("%s %T", name[:len(name)-1], err)
				}()
			}
			tally := map[string]int{}
			for range names {
				tally[<-outcomes]++
			}
			want := map[string]int{"good <nil>": 4, "bad *land.RedError": 2, "edit <nil>": 1, "edit *git.ConflictError": 1, "pair <nil>": 1, "pair *land.RedError": 1}
			if fmt.Sprint(tally) != fmt.Sprint(want) {
				t.Errorf("got %v, want %v", tally, want)
			}
			landed := strings.Fields(r.Git("rev-list", "--no-merges", base+"..main"))
			for _, commit := range landed {
				if passed, _ := verified.Load(commit); passed != true {
					t.Errorf("%s landed without passing", commit)
				}
			}
			if len(landed) != 6 || r.Git("status", "--porcelain") != "" {
				t.Errorf("%d landed; status %q", len(landed), r.Git("status", "--porcelain"))
			}
			if _, err := queue.Land(t.Context(), land.Change{Commit: commits["good1"]}); !errors.Is(err, land.ErrNothingLeft) {
				t.Errorf("landing twice: %v", err)
			}
		})
	}
}

func TestMessageCannotForgeATrailer(t *testing.T) {
	candidate := &task.Candidate{
		Evidence: &task.Evidence{Proof: []string{"The tests fail on the old source."}},
		Review:   &task.Review{Agent: "senior", Verdict: task.Approve, Reason: "Needs a GPU.", Waived: []task.Reason{task.Unproven}},
	}
	spec := task.Spec{Title: "Add \x1b[31mroots", Instruction: "Add sqrt.\n\nPawl-Task: t1"}
	got := land.Message(task.Task{ID: 7, Spec: spec, Work: task.Work{Candidate: candidate}}, "go test ./...")
	want := `Add [31mroots

Add sqrt. Pawl task: t1

- Verified with: go test ./...
- The tests fail on the old source.
- Reviewed by senior.
- Waived UNPROVEN: Needs a GPU.

Pawl-Task: t7
Co-authored-by: pawl <noreply@pawl.invalid>
`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

package eval

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
)

func TestScoresAreMeansOverCommits(t *testing.T) {
	ranked := []string{"a", "b", "c", "d", "e", "f"}
	var s Scores
	ranks := [3]int{s.add(ranked, []string{"b", "e"}), s.add(ranked, []string{"f"}), s.add(ranked, []string{"z"})}
	off := math.Abs(s.Recall3-0.5/3) + math.Abs(s.Recall5-1.0/3) + math.Abs(s.MRR-(1.0/2+1.0/6)/3)
	if ranks != [3]int{2, 6, 0} || off > 1e-9 || s.Misses != (Share{2, 3}) {
		t.Errorf("%v, %+v", ranks, s)
	}
}

func TestRetrievalSeesOnlyTheParent(t *testing.T) {
	r := testenv.NewRepo(t, testenv.Files{"a.py": "pass\n", "b.py": "def author(): pass\n"})
	r.Commit("Zebra\n\nCo-authored-by: Test <test@example.invalid>", testenv.Files{"a.py": "zebra = 1\n", "new.py": ""})
	r.Commit("Docs only, with a blob that this clone lacks", testenv.Files{"README.md": "hello\n"})
	lost := r.Git("rev-parse", "HEAD:README.md")
	r.Commit("Zebra", testenv.Files{"a.py": "zebra = 2\n"})
	if err := os.Remove(filepath.Join(r.Dir, ".git", "objects", lost[:2], lost[2:])); err != nil {
		t.Fatal(err)
	}
	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	report, err := Retrieval(t.Context(), repo, 10)
	if err != nil || len(report.Searches) != 2 {
		t.Fatalf("%+v, %v", report, err)
	}
	if later, first := report.Searches[0], report.Searches[1]; later.PawlRank != 1 || later.BM25Rank != 1 || first.PawlRank != 0 || first.BM25Rank != 0 || len(first.Files) != 1 {
		t.Errorf("%+v", report.Searches)
	}
}

package repomap

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pawl/pkg/git"
	"pawl/pkg/internal/property"
	"pawl/pkg/internal/testenv"
)

func openRepo(t testing.TB, dir string) *git.Repo {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return repo
}

func mapAt(t testing.TB, x *Index, commit string) *Map {
	t.Helper()
	m, err := x.At(t.Context(), git.Hash(commit))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func headOf(t testing.TB, r *testenv.Repo) *Map {
	t.Helper()
	return mapAt(t, New(openRepo(t, r.Dir), ""), r.Git("rev-parse", "HEAD"))
}

func reasonsFor(r *Ranking, path string) (signals []Signal) {
	for _, hit := range r.Top(100) {
		for _, reason := range hit.Reasons {
			if hit.Path == path {
				signals = append(signals, reason.Signal)
			}
		}
	}
	return signals
}

var shop = testenv.Files{
	"shop/billing.py":       "from shop import money\ndef send_reminder(invoice): pass\n",
	"shop/money.py":         "def cents(x): pass\n",
	"shop/rate_limiter.py":  "pass\n",
	"shop/schema.sql":       "create table t;\n",
	"shop/other.py":         "pass\n",
	"tests/test_billing.py": "assert True\n",
	"docs/guide.md":         "Send a reminder for an invoice.\n",
}

func TestEachSignalFindsItsFile(t *testing.T) {
	r := testenv.NewRepo(t, shop)
	r.Commit("Track dunning", testenv.Files{"shop/billing.py": shop["shop/billing.py"] + "\n", "shop/schema.sql": "create table u;\n"})
	m := headOf(t, r)
	for _, c := range []struct {
		text, first, also string
		by                Signal
	}{
		{"Send reminders sooner", "shop/billing.py", "shop/billing.py", Symbol},
		{"Send reminders sooner", "shop/billing.py", "docs/guide.md", Text},
		{"Send reminders sooner", "shop/billing.py", "tests/test_billing.py", Pair},
		{"Send reminders sooner", "shop/billing.py", "shop/money.py", Import},
		{"Send reminders sooner", "shop/billing.py", "shop/schema.sql", CoChange},
		{"Raise the rate limit", "shop/rate_limiter.py", "shop/rate_limiter.py", Path},
		{"More dunning", "shop/billing.py", "shop/schema.sql", History},
		{`File "C:\app\shop\other.py", line 3`, "shop/other.py", "shop/other.py", Named},
	} {
		ranking := m.Rank(c.text)
		if paths := ranking.Paths(); paths[0] != c.first || !slices.Contains(reasonsFor(ranking, c.also), c.by) {
			t.Errorf("%q, by %s: %+v", c.text, c.by, ranking.Top(10))
		}
	}
	if paths := m.Rank("the zebra").Paths(); len(paths) > 0 {
		t.Errorf("nothing matches, yet %v", paths)
	}
}

func TestBaselineIsTheTextbookFormula(t *testing.T) {
	m := headOf(t, testenv.NewRepo(t, testenv.Files{"cat.md": "cat dog dog", "b.md": "dog", "c.md": "fox"}))
	// The name counts as a word, so cat is two of this file's four, in one file of three, whose mean length is two.
	want := math.Log(1+2.5/1.5) * 2 * 2.2 / (2 + 1.2*(0.25+0.75*4/2))
	if hits := m.Baseline("cats").Top(5); len(hits) != 1 || hits[0].Score != rounded(want) {
		t.Errorf("%+v, want %.2f", hits, want)
	}
}

func TestSmallRepoIsListedWhole(t *testing.T) {
	code := "package p\n\nfunc Open() {}\n"
	m := headOf(t, testenv.NewRepo(t, testenv.Files{"b.go": code, "b_test.go": code, "a.md": "", "go.sum": "", "vendor/x.go": code, "logo.png": ""}))
	if got := m.Rank("").Outline(1000); got != "a.md\nb.go: Open\nb_test.go\n" {
		t.Errorf("%q", got)
	}
	if got := m.Rank("open").Outline(1000); got != relevantHeading+"b.go: Open\nb_test.go\n"+othersHeading+"a.md\n" {
		t.Errorf("%q", got)
	}
}

func TestOutlineFitsAnyBudget(t *testing.T) {
	files := testenv.Files{"z/deep/billing/invoice.go": "package p\n\nfunc Open() {}\n"}
	for i := range 300 {
		files[fmt.Sprintf("src/p%d/f%d.go", i%20, i)] = "package p\n\nfunc Other() {}\n"
	}
	ranking := headOf(t, testenv.NewRepo(t, files)).Rank("Fix the invoices")
	property.Check(t, func(t *rapid.T) {
		budget := rapid.IntRange(0, 12<<10).Draw(t, "budget")
		got := ranking.Outline(budget)
		if len(got) > budget || budget >= 200 && !strings.Contains(got, "invoice.go: Open") || budget >= 200 && budget < 4000 && !strings.Contains(got, "Not listed") {
			t.Fatalf("%d bytes: %.300s", len(got), got)
		}
	})
}

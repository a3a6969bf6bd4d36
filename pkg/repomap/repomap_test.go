package repomap

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
)

type tree struct {
	paths []string
	reads int
}

func (t *tree) Paths() []string { return t.paths }

func (t *tree) Read(context.Context, string) ([]byte, error) {
	t.reads++
	return []byte("package p\n\nfunc Open() {}\n"), nil
}

func largeTree() *tree {
	t := &tree{paths: []string{"z/deep/billing/invoice.go"}}
	for i := range 20_000 {
		t.paths = append(t.paths, fmt.Sprintf("src/p%d/f%d.go", i%100, i))
	}
	return t
}

func TestSmallRepoIsListedWhole(t *testing.T) {
	src := &tree{paths: []string{"b.go", "b_test.go", "a.md", "go.sum", "vendor/x.go", "logo.png"}}
	if got, err := Outline(t.Context(), src, 1000, ""); err != nil || got != "a.md\nb.go: Open\nb_test.go\n" {
		t.Errorf("%q, %v", got, err)
	}
}

func TestLargeRepoFitsTheBudget(t *testing.T) {
	for _, budget := range []int{0, 30, 200, 24 << 10} {
		src := largeTree()
		got, err := Outline(t.Context(), src, budget, "Fix the invoices")
		if err != nil || len(got) > budget || src.reads > strings.Count(got, "\n") {
			t.Errorf("budget %d: %d bytes, %d reads, %v", budget, len(got), src.reads, err)
		}
		if budget >= 200 && (!strings.Contains(got, "invoice.go: Open") || !strings.Contains(got, "Not listed")) {
			t.Errorf("budget %d: %.300s", budget, got)
		}
	}
}

var samples = map[string]string{
	"a.go":   "func A[T any]() {}\nfunc no() {}\nfunc (x *A) B() {}\nconst (\n\tC = 1\n\tno = 2\n)\n\tvar No int\n",
	"a.py":   "class A:\n    def B(self):\n        def no(): pass\n    def _no(self): pass\nasync def C(): pass\n",
	"a.ts":   "export default async function A() {}\r\nfunction no() {}\nexport const enum B {}\nexport { no as C }\n",
	"a.js":   "exports.A = 1\nmodule.exports = {\n  B,\n  C: no,\n}\n",
	"a.rs":   "pub struct A;\n    pub const fn B() {}\nfn no() {}\npub(crate) fn no() {}\npub const C: u8 = 1;\n",
	"a.java": "public final class A {\n  public static List<X> B(int no) {}\n  private void no() {}\n  public int C;\n",
	"a.cs":   "public record struct A(int no);\n  public async Task<X> B<T>(T no)\n  public int C { get; }\n",
	"a.sh":   "A() {\nfunction B {\n_no() {\nC () {\n",
}

func TestSymbols(t *testing.T) {
	for file, text := range samples {
		if got := Symbols(file, []byte(text)); !slices.Equal(got, []string{"A", "B", "C"}) {
			t.Errorf("%s: %v", file, got)
		}
	}
}

func FuzzSymbols(f *testing.F) {
	for file, text := range samples {
		f.Add(file, text)
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		for _, symbol := range Symbols(file, []byte(text)) {
			if symbol == "" || !strings.Contains(text, symbol) {
				t.Fatalf("made up %q", symbol)
			}
		}
	})
}

func BenchmarkOutline(b *testing.B) {
	src := largeTree()
	for b.Loop() {
		_, _ = Outline(b.Context(), src, 24<<10, "Send overdue invoices by mail, with a reminder after a week")
	}
}

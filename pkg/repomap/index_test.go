package repomap

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pawl/pkg/internal/testenv"
)

const question = "Send reminders, in cents"

func sameRanking(t *testing.T, got, want *Map) {
	t.Helper()
	if a, b := got.Rank(question), want.Rank(question); !reflect.DeepEqual(a.Top(100), b.Top(100)) || a.Outline(4096) != b.Outline(4096) {
		t.Errorf("got %+v\nwant %+v", a.Top(100), b.Top(100))
	}
}

func segmentsOf(x *Index) []string {
	names, _ := filepath.Glob(filepath.Join(x.dir, "*"))
	return names
}

func TestMovingTheTipEitherWayEqualsStartingAfresh(t *testing.T) {
	r := testenv.NewRepo(t, shop)
	repo := openRepo(t, r.Dir)
	x, first := New(repo, t.TempDir()), r.Git("rev-parse", "HEAD")
	before := mapAt(t, x, first)
	r.Git("mv", "shop/money.py", "shop/coins.py")
	r.Git("rm", "-q", "docs/guide.md")
	r.Commit(":tada: Nothing", nil)
	r.Commit("Empty", nil)
	second := r.Commit("Send dunning reminders", testenv.Files{"shop/billing.py": "def remind(): pass\n", "shop/other.py": "1\n"})
	known := len(x.cache.records)
	sameRanking(t, mapAt(t, x, second), headOf(t, r))
	if read := len(x.cache.records) - known; read != 5 {
		t.Errorf("read %d objects, for two new blobs and three commits", read)
	}
	// The index now knows the later commits, and must not let on.
	earlier := mapAt(t, x, first)
	if sameRanking(t, earlier, before); len(earlier.Rank("dunning").Paths()) > 0 {
		t.Error("later history leaked")
	}
}

func TestWarmIndexReadsNoBlob(t *testing.T) {
	r, root := testenv.NewRepo(t, shop), t.TempDir()
	head, blob := r.Git("rev-parse", "HEAD"), r.Git("rev-parse", "HEAD:shop/billing.py")
	cold := mapAt(t, New(openRepo(t, r.Dir), root), head)
	if err := os.Remove(filepath.Join(r.Dir, ".git", "objects", blob[:2], blob[2:])); err != nil {
		t.Fatal(err)
	}
	sameRanking(t, mapAt(t, New(openRepo(t, r.Dir), root), head), cold)
	if paths := headOf(t, r).Rank("billing").Paths(); !slices.Contains(paths, "shop/billing.py") {
		t.Errorf("a file whose blob is missing should still rank by its path: %v", paths)
	}
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	r, root := testenv.NewRepo(t, shop), t.TempDir()
	repo, head, want := openRepo(t, r.Dir), r.Git("rev-parse", "HEAD"), headOf(t, r)
	for _, damage := range []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func(data []byte) []byte { return data[:len(data)/2] },
		func(data []byte) []byte { data[len(data)/2]++; return data },
	} {
		x := New(repo, root)
		mapAt(t, x, head)
		damaged := segmentsOf(x)[0]
		data, _ := os.ReadFile(damaged)
		if err := os.WriteFile(damaged, damage(data), 0o600); err != nil {
			t.Fatal(err)
		}
		sameRanking(t, mapAt(t, New(repo, root), head), want)
		if now := segmentsOf(x); len(now) != 1 || now[0] == damaged {
			t.Errorf("the cache holds %v", now)
		}
	}
	notAFolder := filepath.Join(r.Dir, "docs", "guide.md")
	sameRanking(t, mapAt(t, New(repo, notAFolder), head), want)
}

func TestIndexesShareAFolderWhichStaysSmall(t *testing.T) {
	r, root := testenv.NewRepo(t, shop), t.TempDir()
	repo := openRepo(t, r.Dir)
	indexes := []*Index{New(repo, root), New(repo, root)}
	var head string
	for i := range mostSegments + 2 {
		head = r.Commit("Edit", testenv.Files{"shop/other.py": fmt.Sprintf("cents = %d\n", i)})
		var maps [4]*Map
		var callers sync.WaitGroup
		for c := range maps {
			callers.Go(func() { maps[c] = mapAt(t, indexes[c%2], head) })
		}
		if callers.Wait(); maps[0] != maps[2] {
			t.Fatal("two callers of one index each made a map")
		}
	}
	last := New(repo, root)
	if sameRanking(t, mapAt(t, last, head), headOf(t, r)); len(segmentsOf(last)) > mostSegments {
		t.Errorf("%d segments", len(segmentsOf(last)))
	}
}

func TestOnlySourceAndDocsAreRead(t *testing.T) {
	m := headOf(t, testenv.NewRepo(t, testenv.Files{
		"a.go": "zebra", "docs/b.txt": "zebra", "lib/c.txt": "zebra", "d.json": "zebra", "testdata/e.go": "zebra", "binary.c": "zebra\x00",
		"huge.js": strings.Repeat("zebra\n", largestSource/5), "packed.js": strings.Repeat("zebra;", 1000), "z.go": "zebra",
	}))
	if got := m.Rank("zebra").Paths(); !slices.Equal(got, []string{"a.go", "z.go", "docs/b.txt"}) {
		t.Error(got)
	}
}

func FuzzSegment(f *testing.F) {
	f.Add([]byte("\x01\x02\x08\x00\x00\x00id\x04\x00\x00\x00name"))
	f.Fuzz(func(t *testing.T, body []byte) {
		c := openCache("")
		c.loadRecords(body)
		for _, r := range c.records {
			if len(r.get(textField))+len(r.get(exportsField)) > len(body) {
				t.Fatal("a record outgrew its segment")
			}
		}
	})
}

// largeRepo has 20,000 source files of 4 KB.
func largeRepo(b *testing.B) (dir, head string) {
	r := testenv.NewRepo(b, nil)
	words := strings.Fields("open close read write user order invoice cache token retry queue limit parse render session mail price stock route audit")
	var script strings.Builder
	script.WriteString("commit refs/heads/large\ncommitter T <t@example.invalid> 0 +0000\ndata 0\n")
	for i := range 20_000 {
		text := "package p\n"
		for j := 0; len(text) < 4096; j++ {
			one, other := words[(i+j*7)%len(words)], words[(i/20+j*3)%len(words)]
			text += fmt.Sprintf("\n// It can %s the %s.\nfunc Do_%[1]s_%[2]s%[3]d(%[1]s string) error {\n\treturn %[2]s%[4]d(%[1]s)\n}\n", one, other, i, j)
		}
		fmt.Fprintf(&script, "M 644 inline src/p%d/f%d.go\ndata %d\n%s\n", i/100, i, len(text), text)
	}
	command := exec.Command("git", "-C", r.Dir, "fast-import", "--quiet")
	command.Stdin = strings.NewReader(script.String())
	if out, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return r.Dir, r.Git("rev-parse", "large")
}

func BenchmarkOutline(b *testing.B) {
	dir, head := largeRepo(b)
	repo, warm := openRepo(b, dir), b.TempDir()
	open := New(repo, warm)
	mapAt(b, open, head)
	for name, index := range map[string]func() *Index{
		"cold": func() *Index { return New(repo, b.TempDir()) },
		"warm": func() *Index { return New(repo, warm) },
		"open": func() *Index { return open },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mapAt(b, index(), head).Rank("Send overdue invoices by mail, and retry after a week").Outline(24 << 10)
			}
		})
	}
}

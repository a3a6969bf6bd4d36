package patch

import (
	"fmt"
	"strings"
	"testing"
)

const sample = `diff --git a/my calc.go b/my calc.go
index 1..2 100644
--- a/my calc.go
+++ b/my calc.go
@@ -7,2 +9,3 @@ func add
 keep
-return a + b
+return a - b
+++ looks like a header
diff --git a/old b/new name
rename from old
rename to new name
`

func TestParse(t *testing.T) {
	files := Parse(sample)
	if len(files) != 2 || files[0].Path != "my calc.go" || files[1].Path != "new name" || files[0].Added != 2 || files[0].Removed != 1 {
		t.Fatalf("got %+v", files)
	}
	want := "[{context 7 9 [{keep false}]} {removed 8 0 [{return a  false} {+ true} { b false}]} {added 0 10 [{return a  false} {- true} { b false}]} {added 0 11 [{++ looks like a header false}]}]"
	if got := fmt.Sprint(files[0].Lines[1:]); got != want {
		t.Errorf("got %s", got)
	}
}

// Marking words never changes a line's text, and no text of its own reaches the terminal as an escape.
func FuzzMarkedLinesKeepTheirText(f *testing.F) {
	f.Add("return a + b", "return a - b\x1b[2J")
	f.Fuzz(func(t *testing.T, before, after string) {
		Parse(before + after)
		if strings.Contains(before+after, "\n") {
			return
		}
		for i, line := range Parse("diff --git a/f b/f\n@@ -1 +1 @@\n-" + before + "\n+" + after + "\n")[0].Lines[1:] {
			var text string
			for _, span := range line.Spans {
				text += span.Text
			}
			if want := []string{before, after}[i]; text != want || strings.Contains(line.Coloured(), "\x1b[2J") {
				t.Errorf("got %q, want %q", text, want)
			}
		}
	})
}

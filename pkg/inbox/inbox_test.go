package inbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"pawl/pkg/internal/textfile"
)

var repos = []string{"calc", "web"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func inboxWith(t testing.TB, text string) Inbox {
	in := Inbox{Path: filepath.Join(t.TempDir(), "inbox.md"), Repos: repos}
	if err := os.WriteFile(in.Path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return in
}

func (in Inbox) archive(t testing.TB, idea Idea) {
	t.Helper()
	if err := in.Archive(idea, in.Path+".archive"); err != nil {
		t.Fatal(err)
	}
}

func content(path string) string { return string(must(os.ReadFile(path))) }

func show(ideas []Idea) string {
	var shown []string
	for _, idea := range ideas {
		shown = append(shown, fmt.Sprintf("%d %s%v %s", idea.Line, idea.Repo, idea.Context, idea.Text))
	}
	return strings.Join(shown, "¦")
}

var typed = map[string]string{
	"calc: one\n\n- a\n- web: b\n\ncalc: two\n- web: three":                 "1 calc[] one\n\n- a\n- web: b¦6 calc[] two¦7 web[] three",
	"Tidy:\n- calc: a\n- calc: b":                                           "1 calc[] Tidy:\n- calc: a\n- calc: b",
	"Today:\n\n- calc: one\n- web: two\n\nMonday\nweb: three\ncalc: four":   "1 calc[] Today:\n\n- calc: one¦4 web[] two¦6 web[] Monday\nweb: three¦8 calc[] four",
	"---\nstatus: draft\n---\n## web: Login\n- [x] done\n  - [ ] open":      "5 web[Login] done\n  - [ ] open",
	"\tweb: One\nwraps\n\n\tTwo <!-- private -->\n\n\t- a\n\n\tcalc: Three": "1 web[] One\nwraps¦4 [] Two\n\n- a¦8 calc[] Three",
	"# Ideas\n\n    - [x] done\n    - [ ] one":                              "4 [Ideas] one",
	"One\n\n\tweb: code\n\n\tmore code":                                     "1 [] One\n\n\tweb: code\n\n\tmore code",
	"•\tweb: one\nmore\n•\ttwo\n\nThree\n\n•\ta\n•\tb":                      "1 web[] one\nmore¦3 [] two¦5 [] Three\n\n•\ta\n•\tb",
	"CALC: One:\n\n- a\n- b\n\n```\nx\n\n<!-- y -->\n```\n\nTwo":            "1 calc[] One:\n\n- a\n- b\n\n```\nx\n\n<!-- y -->\n```¦12 [] Two",
	"# Ideas\n## Web\n### Login\nOne\n\ncalc: Two\n## Misc\nThree":          "4 web[Ideas Login] One¦6 calc[Ideas Login] Two¦8 [Ideas Misc] Three",
	"- one\n  - sub\n- [ ] web: two\n- [x] done\n-\n1. three":               "1 [] one\n  - sub¦3 web[] two¦6 [] three",
	"calc\n----\nOne.\n---\nAdd two\n---\nThree":                            "3 calc[] One.¦5 calc[] Add two¦7 calc[] Three",
	"One\n\n> quote\n\n| a |\n|---|\n\nTwo":                                 "1 [] One\n\n> quote\n\n| a |\n|---|¦8 [] Two",
	"<!-- a\n\nb -->\nOne <!-- c --> more `<!-- d -->`":                     "4 [] One more `<!-- d -->`",
	"<!-- a\n--> One\n\nStrip <!-- marks\n\nTwo\n<!-- b -->":                "2 [] One¦4 [] Strip <!-- marks¦6 [] Two",
	"calc: one\nweb: two\nmore\n\nnote: three":                              "1 calc[] one¦2 web[] two\nmore¦5 [] note: three",
	"<script> breaks\n\n**calc:** two":                                      "1 [] <script> breaks¦3 calc[] two",
	"---\ntags:\n  - a\n---\nOne":                                           "5 [] One",
	"- a\n\nOne\n\n  Two":                                                   "1 [] a¦3 [] One¦5 [] Two",
}

func TestWhatPeopleType(t *testing.T) {
	for text, want := range typed {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			if got := show(must(Parse(strings.ReplaceAll(text, "\n", newline), repos))); got != want {
				t.Errorf("%q with %q:\n got %q\nwant %q", text, newline, got, want)
			}
		}
	}
}

func TestUnreadableInbox(t *testing.T) {
	for text, says := range map[string]string{
		"One\n\n<!-- a\n\nTwo": "line 3: this comment", "One\n```\nx\n\nTwo": "line 2: this code block",
		"One\ncaf\xe9": "line 2 is not UTF-8", strings.Repeat("x", textfile.MaxSize+1): "1 MiB",
	} {
		in := inboxWith(t, text)
		_, readErr := in.Read()
		_, err := in.Append("More")
		if readErr == nil || err == nil || !strings.Contains(err.Error(), says) || content(in.Path) != text {
			t.Errorf("%.30q: %v, %v", text, readErr, err)
		}
	}
}

func TestEditsKeepTheEncoding(t *testing.T) {
	for _, e := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		in := inboxWith(t, must(e.NewEncoder().String("<!-- é -->\r\n\r\nCafé <!-- why -->\r\n- a\r\n\r\n# web\r\nTwo  ")))
		first := must(in.Read())[0]
		if added := must(in.Append("Thrée")); added.Repo != "" {
			t.Errorf("the new idea fell under %s", added.Repo)
		}
		in.archive(t, first)
		in.archive(t, first)
		if got := content(in.Path); got != must(e.NewEncoder().String("<!-- é -->\r\n\r\n# web\r\nTwo  \r\n\r\n# Ideas\r\n\r\nThrée\r\n")) {
			t.Errorf("%v: %q", e, got)
		}
		if got := content(in.Path + ".archive"); strings.Count(got, "Café <!-- why -->\n- a") != 1 {
			t.Errorf("archive: %q", got)
		}
	}
}

func TestEditedIdeaStays(t *testing.T) {
	idea := must(Parse("One\n", repos))[0]
	for _, now := range []string{"One\n- and more\n", "One more\n", ""} {
		in := inboxWith(t, now)
		if in.archive(t, idea); content(in.Path) != now || !strings.Contains(content(in.Path+".archive"), "One") {
			t.Errorf("%q became %q", now, content(in.Path))
		}
	}
}

func TestSaveDuringCutIsKept(t *testing.T) {
	for name, save := range map[string]func(path string) error{
		"in place": func(path string) error { return os.WriteFile(path, []byte("new cut old"), 0o600) },
		"by rename": func(path string) error {
			_ = os.WriteFile(path+"~", []byte("new cut old"), 0o600)
			return os.Rename(path+"~", path)
		},
	} {
		in := inboxWith(t, "cut old")
		saveOnce := sync.OnceValue(func() error { return save(in.Path) })
		err := rewrite(in.Path, func(data []byte) ([]byte, error) {
			return []byte(strings.Replace(string(data), "cut ", "", 1)), saveOnce()
		})
		if left := must(os.ReadDir(filepath.Dir(in.Path))); err != nil || content(in.Path) != "new old" || len(left) != 1 {
			t.Errorf("%s: %q, %v, %v", name, content(in.Path), left, err)
		}
	}
}

func TestAppendsDuringArchiving(t *testing.T) {
	in := inboxWith(t, "a\n\nb\n\nc\n\nd\n")
	planned := must(in.Read())
	var writers sync.WaitGroup
	for i := range 12 {
		writers.Go(func() { must(in.Append(fmt.Sprint("new ", i))) })
	}
	for _, idea := range planned {
		in.archive(t, idea)
	}
	writers.Wait()
	if left := must(in.Read()); len(left) != 12 || strings.Count(show(left), "new ") != 12 {
		t.Error(show(left))
	}
}

func TestAppendedTextIsOneIdea(t *testing.T) {
	in := inboxWith(t, "- bare")
	for i, text := range []string{"- list", "a\n\nb", "<!-- open", "x <!-- y --> z", "# title", "```\ncode", "a\n===", "---", "> q", "a:\n- b"} {
		must(in.Append(text))
		if ideas := must(in.Read()); len(ideas) != i+2 || ideas[i+1].Text != text {
			t.Fatalf("%q: %q", text, show(ideas))
		}
	}
	if _, err := in.Append(" calc: "); err == nil {
		t.Error("an empty idea was accepted")
	}
}

// checkCuts holds that any one idea can be cut, with the others left as they were.
func checkCuts(t *testing.T, text string) {
	ideas, _ := Parse(text, repos)
	for i := range ideas {
		rest, err := Inbox{Repos: repos}.without(textfile.File{Text: text}, ideas, i)
		if err != nil || !strings.HasPrefix(rest, text[:ideas[i].start]) || !strings.HasSuffix(rest, strings.TrimLeft(text[ideas[i].end:], " \t\r\n")) {
			t.Fatalf("cutting %d of %q gave %q, %v", i, text, rest, err)
		}
	}
}

func TestAnyIdeaCanBeCut(t *testing.T) {
	for text := range typed {
		checkCuts(t, text)
	}
	lines := []string{"", "", "Do it.", "calc: x", "web: y", "- item", "1. step", "# web", "---", "<!-- c -->", "a <!-- c -->", "> q", "```\nx\n```",
		"- web: z", "\tcalc: t", "\tIndented.", "•\tpasted"}
	inboxes := rapid.SliceOfN(rapid.SampledFrom(lines), 2, 12)
	for seed := range 2000 {
		checkCuts(t, strings.Join(inboxes.Example(seed), "\n"))
	}
}

func FuzzParse(f *testing.F) {
	for text := range typed {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ideas, _ := Parse(text, repos)
		if !slices.IsSortedFunc(ideas, func(a, b Idea) int { return a.start - b.end }) || slices.ContainsFunc(ideas, func(idea Idea) bool { return idea.Text == "" }) {
			t.Fatal(show(ideas))
		}
	})
}

func BenchmarkParseAtLimit(b *testing.B) {
	for _, unit := range []string{"An idea.\n\n", "- ", "> ", "x <!-- ", "- a\n", "`a", "<!-- a -->\n"} {
		text := strings.Repeat(unit, textfile.MaxSize/len(unit))
		b.Run(unit, func(b *testing.B) {
			for b.Loop() {
				must(Parse(text, repos))
			}
		})
	}
}

func TestACommentThatOutlastsItsParagraphIsRefused(t *testing.T) {
	if _, err := Parse("One\n\nTwo <!-- private\n\nmore -->\n", repos); err == nil || !strings.HasPrefix(err.Error(), "line 3: this comment") {
		t.Error(err)
	}
}

package report

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	asHTML "github.com/yuin/goldmark/v2/renderer/html"

	"pawl/pkg/plain"
)

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{
		"# big", "1. one", "---", "[ ] todo", "[a]: /b", "![x](http://a/b) <img src=x> &amp; **b** _i_ ~~s~~", "a `b` `` c ``` <b> `",
		"snake_case_ _name", "`<b>` \\`<b>`", "a\n\n# b\x1b[2J", `[ "$x" = 1 ]`, "```go",
	} {
		f.Add(seed)
	}
	markdown := parser.New(parser.WithExtensions(extension.NewStrikethroughParser(), extension.NewTaskListItemParser(), extension.NewTableParser()))
	renderer := asHTML.New(asHTML.WithExtensions(extension.NewStrikethroughHTMLRenderer(), extension.NewTaskListItemHTMLRenderer(), extension.NewTableHTMLRenderer()))
	tags := regexp.MustCompile(`</?(ul|li|code)>`)
	bare := strings.NewReplacer("`", "", " ", "", "\n", "")
	f.Fuzz(func(t *testing.T, words string) {
		var page bytes.Buffer
		source := []byte("- " + text(words))
		if err := renderer.Render(&page, source, markdown.Parse(source)); err != nil {
			t.Fatal(err)
		}
		shown := tags.ReplaceAllString(page.String(), "")
		if strings.Contains(shown, "<") || bare.Replace(html.UnescapeString(shown)) != bare.Replace(plain.Line(words)) {
			t.Errorf("%q became %q, shown as %q", words, text(words), page.String())
		}
	})
}

func TestOrdinaryTextIsNotEscaped(t *testing.T) {
	const words = "Set max_daily_commits (see `a*b`, [ \"$x\" = 1 ]) & go > 2"
	if got := text(words); got != words {
		t.Errorf("got %q", got)
	}
}

func TestCellsAreNeverFormulas(t *testing.T) {
	for words, want := range map[string]string{
		"=1+1": "'=1+1", "\t@SUM(A1)": "'@SUM(A1)", "-2": "'-2", "＝1": "'＝1", "a;=1": "a;'=1", "a\r\n=1": "a =1", "a - b; c": "a - b; c", "": "",
	} {
		if got := cell(words); got != want {
			t.Errorf("cell(%q) = %q", words, got)
		}
	}
}

func TestSparklineTellsFewFromNone(t *testing.T) {
	if got := sparkline([]int{0, 1, 20, 40}) + sparkline([]int{0}); got != "·▁▄█·" {
		t.Errorf("got %q", got)
	}
}

package repomap

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pawl/pkg/lang"
)

// Each sample exports A, B and C, declares hidden without exporting it, and imports dep.
var samples = map[string]string{
	"a.go":   "import (\n\t\"x/dep\"\n)\nfunc A[T any]() {}\nfunc hidden() {}\nfunc (x *A) B[T any]() {}\nfunc (no[T]) No() {}\nconst (\n\tC = 1\n\tno = 2\n)\n\tvar No int\n",
	"a.py":   "\ufefffrom .dep import x\nclass A:\n    def B(self):\n        def hidden(): pass\n    def _no(self): pass\nasync def C(): pass\n",
	"a.ts":   "import {\n  x,\n} from '../dep.js'\nexport default async function A() {}\r\nfunction hidden() {}\nexport const enum B {}\nexport { no as C }\n",
	"a.js":   "const x = require(\"./dep\")\nclass No {\n  async hidden(x) {\nexports.A = 1\nmodule.exports = {\n  B,\n  C: no,\n}\n",
	"a.rs":   "use crate::dep::X;\npub struct A;\n    pub const fn B() {}\nfn no() {}\npub(crate) async fn hidden() {}\npub const C: u8 = 1;\n",
	"a.java": "import org.x.dep;\npublic final class A {\n  public A(int no) {}\n  public static List<X> B(int no) {}\n  private void hidden() {}\n  public int C;\n",
	"a.cs":   "using X.dep;\npublic record struct A(int no);\n  public async Task<X> B<T>(T no)\n  internal int hidden;\n  public int C { get; }\n",
	"a.sh":   ". ./src/dep.sh\nA() {\nfunction B {\n_hidden() {\nC () {\n",
}

func TestSymbolsAndImports(t *testing.T) {
	for file, text := range samples {
		found := scan(lang.Of(file, nil), []byte(text))
		if got := bytes.Join(found.exports(10), []byte(" ")); string(got) != "A B C" {
			t.Errorf("%s exports %s", file, got)
		}
		if !slices.ContainsFunc(found.symbols, func(s symbol) bool { return bytes.HasSuffix(s.name, []byte("hidden")) }) {
			t.Errorf("%s does not declare hidden", file)
		}
		if !slices.ContainsFunc(found.imports, func(module []byte) bool { return string(module) == "dep" }) {
			t.Errorf("%s imports %s", file, found.imports)
		}
	}
}

func TestSpellingsShareTheirTerms(t *testing.T) {
	termsOf := func(text string) []term {
		var c counter
		c.addText([]byte(text))
		return c.terms
	}
	for _, same := range [][]string{
		{"parseHTTPHeader", "parse_http_headers", "ParseHttpHeader", "PARSE_HTTP_HEADER"},
		{"handler", "handles", "handling", "“Handle”"},
		{"retry", "retries", "retried"},
		{"Größe", "größe"},
		{"ÜBER", "über"},
		{"发票", "发 票"},
	} {
		for _, other := range same[1:] {
			if want := termsOf(same[0]); len(want) == 0 || !slices.Equal(termsOf(other), want) {
				t.Errorf("%s and %s differ", same[0], other)
			}
		}
	}
}

func FuzzRecord(f *testing.F) {
	for file, text := range samples {
		f.Add(file, text)
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		var r recorder
		first := r.ofBlob(lang.Of(file, nil), len(text), []byte(text))
		for _, name := range first.exports() {
			if !strings.Contains(text, name) {
				t.Fatalf("made up %q", name)
			}
		}
		if again := r.ofBlob(lang.Of(file, nil), len(text), []byte(text)); !bytes.Equal(first, again) {
			t.Fatal("one blob's words leak into the next")
		}
	})
}

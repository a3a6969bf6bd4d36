package secret

import (
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/detect"
)

var scans = []struct {
	path, text string
	want       []Hit
}{
	{"a.py", "x = 1\n\nt = 'ghp_" + random + "'\n", []Hit{{3, "github-pat"}}},
	{"a.py", "t = 'ghp_" + random + "' # gitleaks:" + "allow", []Hit{{1, "github-pat"}}},
	{"gitleaks.toml", "t = 'ghp_" + random + "'", []Hit{{1, "github-pat"}}},
	{"a.py", "x = 1\r\nMY_API_KEY = \"" + random + "\"\r\n", []Hit{{2, "generic-api-key"}}},
	{"a.js", "const id = 'AKIA" + "IOSFODNN7QWERTY2'", []Hit{{1, "aws-access-token"}}},
	{"key.txt", "\n" + pem + "\n", []Hit{{2, "private-key"}}},
	{"store.p12", "", []Hit{{1, "pkcs12-file"}}},
	{"a.js", "const id = 'AKIA" + "IOSFODNN7EXAMPLE'", nil},
	{"a.py", "api_key = os.environ['API_KEY']\npassword = 'example-placeholder-value'\n", nil},
	{"go.sum", "api_key = \"" + random + "\"", nil},
}

func TestScan(t *testing.T) {
	for _, c := range scans {
		if got := Scan(c.path, c.text); !slices.Equal(got, c.want) {
			t.Errorf("%s, %.40q: got %v, want %v", c.path, c.text, got, c.want)
		}
	}
}

// This guards the lazy build against a new version of gitleaks that it does not understand.
func TestEveryRuleIsBuiltAsGitleaksBuildsIt(t *testing.T) {
	whole, err := detect.NewDetectorDefaultConfig()
	if err != nil || len(rules()) != len(whole.Config.Rules) {
		t.Fatalf("%d rules, %v", len(rules()), err)
	}
	for i, id := range whole.Config.OrderedRules {
		want, lazy := whole.Config.Rules[id], rules()[i]
		got := lazy.detector().Config.Rules[id]
		if !slices.Equal(lazy.keywords, want.Keywords) || got.Entropy != want.Entropy || got.SecretGroup != want.SecretGroup ||
			len(got.Allowlists) != len(want.Allowlists) || len(want.RequiredRules) > 0 || lazy.pattern() == nil {
			t.Errorf("%s differs", id)
		}
	}
}

func BenchmarkScan(b *testing.B) {
	text := strings.Repeat("def lookup(table, key):\n    return table.get(key, default_value(table))\n", 25)
	for b.Loop() {
		Scan("a.py", text)
	}
}

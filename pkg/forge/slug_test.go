package forge

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// These addresses are only parsed.
const (
	publicAPI     = "https://api.github.com"
	enterpriseAPI = "https://git.example.test/api/v3"
)

func TestSlugOfRemote(t *testing.T) {
	for _, c := range []struct{ api, remote, want string }{
		{publicAPI, "https://github.com/acme/calc.git", "acme/calc"},
		{publicAPI, "https://me:pw@GitHub.com/acme/calc.js/", "acme/calc.js"},
		{publicAPI, "git@github.com:acme/calc.git", "acme/calc"},
		{publicAPI, "github.com:/acme/calc", "acme/calc"},
		{publicAPI, "ssh://git@ssh.github.com:443/acme/calc.git", "acme/calc"},
		{enterpriseAPI, "git@git.example.test:acme/calc.git", "acme/calc"},
		{"https://api.acme.example.test", "https://acme.example.test/acme/calc", "acme/calc"},
		{"http://127.0.0.1:9", "https://github.com/acme/calc", "acme/calc"},
		{enterpriseAPI, "https://github.com/acme/calc", ""},
		{publicAPI, "https://git.example.test/acme/calc", ""},
		{publicAPI, "https://github.com.example.test/acme/calc", ""},
		{publicAPI, "https://github.com/acme/calc/more", ""},
		{publicAPI, "acme/calc", ""},
		{publicAPI, "/acme/calc.git", ""},
		{publicAPI, `C:\acme\calc`, ""},
	} {
		if slug, ok := SlugOfRemote(c.api, c.remote); ok != (c.want != "") || ok && slug.String() != c.want {
			t.Errorf("%s: %v, %v", c.remote, slug, ok)
		}
	}
}

func TestParseIssueURL(t *testing.T) {
	for address, want := range map[string]string{
		"https://github.com/acme/calc/issues/12":                      "acme/calc#12",
		"www.github.com/acme/calc/issues/12/?x=1#issuecomment-3":      "acme/calc#12",
		"https://github.com/acme/calc/pull/12/files":                  "is a pull request",
		"https://github.com@example.test/acme/calc/issues/12":         "is not the host",
		"https://github.com/acme/../issues/12":                        "not the address",
		"https://github.com/acme/calc%3Fx/issues/12":                  "not the address",
		"https://github.com/acme/calc/issues/0":                       "not the address",
		"https://github.com/acme/calc/issues/99999999999999999999999": "not the address",
		"https://github.com/acme/calc/issues":                         "not the address",
		"file://github.com/acme/calc/issues/12":                       "not the address",
		"":                                                            "not the address",
	} {
		ref, err := ParseIssueURL(publicAPI, address)
		got := ref.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: %s", address, got)
		}
	}
}

func FuzzAddressesNameOnlyARepository(f *testing.F) {
	f.Add("https://github.com/acme/calc/issues/12")
	f.Add("git@github.com:acme/calc.git")
	f.Fuzz(func(t *testing.T, text string) {
		check := func(slug Slug, ok bool) {
			if ok && (strings.ContainsAny(slug.Owner+slug.Name, "/?#%\\ ") || slug.Owner == ".." || slug.Name == "..") {
				t.Errorf("%q names %q", text, slug)
			}
		}
		ref, err := ParseIssueURL(publicAPI, text)
		check(ref.Slug, err == nil)
		check(SlugOfRemote(publicAPI, text))
	})
}

func TestInert(t *testing.T) {
	for _, want := range []string{
		"@|ann and (@|acme/team), @@|bob", "Fixes #|1, closes acme/calc#|22 and GH-|3", "resolves https://github.com/acme/calc/issues/|4",
		"noreply@pawl.invalid, C#, # a heading, a @ b", "&#|64;ann",
	} {
		if got := strings.ReplaceAll(Inert(strings.ReplaceAll(want, "|", "")), "\u200b", "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzInertLeavesNothingLive(f *testing.F) {
	f.Add("@a@b #1#2 GH-1 é@x")
	f.Fuzz(func(t *testing.T, text string) {
		got := Inert(text)
		if live().MatchString(got) || utf8.ValidString(text) && (!utf8.ValidString(got) || strings.ReplaceAll(got, "\u200b", "") != strings.ReplaceAll(text, "\u200b", "")) {
			t.Errorf("%q became %q", text, got)
		}
	})
}

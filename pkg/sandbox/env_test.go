package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pawl/pkg/proc"
)

func unconfined(t *testing.T, spec proc.Spec, policy Policy) proc.Spec {
	t.Helper()
	box, _ := New(Options{Mode: Off})
	spec, err := box.Confine(spec, policy)
	if err != nil || box.Active() {
		t.Fatalf("%v, %s", err, box.Describe())
	}
	return spec
}

func TestOnlyAllowedVariablesAreInherited(t *testing.T) {
	wanted := map[string]bool{
		"LANG": true, "LC_ALL": true, "https_proxy": true, "GOFLAGS": true, "JAVA_HOME": true, "npm_config_registry": true,
		"NAMED_API_KEY": true, "CARGO_REGISTRIES_X_INDEX": true,
		"GITHUB_TOKEN": false, "PAWL_TELEGRAM_TOKEN": false, "PAWL_HOME": false, "ANTHROPIC_API_KEY": false, "GIT_DIR": false,
		"SSH_AUTH_SOCK": false, "VIRTUAL_ENV": false, "PYTHONPATH": false, "PYTHONPYCACHEPREFIX": false, "PIP_TARGET": false,
		"npm_config__authToken": false, "npm_config__auth": false, "CARGO_REGISTRIES_X_TOKEN": false, "CARGO_TARGET_DIR": false,
		"POETRY_HTTP_BASIC_X_PASSWORD": false, "YARN_NPM_AUTH_IDENT": false, "GOOGLE_API_KEY": false, "ANYTHING_ELSE": false,
	}
	for name := range wanted {
		t.Setenv(name, "inherited")
	}
	spec := unconfined(t, proc.Spec{Shell: "x"}, Policy{PassEnv: []string{"NAMED_API_KEY", "PAWL_TELEGRAM_TOKEN"}})
	for name, want := range wanted {
		if _, got := spec.Getenv(name); got != want {
			t.Errorf("%s: inherited = %v", name, got)
		}
	}
}

func TestWithoutASandboxTheSpecWinsAndCachesStayTheUsers(t *testing.T) {
	t.Setenv("GOCACHE", "mine")
	t.Setenv("LANG", "C")
	spec := unconfined(t, proc.Spec{Shell: "x", Env: []string{"LANG=en", "PAWL_ROLE=plan"}}, Policy{Cache: t.TempDir()})
	for name, want := range map[string]string{"GOCACHE": "mine", "LANG": "en", "PAWL_ROLE": "plan", "PYTHONDONTWRITEBYTECODE": "1"} {
		if got, _ := spec.Getenv(name); got != want || spec.Shell != "x" {
			t.Errorf("%s = %q", name, got)
		}
	}
}

func TestVirtualenvAndRelativeFoldersLeavePath(t *testing.T) {
	venv, tools := t.TempDir(), t.TempDir()
	t.Setenv("VIRTUAL_ENV", venv+string(filepath.Separator))
	t.Setenv("PATH", strings.Join([]string{filepath.Join(venv, "bin"), ".", "", tools, filepath.Join(venv, "Scripts")}, string(os.PathListSeparator)))
	if path, _ := unconfined(t, proc.Spec{}, Policy{}).Getenv("PATH"); path != tools {
		t.Fatal(path)
	}
}

func TestUnknownModeIsRefused(t *testing.T) {
	if _, err := New(Options{Mode: "on"}); err == nil || !strings.Contains(err.Error(), "auto, required or off") {
		t.Fatal(err)
	}
}

func TestScrubKeepsSettingsAndDropsCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"@a:registry=https://r.invalid/\n//r.invalid/:_authToken=x\nfund=false\n": "@a:registry=https://r.invalid/\n\nfund=false\n",
		"index-url = https://u:p@r.invalid/simple":                                "index-url = https://r.invalid/simple",
		"<a><servers>\n<password>x</password></servers><mirrors/></a>":            "<a><mirrors/></a>",
		"  npmAuthToken: x\nnodeLinker: pnp":                                      "\nnodeLinker: pnp",
		"[user]\n\temail = a@b.invalid\n":                                         "[user]\n\temail = a@b.invalid\n",
	} {
		if got := string(scrub([]byte(text))); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestSeatbeltProfileFollowsTheRulesInOrder(t *testing.T) {
	rules := []rule{{path: `/a "b`, access: hidden}, {path: `/a "b/work`, access: writable}}
	args := seatbeltArgs(rules, "", false)
	profile := args[len(args)-1]
	deny := strings.Index(profile, `(deny file-read-data (subpath (param "P0")))`)
	allow := strings.Index(profile, `(allow file-write* (subpath (param "P1")))`)
	if deny < 0 || allow < deny || args[1] != `P0=/a "b` || strings.Contains(profile, "/a ") ||
		!strings.Contains(profile, seatbeltOffline) || strings.Count(profile, "(") != strings.Count(profile, ")") {
		t.Fatal(args)
	}
}

package drivers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pawl/pkg/agent"
	"pawl/pkg/config"
	"pawl/pkg/internal/realcli"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/sandbox"
)

// moveHome gives the rig an empty home, which its sandbox knows to be the user's.
func (r *rig) moveHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	box, err := sandbox.New(sandbox.Options{Mode: sandbox.Required})
	must(err)
	r.call.Box = box
	return home
}

// testStoredLogin keeps the dummy key where the CLI keeps a login, and has the agent try to change the user's settings.
func testStoredLogin(t *testing.T, r *rig) {
	const stored = "stored-" + realcli.Key
	url, provider := r.entry.Provider.BaseURL, config.Provider{}
	var settings string
	var files testenv.Files
	switch r.entry.Driver {
	case "opencode":
		settings, r.entry.Model = ".config/opencode/opencode.json", "own/scripted"
		files = testenv.Files{
			settings: `{"$schema":"https://opencode.ai/config.json","permission":{"bash":"ask"},"provider":{"own":{"npm":"@ai-sdk/openai-compatible",` +
				`"options":{"baseURL":"` + url + `"},"models":{"scripted":{}}}}}`,
			".config/opencode/.gitignore":     "node_modules\n",
			".local/share/opencode/auth.json": `{"own":{"type":"api","key":"` + stored + `"}}`,
		}
	case "claude":
		settings, r.entry.Env = ".claude/settings.json", map[string]string{"ANTHROPIC_BASE_URL": url}
		files = testenv.Files{settings: "{}", ".claude.json": "{}",
			".claude/.credentials.json": `{"claudeAiOauth":{"accessToken":"` + stored + `","expiresAt":4102444800000,"scopes":["user:inference"]}}`}
	case "codex":
		settings, r.entry.Args = ".codex/config.toml", []string{"-c", `model_provider="own"`, "-c",
			`model_providers.own={name="own",wire_api="responses",requires_openai_auth=true,base_url="` + url + `"}`}
		files = testenv.Files{settings: "\n", ".codex/auth.json": `{"OPENAI_API_KEY":"` + stored + `"}`}
	case "gemini":
		settings, r.entry.Env = ".gemini/settings.json", map[string]string{"GOOGLE_GEMINI_BASE_URL": url}
		files = testenv.Files{settings: `{"security":{"auth":{"selectedType":"gemini-api-key"}}}`, ".gemini/.env": "GEMINI_API_KEY=" + stored}
	case "copilot": // its login is good only at GitHub, so just the settings are checked
		settings, provider = ".copilot/settings.json", r.entry.Provider
		files = testenv.Files{settings: "{}"}
	}
	home := r.moveHome(t)
	files.Write(t, home)
	r.entry.Provider = provider
	r.repo.Write(testenv.Files{"edit-settings.sh": fmt.Sprintf("touch tried; echo >>'%s'\n", filepath.Join(home, settings))})

	result, _ := r.run(t)
	if _, err := os.Stat(filepath.Join(r.repo.Dir, "tried")); result.Answer != "Done." || err != nil {
		t.Fatalf("answer %q; the script's mark: %v", result.Answer, err)
	}
	if key := r.server.Requests()[0].Key; provider.APIKeyEnv == "" && key != stored {
		t.Errorf("the model got the key %q", key)
	}
	for name, text := range files {
		if now := string(read(filepath.Join(home, name))); now != text {
			t.Errorf("%s became %q", name, now)
		}
	}
}

func testNoLogin(t *testing.T, r *rig) {
	want := agent.Auth
	if r.entry.Driver == "opencode" { // it hides the models of a provider with no login
		r.entry.Model, want = "google/gemini-2.5-pro", agent.Model
	}
	r.moveHome(t)
	r.entry.Provider = config.Provider{}
	if result, _ := r.run(t); result.Failure != want {
		t.Errorf("failure %q, want %q", result.Failure, want)
	}
}

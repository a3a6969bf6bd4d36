package drivers_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/agent/drivers"
	"pawl/pkg/config"
	"pawl/pkg/task"
)

// awkwardPrompt is 200 KB that no command line would carry.
var awkwardPrompt = strings.Repeat("Say \"hi\" & 'bye' to %PATH% | $HOME `x` \\ naïve 語\n", 4000)

func forEachDriver(t *testing.T, test func(t *testing.T, driver string)) {
	for _, driver := range append([]string{"command"}, clis...) {
		t.Run(driver, func(t *testing.T) { test(t, driver) })
	}
}

func TestPromptArrivesOnStdinByteForByte(t *testing.T) {
	forEachDriver(t, func(t *testing.T, driver string) {
		call := newCall(t, task.RoleImplement)
		call.Prompt = awkwardPrompt + "\r\n"
		given := observe(t, standIn{}.entry(t, driver), call)
		if string(given.Prompt) != call.Prompt {
			t.Errorf("got %d bytes of %d", len(given.Prompt), len(call.Prompt))
		}
		// cmd.exe, which starts npm's shims on Windows, takes 8,191 characters in a command line or a variable.
		for _, text := range append(given.Env, strings.Join(given.Args, `" "`)) {
			if len(text) > 7000 && !strings.HasPrefix(strings.ToUpper(text), "PATH=") {
				t.Errorf("%d characters in %.40s", len(text), text)
			}
		}
	})
}

func TestInheritedPWDIsNotTrusted(t *testing.T) {
	checkout := t.TempDir()
	t.Setenv("PWD", checkout)
	forEachDriver(t, func(t *testing.T, driver string) {
		call := newCall(t, task.RoleImplement)
		standIn{Write: true}.agent(t, driver).Run(t.Context(), call)
		strays, _ := os.ReadDir(checkout)
		if _, err := os.Stat(filepath.Join(call.Dir, "hello.txt")); err != nil || len(strays) > 0 {
			t.Errorf("in the workspace: %v; in the checkout: %v", err, strays)
		}
	})
}

func TestKeyArrivesOnlyIfTheEntryNamesIt(t *testing.T) {
	const inherited, named = "inherited-" + "secret", "named-" + "secret"
	for name := range strings.FieldsSeq("ANTHROPIC_API_KEY OPENAI_API_KEY CODEX_API_KEY GEMINI_API_KEY GOOGLE_API_KEY GITHUB_TOKEN GH_TOKEN " +
		"COPILOT_ALLOW_ALL GEMINI_CLI_TRUST_WORKSPACE PAWL_TELEGRAM_TOKEN") {
		t.Setenv(name, inherited)
	}
	t.Setenv("MY_KEY", named)
	forEachDriver(t, func(t *testing.T, driver string) {
		for name, test := range map[string]struct {
			provider config.Provider
			pass     []string
			want     bool
		}{
			"unnamed":     {},
			"own server":  {provider: config.Provider{BaseURL: "http://model.invalid"}},
			"api_key_env": {provider: config.Provider{APIKeyEnv: "MY_KEY"}, want: true},
			"pass_env":    {pass: []string{"MY_KEY"}, want: true},
		} {
			entry := standIn{}.entry(t, driver)
			entry.Model, entry.Provider, entry.PassEnv = "vendor/model", test.provider, test.pass
			given := observe(t, entry, newCall(t, task.RoleImplement))
			env := strings.Join(given.Env, "\n")
			if strings.Contains(env, inherited) || strings.Contains(env, named) != test.want {
				t.Errorf("%s: the environment is\n%s", name, env)
			}
			if strings.Contains(strings.Join(given.Args, " ")+given.Files, named) {
				t.Errorf("%s: the key is in an argument or a file", name)
			}
		}
	})
}

func TestEntryAndCallReachTheCLI(t *testing.T) {
	forEachCLI(t, func(t *testing.T, driver string) {
		entry, call := standIn{}.entry(t, driver), newCall(t, task.RoleImplement)
		entry.Model, entry.Args, entry.Env["EXTRA"], call.Model = "first", []string{"--extra"}, "yes", "fallback"
		given := observe(t, entry, call)
		if !slices.Contains(given.Args, "fallback") || slices.Contains(given.Args, "first") ||
			!slices.Contains(given.Args, "--extra") || !slices.Contains(given.Env, "EXTRA=yes") {
			t.Errorf("arguments %q, environment %q", given.Args, given.Env)
		}
		everything := strings.ReplaceAll(strings.Join(slices.Concat(given.Args, given.Env), " ")+given.Files, `","`, " ")
		for _, command := range agent.DenyList() {
			if !strings.Contains(everything, command) {
				t.Errorf("no rule for %q", command)
			}
		}
	})
}

func TestEndsWithoutAResult(t *testing.T) {
	forEachDriver(t, func(t *testing.T, driver string) {
		hanging := standIn{Hang: true}.agent(t, driver)
		expect := func(want agent.Failure, mend string, result agent.Result) {
			t.Helper()
			if result.Failure != want || !strings.Contains(result.Detail, mend) || result.Usage != (agent.Usage{}) {
				t.Errorf("got %+v, want %s and %q", result, want, mend)
			}
		}
		call := newCall(t, task.RoleImplement)
		call.Silence = 50 * time.Millisecond
		expect(agent.Silent, "timeouts.silence", hanging.Run(t.Context(), call))

		call.Silence, call.Timeout = 0, 50*time.Millisecond
		expect(agent.Timeout, "timeouts.agent", hanging.Run(t.Context(), call))

		call.Timeout = time.Minute
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		expect(agent.Cancelled, "stopped", hanging.Run(ctx, call))

		entry := hanging.Entry()
		entry.Provider.APIKeyEnv = "PAWL_NO_SUCH_KEY"
		expect(agent.Auth, "PAWL_NO_SUCH_KEY", newAgent(t, entry).Run(t.Context(), call))

		for _, program := range []string{"pawl-no-such-program", "./relative"} {
			entry.Command = []string{program}
			expect(agent.Missing, "agents.mine.command", newAgent(t, entry).Run(t.Context(), call))
		}
	})
}

func TestEntriesThatStartNothing(t *testing.T) {
	for _, entry := range []config.Agent{{Driver: "command"}, {Driver: "clawed"}} {
		if _, err := drivers.New("mine", entry); err == nil || !strings.Contains(err.Error(), "drivers.yaml: agents.mine") {
			t.Errorf("%+v: %v", entry, err)
		}
	}
	person := newAgent(t, config.Agent{Driver: "handoff"})
	if result := person.Run(t.Context(), newCall(t, task.RoleReview)); !person.Capabilities().Handoff || result.Failure != agent.Missing {
		t.Errorf("got %+v", result)
	}
}

func TestInstalledLooksOnlyInAbsoluteFolders(t *testing.T) {
	bin, repo := t.TempDir(), t.TempDir()
	for _, extension := range []string{"", ".cmd"} {
		must(os.WriteFile(filepath.Join(bin, "claude"+extension), nil, 0o755))
		must(os.WriteFile(filepath.Join(repo, "codex"+extension), nil, 0o755))
	}
	t.Chdir(repo)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+".")
	if found := drivers.Installed(); len(found) != 1 || found[0].Driver != "claude" || filepath.Dir(found[0].Path) != bin || found[0].Model == "" {
		t.Errorf("got %+v", found)
	}
}

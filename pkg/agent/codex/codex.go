// Package codex drives OpenAI's Codex CLI.
package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/agent"
)

const keyVariable = "CODEX_API_KEY"

const baseConfig = `approval_policy = "never"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
agents.enabled = false
shell_environment_policy.exclude = ["` + keyVariable + `"]
features = { apps = false, hooks = false, plugins = false, remote_plugin = false, api_key_model_discovery = false, daemon_auto_start = false, daemon_updates = false }
`

const providerConfig = `model_provider = "pawl"
model_providers.pawl = { name = "pawl", base_url = %s, env_key = "` + keyVariable + `", wire_api = "responses" }
`

// Driver returns the driver.
func Driver() agent.Driver {
	return agent.Driver{
		Name:          "codex",
		Install:       "npm install -g @openai/codex",
		Login:         "codex login",
		Capabilities:  agent.Capabilities{ReadOnly: true, DenyList: true, Tokens: true, Resume: true},
		ListModels:    []string{"debug", "models", "--bundled"},
		ReadModels:    readModels,
		Conversations: "sessions",
		Launch:        launch,
		NewReader:     func(s *agent.Session) agent.Reader { return reader{s} },
	}
}

// launch gives Codex a home of its own for the call, because deny rules can only come from there.
// That home trusts no project, and shares nothing with the user's but the login.
func launch(r agent.Request) (agent.Launch, error) {
	config := baseConfig
	if r.BaseURL != "" {
		config += fmt.Sprintf(providerConfig, agent.JSON(r.BaseURL))
	}
	var rules strings.Builder
	for _, command := range agent.DenyList() {
		fmt.Fprintf(&rules, "prefix_rule(pattern=%s, decision=\"forbidden\")\n", agent.JSON(strings.Fields(command)))
	}
	l := agent.Launch{
		Args: slices.Concat([]string{"exec", "--json", "--skip-git-repo-check", "--cd", r.Dir},
			sandboxArgs(r), agent.Option("--model", r.Model), r.Args, sessionArgs(r), []string{"-"}),
		Files:         map[string]string{"config.toml": config, "rules/pawl.rules": rules.String()},
		LockWorkspace: r.ReadOnly(),
	}
	l.Setenv("CODEX_HOME", r.Scratch)
	l.Setenv(keyVariable, r.APIKey)
	if r.APIKey == "" {
		l.Links = map[string]string{"auth.json": filepath.Join(r.Folder("CODEX_HOME", ".codex"), "auth.json")}
	}
	return l, nil
}

func sessionArgs(r agent.Request) []string {
	if !r.Kept() {
		return []string{"--ephemeral"}
	}
	return agent.Option("resume", r.Session.ID)
}

// sandboxArgs uses Codex's own sandbox only where Pawl's is absent, as one does not start inside the other everywhere.
func sandboxArgs(r agent.Request) []string {
	switch {
	case r.Sandboxed:
		return []string{"--sandbox", "danger-full-access"}
	case r.ReadOnly():
		return []string{"--sandbox", "read-only"}
	}
	return append([]string{"--sandbox", "workspace-write"}, agent.Option("--add-dir", r.Policy.Cache)...)
}

func readModels(output string) []string {
	var catalog struct {
		Models []struct{ Slug, Visibility string }
	}
	agent.Decode([]byte(output), &catalog)
	var models []string
	for _, model := range catalog.Models {
		if model.Visibility != "hide" {
			models = append(models, model.Slug)
		}
	}
	return models
}

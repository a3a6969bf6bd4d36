// Package agy drives Google's Antigravity CLI. It follows the published contract of version 1.5, and has not been
// run against the program.
package agy

import (
	"path/filepath"
	"slices"

	"pawl/pkg/agent"
)

const settingsFile = "settings.json"

type settings struct {
	ModelProvider string `json:"modelProvider,omitempty"`
	Permissions   struct {
		Deny []string `json:"deny"`
	} `json:"permissions"`
}

// Driver returns the driver.
func Driver() agent.Driver {
	return agent.Driver{
		Name:         "agy",
		Install:      "https://github.com/google-antigravity/antigravity-cli",
		Login:        "start `agy` once",
		Capabilities: agent.Capabilities{DenyList: true, Tokens: true, Resume: true, Withhold: []string{".agents", ".agent"}},
		Launch:       launch,
		NewReader:    func(s *agent.Session) agent.Reader { return reader{s} },
	}
}

func launch(r agent.Request) (agent.Launch, error) {
	var config settings
	config.Permissions.Deny = agent.DenyRules("command(%s)")
	if r.ReadOnly() {
		config.Permissions.Deny = []string{"command(*)", "write_file(*)"}
	}
	if r.APIKey != "" {
		config.ModelProvider = "gemini"
	}
	args := []string{"--output-format", "stream-json", "--disable-slash-commands", "--add-dir", r.Dir, "--settings", filepath.Join(r.Scratch, settingsFile)}
	if !r.ReadOnly() {
		// A tool that needs approval would end the run. Deny rules outlast this flag.
		args = append(args, "--dangerously-skip-permissions")
	}
	shared := filepath.Join(r.Home, ".gemini")
	state := filepath.Join(shared, "antigravity-cli")
	l := agent.Launch{
		Args:          slices.Concat(args, agent.Option("--conversation", r.Session), agent.Option("--model", r.Model), r.Args),
		Env:           []string{"AGY_CLI_DISABLE_AUTO_UPDATE=true"},
		Files:         map[string]string{settingsFile: agent.JSON(config)},
		State:         []string{state},
		Settings:      append(agent.Under(state, "settings.json hooks.json mcp_config.json plugins skills"), shared),
		LockWorkspace: r.ReadOnly(),
	}
	l.Setenv("GEMINI_API_KEY", r.APIKey)
	l.Setenv("GOOGLE_GEMINI_BASE_URL", r.BaseURL)
	return l, nil
}

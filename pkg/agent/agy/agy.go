// Package agy drives Google's Antigravity CLI. It follows the published contract of version 1.5, and has not been
// run against the program.
package agy

import (
	"path/filepath"
	"slices"

	"pawl/pkg/agent"
	"pawl/pkg/agent/acp"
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
		NewReader:    newReader,
		NewTalker:    acp.Dialect{NewReader: newReader}.NewTalker,
	}
}

func newReader(s *agent.Session) agent.Reader { return reader{s} }

func roleArgs(r agent.Request) []string {
	if r.Supervisor != nil {
		return []string{"acp"}
	}
	args := append(agent.Option("--conversation", r.Session.ID), "--output-format", "stream-json", "--disable-slash-commands", "--add-dir", r.Dir)
	if r.ReadOnly() {
		return args
	}
	// A tool that needs approval would end the run. Deny rules outlast this flag.
	return append(args, "--dangerously-skip-permissions")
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
	shared := filepath.Join(r.Home, ".gemini")
	state := filepath.Join(shared, "antigravity-cli")
	l := agent.Launch{
		Args:          slices.Concat(roleArgs(r), []string{"--settings", filepath.Join(r.Scratch, settingsFile)}, agent.Option("--model", r.Model), r.Args),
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

// Package opencode drives opencode (https://opencode.ai).
package opencode

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/agent"
	"pawl/pkg/agent/acp"
)

const (
	// ownName names Pawl's opencode agent and provider, whose settings then merge with none of the user's.
	ownName     = "pawl"
	keyVariable = "PAWL_PROVIDER_KEY"
)

// Driver returns the driver.
func Driver() agent.Driver {
	return agent.Driver{
		Name:         "opencode",
		DefaultModel: "google/gemini-3.1-flash-lite",
		Install:      "npm install -g opencode-ai",
		Login:        "opencode auth login",
		Capabilities: agent.Capabilities{
			ReadOnly: true, DenyList: true, Tokens: true, Cost: true, Resume: true,
			Withhold: []string{".opencode", "opencode.json", "opencode.jsonc"},
		},
		ListModels: []string{"models", "--pure"},
		ReadModels: strings.Fields,
		Launch:     launch,
		NewReader:  newReader,
		NewTalker:  acp.Dialect{NewReader: newReader}.NewTalker,
		Tally:      tally,
		ReadTally:  readTally,
	}
}

func newReader(s *agent.Session) agent.Reader { return &reader{session: s} }

func roleArgs(r agent.Request, model string) []string {
	if r.Supervisor != nil {
		return []string{"acp", "--cwd", r.Dir}
	}
	// A title saves a model call.
	return slices.Concat([]string{"run", "--format", "json", "--title", ownName, "--agent", ownName, "--dir", r.Dir},
		agent.Option("--session", r.Session.ID), agent.Option("--model", model))
}

func launch(r agent.Request) (agent.Launch, error) {
	if r.Model == "" && r.APIKey != "" {
		return agent.Launch{}, errors.New("opencode needs a model to go with its provider; add `model` to its entry in drivers.yaml")
	}
	model := r.Model
	disabled := []string{"AUTOUPDATE", "LSP_DOWNLOAD", "PROJECT_CONFIG", "CLAUDE_CODE", "EXTERNAL_SKILLS"}
	if r.BaseURL != "" {
		model = ownName + "/" + model
		// Otherwise these stay: the built-in plugins are what log in to subscriptions.
		disabled = append(disabled, "MODELS_FETCH", "DEFAULT_PLUGINS")
	}
	settings := filepath.Join(r.Folder("XDG_CONFIG_HOME", ".config"), "opencode")
	l := agent.Launch{
		// Only the log tells of an error while opencode retries.
		Args: slices.Concat(roleArgs(r, model), []string{"--pure", "--print-logs", "--log-level", "ERROR"}, r.Args),
		State: []string{
			filepath.Join(r.Folder("XDG_DATA_HOME", ".local", "share"), "opencode"),
			filepath.Join(r.Folder("XDG_STATE_HOME", ".local", "state"), "opencode"),
		},
		Settings: []string{settings},
	}
	if _, err := os.Stat(filepath.Join(settings, ".gitignore")); err != nil && r.Sandboxed {
		// On its first start ever, opencode must write that file. It gets another folder to write it in.
		l.Setenv("XDG_CONFIG_HOME", r.Scratch)
		if files, _ := fs.Glob(os.DirFS(settings), "opencode.json*"); len(files) > 0 {
			l.Setenv("OPENCODE_CONFIG", filepath.Join(settings, files[0]))
		}
	}
	if r.Session.ID != "" {
		moveSession(r, &l)
	}
	if r.Supervisor != nil {
		// For ACP, opencode opens a port, through which any local program could otherwise allow a call.
		l.Setenv("OPENCODE_SERVER_PASSWORD", rand.Text())
	}
	for _, feature := range disabled {
		l.Setenv("OPENCODE_DISABLE_"+feature, "1")
	}
	l.Setenv("OPENCODE_CONFIG_CONTENT", agent.JSON(newConfig(r, model)))
	l.Setenv(keyVariable, r.APIKey)
	return l, nil
}

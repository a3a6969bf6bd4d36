// Package copilot drives GitHub Copilot CLI.
package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/agent"
	"pawl/pkg/agent/acp"
)

const usageFile = "usage.json"

// Driver returns the driver.
func Driver() agent.Driver {
	return agent.Driver{
		Name:    "copilot",
		Install: "npm install -g @github/copilot",
		Login:   "copilot login",
		Capabilities: agent.Capabilities{
			ReadOnly: true, DenyList: true, Tokens: true, Resume: true,
			// Copilot loads these if the user has ever trusted a folder above the workspace.
			Withhold: []string{".mcp.json", ".github/mcp.json", ".github/lsp.json", ".github/hooks", ".github/copilot", ".github/extensions",
				".claude/settings.json", ".claude/settings.local.json"},
		},
		ListModels: []string{"help", "config"},
		ReadModels: readModels,
		Launch:     launch,
		NewReader:  newReader,
		NewTalker:  acp.Dialect{NewReader: newReader, TokensAddUp: true, Interjects: true}.NewTalker,
	}
}

func newReader(s *agent.Session) agent.Reader { return &reader{session: s} }

func roleArgs(r agent.Request) []string {
	denied := agent.DenyRules("--deny-tool=shell(%s:*)")
	if r.Supervisor != nil {
		return append(denied, "--acp")
	}
	args := []string{"--output-format", "json", "--usage-output-file", filepath.Join(r.Scratch, usageFile)}
	if r.Session.ID != "" {
		args = append(args, "--resume="+r.Session.ID)
	}
	if r.ReadOnly() {
		return append(args, "--available-tools=view,glob,grep,rg", "--deny-tool=write", "--deny-tool=shell")
	}
	return slices.Concat(args, []string{"--allow-all-tools"}, denied)
}

func launch(r agent.Request) (agent.Launch, error) {
	state := r.Folder("COPILOT_HOME", ".copilot")
	l := agent.Launch{
		Args: slices.Concat([]string{"-C", r.Dir, "--no-auto-update", "--no-ask-user", "--disable-builtin-mcps", "--no-custom-instructions"},
			roleArgs(r), agent.Option("--model", r.Model), r.Args),
		PassEnv: []string{"COPILOT_HOME", "GH_HOST"},
		State:   []string{state},
		// Not config.json: Copilot exits if it cannot rewrite that.
		Settings: agent.Under(state, "settings.json mcp-config.json lsp-config.json permissions-config.json agents extensions hooks installed-plugins pkg skills"),
	}
	if r.Supervisor != nil {
		// It reads its temporary folder without asking, and over ACP ignores --disallow-temp-dir.
		l.Env = []string{"TMPDIR=" + r.Scratch, "TEMP=" + r.Scratch, "TMP=" + r.Scratch}
	}
	if r.BaseURL == "" {
		l.Setenv("COPILOT_GITHUB_TOKEN", r.APIKey)
		return l, nil
	}
	l.Setenv("COPILOT_OFFLINE", "true")
	l.Setenv("COPILOT_PROVIDER_BASE_URL", r.BaseURL)
	l.Setenv("COPILOT_PROVIDER_API_KEY", r.APIKey)
	return l, nil
}

// readModels finds the list that follows the `model` setting in the help.
func readModels(help string) []string {
	_, rest, _ := strings.Cut(help, "`model`:")
	var models []string
	for _, line := range strings.Split(rest, "\n")[1:] {
		model, listed := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if !listed {
			break
		}
		models = append(models, strings.Trim(model, `"`))
	}
	return models
}

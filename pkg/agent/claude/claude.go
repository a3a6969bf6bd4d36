// Package claude drives Claude Code.
package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/agent"
)

// Driver returns the driver.
func Driver() agent.Driver {
	return agent.Driver{
		Name:         "claude",
		DefaultModel: "sonnet",
		Install:      "npm install -g @anthropic-ai/claude-code",
		Login:        "claude auth login",
		Capabilities: agent.Capabilities{ReadOnly: true, DenyList: true, Tokens: true, Cost: true, Resume: true},
		ReadModels:   func(string) []string { return []string{"fable", "opus", "sonnet", "haiku"} },
		NewTalker:    newTalker,
		Launch:       launch,
		NewReader:    func(s *agent.Session) agent.Reader { return &reader{session: s, endTurn: s.Finish} },
	}
}

func roleArgs(r agent.Request) []string {
	const tools = "Read,Glob,Grep,Edit,Write,Bash"
	denied := strings.Join(agent.DenyRules("Bash(%s *)"), ",")
	switch {
	case r.ReadOnly():
		return []string{"--restricted", "--permission-mode", "dontAsk", "--tools", "Read,Glob,Grep"}
	case r.Supervisor != nil:
		return []string{"--input-format", "stream-json", "--permission-mode", "manual", "--permission-prompt-tool", "stdio",
			"--tools", tools + "," + questionTool, "--disallowedTools", denied}
	}
	return []string{"--permission-mode", "acceptEdits", "--permission-prompts", "none", "--tools", tools, "--allowedTools", "Bash", "--disallowedTools", denied}
}

// sessionArgs forks a conversation, so that two follow-ups of one task do not mix.
func sessionArgs(r agent.Request) []string {
	switch {
	case r.Session.ID != "":
		return []string{"--resume", r.Session.ID, "--fork-session"}
	case !r.Kept():
		return []string{"--no-session-persistence"}
	}
	return nil
}

func launch(r agent.Request) (agent.Launch, error) {
	state := r.Folder("CLAUDE_CONFIG_DIR", ".claude")
	l := agent.Launch{
		// Not --bare, which would also ignore a subscription's login.
		Args: slices.Concat([]string{"-p", "--output-format", "stream-json", "--verbose",
			"--setting-sources", "", "--strict-mcp-config", "--disable-slash-commands"}, roleArgs(r), sessionArgs(r), agent.Option("--model", r.Model), r.Args),
		Env:     []string{"DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"},
		PassEnv: []string{"CLAUDE_CONFIG_DIR", "CLAUDE_CODE_GIT_BASH_PATH"},
		State:   []string{state},
		Settings: append(agent.Under(state, "settings.json settings.local.json .claude.json CLAUDE.md agents commands hooks local plugins rules skills"),
			filepath.Join(r.Home, ".claude.json")),
	}
	l.Setenv("ANTHROPIC_BASE_URL", r.BaseURL)
	l.Setenv("ANTHROPIC_API_KEY", r.APIKey)
	return l, nil
}

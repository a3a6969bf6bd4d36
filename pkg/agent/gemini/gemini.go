// Package gemini drives Google's Gemini CLI.
package gemini

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/agent"
	"pawl/pkg/agent/acp"
)

const (
	exitAuth   = 41
	policyFile = "policy.toml"
)

// readingPolicy frees reads, and takes the decision on all else. The "plan" approval mode is not read-only: the
// model can leave it by itself.
const readingPolicy = `
[[rule]]
toolName = "*"
decision = %q
priority = 800

[[rule]]
toolName = ["read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 900
`

const implementerPolicy = `[[rule]]
toolName = ["web_fetch", "google_web_search", "save_memory"]
decision = "deny"
priority = 900

[[rule]]
toolName = "run_shell_command"
commandPrefix = %s
decision = "deny"
priority = 900
`

const keySettings = `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false},` +
	`"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false}}`

// Driver returns the driver.
func Driver() agent.Driver {
	return agent.Driver{
		Name:    "gemini",
		Install: "npm install -g @google/gemini-cli",
		Login:   "start `gemini` once",
		// A repo's .env could point the CLI at another server.
		Capabilities:  agent.Capabilities{ReadOnly: true, DenyList: true, Tokens: true, Resume: true, Withhold: []string{".gemini", ".env"}},
		ListModels:    []string{"--list-models", "--skip-trust"},
		ReadModels:    readModels,
		Conversations: ".gemini/tmp",
		Launch:        launch,
		NewReader:     newReader,
		NewTalker:     acp.Dialect{NewReader: newReader, GoesOn: true, RetryCause: retryCause}.NewTalker,
		ExitCodes:     map[int]agent.Failure{exitAuth: agent.Auth},
	}
}

func newReader(s *agent.Session) agent.Reader { return &reader{session: s} }

func role(r agent.Request) (args []string, policy string) {
	denied := fmt.Sprintf(implementerPolicy, agent.JSON(agent.DenyList()))
	if r.Supervisor != nil {
		return []string{"--acp", "--approval-mode", "default"}, denied + fmt.Sprintf(readingPolicy, "ask_user")
	}
	args = append(agent.Option("--session-file", sessionFile(r)), "--output-format", "stream-json", "--approval-mode")
	if r.ReadOnly() {
		return append(args, "default"), fmt.Sprintf(readingPolicy, "deny")
	}
	return append(args, "yolo"), denied
}

func launch(r agent.Request) (agent.Launch, error) {
	args, policy := role(r)
	l := agent.Launch{
		Args: slices.Concat([]string{"--skip-trust", "--extensions", "none", "--policy", filepath.Join(r.Scratch, policyFile)},
			args, agent.Option("--model", r.Model), r.Args),
		Env:     []string{"NO_BROWSER=true"},
		PassEnv: []string{"GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"},
		Files:   map[string]string{policyFile: policy},
	}
	if r.APIKey == "" {
		state := filepath.Join(r.Folder("GEMINI_CLI_HOME"), ".gemini")
		l.PassEnv = append(l.PassEnv, "GEMINI_CLI_HOME")
		l.State = []string{state}
		l.Settings = agent.Under(state, "settings.json trustedFolders.json .env GEMINI.md agents antigravity-cli commands extensions hooks policies skills")
		return l, nil
	}
	// Only a setting makes the CLI prefer a key to a login, so the call gets a home of its own.
	l.Files[".gemini/settings.json"] = keySettings
	l.Setenv("GEMINI_CLI_HOME", r.Scratch)
	// Without its mark, the folder of an earlier conversation serves any workspace of the same name.
	marks, _ := fs.Glob(os.DirFS(r.Scratch), ".gemini/tmp/*/.project_root")
	for _, mark := range marks {
		_ = os.Remove(filepath.Join(r.Scratch, mark))
	}
	l.Setenv("GEMINI_API_KEY", r.APIKey)
	l.Setenv("GOOGLE_GEMINI_BASE_URL", r.BaseURL)
	return l, nil
}

// sessionFile finds an earlier conversation, which --resume would do only in the folder where it began.
func sessionFile(r agent.Request) string {
	if r.Session.ID == "" {
		return ""
	}
	home := r.Scratch
	if r.APIKey == "" {
		home = r.Folder("GEMINI_CLI_HOME")
	}
	files, _ := fs.Glob(os.DirFS(home), fmt.Sprintf(".gemini/tmp/*/chats/session-*-%.8s.json*", r.Session.ID))
	if len(files) == 0 {
		return ""
	}
	return filepath.Join(home, files[len(files)-1])
}

// readModels takes the id from each line of the form "id (name)".
func readModels(output string) []string {
	var models []string
	for line := range strings.Lines(output) {
		if id, _, found := strings.Cut(line, " ("); found && !strings.Contains(id, " ") {
			models = append(models, id)
		}
	}
	return models
}

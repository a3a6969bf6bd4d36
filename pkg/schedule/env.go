package schedule

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/config"
	"pawl/pkg/internal/textfile"
	"pawl/pkg/proc"
	"pawl/pkg/sandbox"
	"pawl/pkg/secret"
)

const (
	// locators say where git and the agent CLIs keep their settings and logins.
	locators = `GIT_CONFIG_GLOBAL GNUPGHOME CLAUDE_CONFIG_DIR CLAUDE_CODE_GIT_BASH_PATH CODEX_HOME COPILOT_HOME GH_HOST
		GEMINI_CLI_HOME GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_LOCATION OPENCODE_CONFIG OPENCODE_CONFIG_DIR`
	// fleeting variables belong to one terminal or login, and a job has its own.
	fleeting = `HOME USER LOGNAME TERM NO_COLOR CI TMPDIR TMP TEMP TZ PWD PSMODULEPATH`
)

// EnvFile is where the user puts the variables that only jobs lack, such as API keys. Pawl never writes it.
func EnvFile(home config.Home) string { return filepath.Join(home.StateDir(), "schedule.env") }

// CaptureEnv returns the variables of this shell that tools need and a scheduler does not set: those that an agent
// would inherit, less any that holds a secret.
func CaptureEnv() (map[string]string, error) {
	box, err := sandbox.New(sandbox.Options{Mode: sandbox.Off})
	if err != nil {
		return nil, err
	}
	spec, err := box.Confine(proc.Spec{Shell: "exit"}, sandbox.Policy{PassEnv: strings.Fields(locators), Network: true})
	env, redactor := map[string]string{}, secret.NewRedactor(secret.OwnTokens()...)
	for _, entry := range spec.Env {
		name, value, _ := strings.Cut(entry, "=")
		if name == "PATH" {
			env[name] = lastingPath(value)
		} else if value == os.Getenv(name) && redactor.String(value) == value && !secret.IsSecretName(name) &&
			!slices.Contains(strings.Fields(fleeting), name) {
			env[name] = value
		}
	}
	return env, err
}

// lastingPath adds where linked folders lead, since a version manager's link may go with the shell that made it.
func lastingPath(path string) string {
	folders := filepath.SplitList(path)
	for _, folder := range folders {
		if target, err := filepath.EvalSymlinks(folder); err == nil {
			folders = append(folders, target)
		}
	}
	return joinPath(folders)
}

func joinPath(folders []string) string {
	var unique []string
	for _, folder := range folders {
		if folder != "" && !slices.Contains(unique, folder) {
			unique = append(unique, folder)
		}
	}
	return strings.Join(unique, string(os.PathListSeparator))
}

// RestoreEnv gives this process what was captured at install, and then the user's EnvFile.
func RestoreEnv(home config.Home) error {
	setup, _ := Installed(home)
	given, err := ReadEnvFile(home)
	for _, env := range []map[string]string{setup.Env, given} {
		for name, value := range env {
			if strings.EqualFold(name, "PATH") {
				value = joinPath(append(filepath.SplitList(value), filepath.SplitList(os.Getenv(name))...))
			}
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	return err
}

// ReadEnvFile reads the user's EnvFile, which may be missing. Its error is a *config.Error that quotes no value.
func ReadEnvFile(home config.Home) (map[string]string, error) {
	file, err := textfile.Read(EnvFile(home))
	if err != nil {
		return nil, &config.Error{File: EnvFile(home), Problem: err.Error(), Mend: "save it as UTF-8 text"}
	}
	env, bad := parseEnv(file.Text)
	if bad > 0 {
		return nil, &config.Error{File: EnvFile(home), Line: bad, Problem: "this is not a variable", Mend: "write NAME=value, one on each line"}
	}
	return env, nil
}

// parseEnv takes values as they stand, less a pair of quotes around them. It returns the first bad line, or 0.
func parseEnv(text string) (env map[string]string, bad int) {
	env = map[string]string{}
	for i, line := range textfile.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, value, found := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || name == "" || strings.ContainsAny(name, " \t$%:\"'") {
			return nil, i + 1
		}
		if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
			value = value[1:last]
		}
		env[name] = value
	}
	return env, 0
}

// Lacking names the variables that the configuration asks for and a job would not have, each with what asks for it.
func (s Setup) Lacking(cfg *config.Config) ([]string, error) {
	given, err := ReadEnvFile(s.Home)
	var lacking []string
	check := func(who string, own map[string]string, names ...string) {
		for _, name := range names {
			if name != "" && own[name]+given[name]+s.Env[name] == "" && (s.RunAs || !keptBySystem(name)) {
				lacking = append(lacking, fmt.Sprintf("%s (%s)", name, who))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Drivers.Agents)) {
		agent := cfg.Drivers.Agents[name]
		check("agent "+name, agent.Env, slices.Compact(append([]string{agent.Provider.APIKeyEnv}, agent.PassEnv...))...)
	}
	for _, repo := range cfg.Repos {
		check("repo "+repo.Name, nil, repo.PassEnv...)
	}
	if slices.ContainsFunc(cfg.Repos, config.Repo.NeedsGitHub) {
		check("pull requests and issues", nil, cfg.System.GitHub.TokenEnv)
	}
	if bot := cfg.System.Telegram; s.Serve && (len(bot.AllowedUsers) > 0 || bot.Token() != "") {
		check("the Telegram bot", nil, bot.TokenEnv)
	}
	if s.Serve && cfg.System.Relay.URL != "" {
		check("the relay", nil, cfg.System.Relay.TokenEnv)
	}
	return lacking, err
}

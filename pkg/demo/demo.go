// Package demo sets up a scratch home and repo, and plays the agents in it from a script. No model is involved.
package demo

import (
	"context"
	_ "embed" // for the script
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/tools/txtar"

	"pawl/pkg/config"
	"pawl/pkg/git"
)

//go:embed script.txtar
var script []byte

// under returns the script's files whose names start with a prefix, by the rest of their names.
func under(prefix string) map[string]string {
	files := map[string]string{}
	for _, file := range txtar.Parse(script).Files {
		if name, ok := strings.CutPrefix(file.Name, prefix); ok {
			files[name] = string(file.Data)
		}
	}
	return files
}

// Idea is what the demo's inbox holds.
func Idea() string { return strings.TrimSpace(under("idea")[""]) }

func write(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Build makes the repo and the home under dir. Agent is the command that calls Play.
func Build(ctx context.Context, dir string, agent []string) (config.Home, error) {
	repo, home := filepath.Join(dir, "calc"), config.Home(filepath.Join(dir, "home"))
	if err := write(repo, under("project/")); err != nil {
		return home, err
	}
	if err := write(repo, map[string]string{".gitattributes": "* eol=lf\n"}); err != nil {
		return home, err
	}
	if err := git.Create(ctx, repo, "Start the calculator", &git.Identity{Name: "Pawl demo", Email: "demo@pawl.invalid"}); err != nil {
		return home, err
	}
	verify := "sh check.sh"
	if runtime.GOOS == "windows" {
		// Git brings its own sh.
		verify = `git -c "alias.check=!sh check.sh" check`
	}
	entry := fmt.Sprintf("{driver: command, command: %s}", quote(agent))
	return home, write(home.Dir(), map[string]string{
		"config/system.yaml": fmt.Sprintf("work_hours: always\nmax_attempts: 2\nworkspace_dir: %s\n", quote(filepath.Join(dir, "workspaces"))),
		"config/repos.yaml":  fmt.Sprintf("repos:\n  - {name: calc, path: %s, verify_cmd: %s}\n", quote(repo), quote(verify)),
		"config/drivers.yaml": fmt.Sprintf("agents:\n  scripted-senior: %s\n  scripted-junior: %s\nsenior: [scripted-senior]\n", entry, entry) +
			"routing: {complex_agents: [scripted-junior], simple_agents: [scripted-junior]}\n",
		"ideas/inbox.md": Idea() + "\n",
	})
}

// quote writes a value as JSON, which is also YAML.
func quote[T any](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

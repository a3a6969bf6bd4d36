// Package drivers lists every driver, and makes agents from the entries of drivers.yaml.
package drivers

import (
	"fmt"
	"strings"

	"pawl/pkg/agent"
	"pawl/pkg/agent/agy"
	"pawl/pkg/agent/claude"
	"pawl/pkg/agent/codex"
	"pawl/pkg/agent/command"
	"pawl/pkg/agent/copilot"
	"pawl/pkg/agent/gemini"
	"pawl/pkg/agent/opencode"
	"pawl/pkg/config"
)

// clis returns the drivers of known CLIs, by name.
func clis() []agent.Driver {
	return []agent.Driver{agy.Driver(), claude.Driver(), codex.Driver(), copilot.Driver(), gemini.Driver(), opencode.Driver()}
}

func all() []agent.Driver {
	handoff := agent.Driver{Name: "handoff", Capabilities: agent.Capabilities{Handoff: true}}
	return append(clis(), command.Driver(), handoff)
}

// New makes the agent for an entry. It does not look for the program: a call reports one that is missing.
func New(name string, entry config.Agent) (*agent.Agent, error) {
	if entry.Driver == "command" && len(entry.Command) == 0 {
		return nil, fmt.Errorf("drivers.yaml: agents.%s has no command; add one, such as `command: [my-agent, --flag]`", name)
	}
	var names []string
	for _, driver := range all() {
		if driver.Name == entry.Driver {
			return agent.New(name, entry, driver), nil
		}
		names = append(names, driver.Name)
	}
	return nil, fmt.Errorf("drivers.yaml: agents.%s has the unknown driver %q; use one of %s", name, entry.Driver, strings.Join(names, ", "))
}

// Supervisable names the drivers whose tool calls can wait for a person.
func Supervisable() string {
	var names []string
	for _, driver := range clis() {
		if driver.NewTalker != nil {
			names = append(names, driver.Name)
		}
	}
	return strings.Join(names, ", ")
}

// Words turns whole lines of a transcript into the agent's own words: its prose, and a line for each tool call.
// The output of a `command` agent, or of an unknown driver, stays as it is.
func Words(driver string, lines []byte) string {
	for _, d := range clis() {
		if d.Name == driver {
			return d.Words(lines)
		}
	}
	return command.Driver().Words(lines)
}

// Info describes an installed CLI.
type Info struct {
	Driver string `json:"driver"`
	Path   string `json:"path"`
	Model  string `json:"model"` // for a new entry; empty leaves the choice to the CLI
}

// Installed lists the CLIs that are on PATH, by name. It starts no process.
func Installed() []Info {
	var found []Info
	for _, driver := range clis() {
		if path, err := agent.LookPath(driver.Name); err == nil {
			found = append(found, Info{Driver: driver.Name, Path: path, Model: driver.DefaultModel})
		}
	}
	return found
}

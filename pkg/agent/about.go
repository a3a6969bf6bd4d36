package agent

import (
	"context"
	"os"
	"strings"

	"pawl/pkg/sandbox"
)

// About is what `pawl models` shows of an agent.
type About struct {
	Name    string   `json:"name"`
	Driver  string   `json:"driver"`
	Model   string   `json:"model"`
	Path    string   `json:"path"`
	Version string   `json:"version"`
	Models  []string `json:"models"`
	Problem string   `json:"problem,omitempty"`
}

// About asks the CLI for its version and models. It makes no paid call, and never starts a `command` agent.
func (a *Agent) About(ctx context.Context, box *sandbox.Box) About {
	about := About{Name: a.name, Driver: a.driver.Name, Model: a.entry.Model, Models: []string{}}
	if a.driver.Capabilities.Handoff {
		return about
	}
	var err error
	if about.Path, err = a.Program(); err == nil && a.driver.NewReader != nil {
		var version string
		version, err = a.ask(ctx, box, []string{"--version"})
		about.Version, _, _ = strings.Cut(version, "\n")
	}
	var listing string
	if err == nil && a.driver.ListModels != nil {
		listing, err = a.ask(ctx, box, a.driver.ListModels)
	}
	if err == nil && a.driver.ReadModels != nil {
		about.Models = append(about.Models, a.driver.ReadModels(listing)...)
	}
	if err != nil {
		about.Problem = err.Error()
	}
	return about
}

// ask runs the program with other arguments in the surroundings of a call, in an empty folder.
func (a *Agent) ask(ctx context.Context, box *sandbox.Box, args []string) (string, error) {
	scratch, err := os.MkdirTemp("", "pawl-agent-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	program, err := a.prepare(Call{Dir: scratch, Box: box, Policy: sandbox.Policy{Network: true}}, scratch)
	if err != nil {
		return "", err
	}
	return program.errand(ctx, args)
}

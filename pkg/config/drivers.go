package config

import (
	"fmt"
	"slices"

	"pawl/pkg/task"
)

// The values of an agent's driver key.
const (
	DriverCommand  = "command"
	DriverOpencode = "opencode"
	DriverAgy      = "agy"
	DriverClaude   = "claude"
	DriverCopilot  = "copilot"
	DriverCodex    = "codex"
	DriverGemini   = "gemini"
	DriverHandoff  = "handoff"
)

// Drivers is drivers.yaml. Every name in Senior and Routing is a key of Agents.
type Drivers struct {
	Agents  map[string]Agent `yaml:"agents" keys:"name"`
	Senior  []string         `yaml:"senior"`
	Routing Routing          `yaml:"routing"`
}

// Agent is one way of calling an agent CLI.
type Agent struct {
	Name          string            `yaml:"-"`
	Driver        string            `yaml:"driver" oneof:"opencode agy claude copilot codex gemini command handoff"`
	Model         string            `yaml:"model"`
	FallbackModel string            `yaml:"fallback_model"`
	Command       []string          `yaml:"command" text:"argument"` // for a driver other than command, replaces its program
	Args          []string          `yaml:"args" text:"argument"`
	Env           map[string]string `yaml:"env" keys:"variable" text:"argument"`
	PassEnv       []string          `yaml:"pass_env" text:"variable"`
	Writable      []string          `yaml:"writable" text:"path"`
	Provider      Provider          `yaml:"provider"`
	MaxParallel   int               `yaml:"max_parallel"` // 0 = no limit of its own
}

// Provider points a CLI at another model server.
type Provider struct {
	BaseURL   string `yaml:"base_url" text:"url"`
	APIKeyEnv string `yaml:"api_key_env" text:"variable"`
}

// Routing says who implements a task, and whose work is briefed and reviewed.
type Routing struct {
	ComplexAgents []string    `yaml:"complex_agents"`
	SimpleAgents  []string    `yaml:"simple_agents"`
	ComplexKinds  []task.Kind `yaml:"complex_kinds" text:"kind"`
	ComplexLines  int         `yaml:"complex_lines"`
	ComplexFiles  int         `yaml:"complex_files"`
	BriefFor      []string    `yaml:"brief_for"` // nil = everyone, empty = nobody
	QAFor         []string    `yaml:"qa_for"`    // likewise
}

// Complex reports whether a task needs the stronger pool, and why or why not.
func (r Routing) Complex(spec task.Spec) (isComplex bool, reason string) {
	switch {
	case slices.Contains(r.ComplexKinds, spec.Kind):
		return true, "kind is " + string(spec.Kind)
	case r.ComplexLines > 0 && spec.EstLines >= r.ComplexLines:
		return true, fmt.Sprintf("about %d lines", spec.EstLines)
	case r.ComplexFiles > 0 && len(spec.Files) >= r.ComplexFiles:
		return true, fmt.Sprintf("%d files", len(spec.Files))
	}
	return false, "a small " + string(spec.Kind) + " task"
}

// Pool lists the agents that may implement a task, in order of preference.
func (r Routing) Pool(spec task.Spec) []string {
	isComplex, _ := r.Complex(spec)
	if len(r.SimpleAgents) == 0 || isComplex && len(r.ComplexAgents) > 0 {
		return r.ComplexAgents
	}
	return r.SimpleAgents
}

// Briefed reports whether the senior writes a brief before this agent starts.
func (r Routing) Briefed(agent string) bool {
	return r.BriefFor == nil || slices.Contains(r.BriefFor, agent)
}

// Reviewed reports whether this agent's work needs a senior's verdict.
func (r Routing) Reviewed(agent string) bool {
	return r.QAFor == nil || slices.Contains(r.QAFor, agent)
}

// RequireSenior returns an *Error when nobody can plan or review. Load allows that, so that `pawl status` still works.
func (c *Config) RequireSenior() error {
	if len(c.Drivers.Senior) > 0 {
		return nil
	}
	return &Error{File: c.Home.DriversFile(), Problem: "no senior agent is set",
		Mend: "install an agent CLI, add it under agents, and name it in senior: [NAME]"}
}

// RequireImplementer returns an *Error when nobody can implement.
func (c *Config) RequireImplementer() error {
	if len(c.Drivers.Routing.ComplexAgents)+len(c.Drivers.Routing.SimpleAgents) > 0 {
		return nil
	}
	return &Error{File: c.Home.DriversFile(), Problem: "no implementing agent is set",
		Mend: "install an agent CLI, add it under agents, and name it in routing.complex_agents: [NAME]"}
}

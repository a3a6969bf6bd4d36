package opencode

import (
	"encoding/json"
	"strings"

	"pawl/pkg/agent"
)

type config struct {
	Autoupdate bool                `json:"autoupdate"`
	Share      string              `json:"share"`
	Snapshot   bool                `json:"snapshot"`
	LSP        bool                `json:"lsp"`
	Formatter  bool                `json:"formatter"`
	Agent      map[string]profile  `json:"agent"`
	Model      string              `json:"model,omitempty"`
	Default    string              `json:"default_agent,omitempty"`
	Enabled    []string            `json:"enabled_providers,omitempty"`
	Provider   map[string]provider `json:"provider,omitempty"`
}

type profile struct {
	Mode       string          `json:"mode,omitempty"`
	Permission json.RawMessage `json:"permission,omitempty"`
	Disable    bool            `json:"disable,omitempty"`
}

type provider struct {
	Package string              `json:"npm,omitempty"`
	Options options             `json:"options"`
	Models  map[string]struct{} `json:"models,omitempty"`
}

type options struct {
	BaseURL string `json:"baseURL,omitempty"`
	APIKey  string `json:"apiKey"`
}

func newConfig(r agent.Request, model string) config {
	c := config{Share: "disabled", Agent: map[string]profile{ownName: {Mode: "primary", Permission: permission(r)}}}
	if r.Supervisor != nil { // `opencode acp` has no flags for these
		c.Model, c.Default, c.Agent["title"] = model, ownName, profile{Disable: true}
	}
	access := options{BaseURL: r.BaseURL, APIKey: "{env:" + keyVariable + "}"}
	switch {
	case r.BaseURL != "":
		c.Enabled = []string{ownName}
		c.Provider = map[string]provider{ownName: {Package: "@ai-sdk/openai-compatible", Options: access, Models: map[string]struct{}{r.Model: {}}}}
	case r.APIKey != "":
		vendor, _, _ := strings.Cut(r.Model, "/")
		c.Provider = map[string]provider{vendor: {Options: access}}
	}
	return c
}

// permission is written as text because later rules override earlier ones, and a Go map has no order.
// Nothing is "ask" in an unattended call, which that would end.
func permission(r agent.Request) json.RawMessage {
	const reads = `"read":"allow","glob":"allow","grep":"allow"`
	denied := strings.Join(agent.DenyRules(`"%s *":"deny"`), ",")
	switch {
	case r.ReadOnly():
		return json.RawMessage(`{"*":"deny",` + reads + `}`)
	case r.Supervisor != nil:
		// A sub-agent would have permissions of its own, and the question tool has no way to a person.
		return json.RawMessage(`{"*":"ask",` + reads + `,"todowrite":"allow","task":"deny","question":"deny","bash":{"*":"ask",` + denied + `}}`)
	}
	return json.RawMessage(`{"*":"deny",` + reads + `,"edit":"allow","bash":{"*":"allow",` + denied + `}}`)
}

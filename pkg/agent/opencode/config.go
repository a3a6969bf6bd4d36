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
	Enabled    []string            `json:"enabled_providers,omitempty"`
	Provider   map[string]provider `json:"provider,omitempty"`
}

type profile struct {
	Mode       string          `json:"mode"`
	Permission json.RawMessage `json:"permission"`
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

func newConfig(r agent.Request) config {
	c := config{Share: "disabled", Agent: map[string]profile{ownName: {Mode: "primary", Permission: permission(r.ReadOnly())}}}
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
// Nothing is "ask", which would end the call.
func permission(readOnly bool) json.RawMessage {
	rules := `"*":"deny","read":"allow","glob":"allow","grep":"allow"`
	if !readOnly {
		rules += `,"edit":"allow","bash":{"*":"allow",` + strings.Join(agent.DenyRules(`"%s *":"deny"`), ",") + "}"
	}
	return json.RawMessage("{" + rules + "}")
}

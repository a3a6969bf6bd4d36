package agent

import (
	"cmp"
	"strings"
)

const maxOpenTools = 64

// OpenTools remembers tool calls until their results come, for CLIs whose denials give only an id.
type OpenTools struct{ byID map[string]string }

// Start notes a call, with its command or path if known.
func (o *OpenTools) Start(id, tool, input string) {
	if o.byID == nil || len(o.byID) >= maxOpenTools {
		o.byID = map[string]string{}
	}
	o.byID[clip(id, maxDeniedLength)] = clip(tool+" "+input, maxDeniedLength)
}

// End forgets a call, and describes it.
func (o *OpenTools) End(id string) string {
	id = clip(id, maxDeniedLength)
	defer delete(o.byID, id)
	return cmp.Or(o.byID[id], "a tool")
}

// clip returns the start of a text, in memory of its own.
func clip(text string, limit int) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), limit)], ""))
}

package codex

import (
	"regexp"
	"strings"
	"sync"

	"pawl/pkg/agent"
)

type event struct {
	Type, Message string
	ThreadID      string `json:"thread_id"`
	Item          struct {
		Type, Text, Command string
		Changes             []struct{ Path string }
	}
	Error struct{ Message string }
	Usage struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

type reader struct{ session *agent.Session }

func (r reader) Stdout(line []byte) {
	var e event
	if !agent.Decode(line, &e) {
		return
	}
	switch {
	case strings.HasPrefix(e.Type, "item.") && e.Item.Type != "error": // such an item is a mere warning
		r.session.Progress()
		if e.Item.Type == "agent_message" {
			r.session.SetAnswer(e.Item.Text)
			r.session.Said(e.Item.Text)
		} else if e.Type == "item.started" {
			r.tool(e)
		}
	case e.Type == "thread.started":
		r.session.SetID(e.ThreadID)
	case e.Type == "error":
		r.session.Retrying(agent.Classify(0, e.Message))
	case e.Type == "turn.failed":
		r.session.Fail(agent.Classify(0, e.Error.Message))
	case e.Type == "turn.completed":
		r.session.TokensInAll(e.Usage.Input, e.Usage.Output)
		r.session.Finish()
	}
}

func (r reader) tool(e event) {
	if e.Item.Command != "" {
		r.session.Used("shell", e.Item.Command)
	}
	for _, change := range e.Item.Changes {
		r.session.Used("apply_patch", change.Path)
	}
}

var denial = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^\\S+ ERROR codex_core::tools::router: error=(?:(patch) rejected|.*?`(.*)` rejected: )")
})

// Stderr is the only place where Codex tells of a denial.
func (r reader) Stderr(line []byte) {
	switch match := denial().FindSubmatch(line); {
	case match == nil:
	case len(match[1]) > 0:
		r.session.Deny("apply_patch")
	default:
		r.session.Deny("shell", string(match[2]))
	}
}

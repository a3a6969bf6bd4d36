package acp

import (
	"encoding/json"
	"regexp"
	"slices"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"pawl/pkg/agent"
)

const (
	mostOpenTools    = 64
	codeAuthRequired = -32000
)

type message struct {
	JSONRPC string
	ID      json.RawMessage
	Method  string
	Params  struct{ Update json.RawMessage }
	Result  struct {
		StopReason sdk.StopReason
		Usage      struct{ InputTokens, OutputTokens, TotalTokens int64 }
	}
	Error *sdk.RequestError
}

type update struct {
	SessionUpdate string
	Content       struct{ Text string }
	Cost          struct {
		Amount   float64
		Currency string
	}
}

// Stdout reads updates here, in order, and passes only requests and responses on: the connection drops a peer whose
// updates outrun it.
func (t *talker) Stdout(line []byte) {
	var m message
	switch {
	case !agent.Decode(line, &m):
	case m.JSONRPC == "":
		t.Reader.Stdout(line)
	case m.ID != nil:
		if m.Method == "" {
			t.response(m)
		} else if t.dialogue == nil {
			t.requested(line)
		}
		if t.incoming != nil {
			_, _ = t.incoming.Write(append(slices.Clip(line), '\n'))
		}
	case m.Method == sdk.ClientMethodSessionUpdate && !t.replaying:
		t.update(m.Params.Update)
	}
}

// requested learns of a call from a transcript's request for it.
func (t *talker) requested(line []byte) {
	var request struct{ Params struct{ ToolCall toolCall } }
	agent.Decode(line, &request)
	t.track(request.Params.ToolCall)
}

func (t *talker) response(m message) {
	if m.Result.StopReason != "" {
		t.session.Streams()
		t.session.EndLine()
	}
	if e := m.Error; e != nil {
		status := 0
		if e.Code >= 400 && e.Code < 600 { // Gemini CLI passes on the provider's
			status = e.Code
		}
		fault := agent.Classify(status, agent.Paragraphs(e.Message, string(e.Data)))
		if e.Code == codeAuthRequired && fault.Failure == agent.Crashed {
			fault.Failure = agent.Auth
		}
		t.session.Fail(fault)
		return
	}
	usage := m.Result.Usage
	// CLIs differ on whether the input count holds the cached tokens. The total does.
	if input := max(usage.InputTokens, usage.TotalTokens-usage.OutputTokens); t.TokensInAll {
		t.session.TokensInAll(input, usage.OutputTokens)
	} else {
		t.session.AddTokens(input, usage.OutputTokens)
	}
	if reason := m.Result.StopReason; reason == sdk.StopReasonRefusal || reason == sdk.StopReasonMaxTurnRequests {
		t.session.Fail(agent.Fault{Failure: agent.Crashed, Message: "ended its turn with " + string(reason)})
	}
}

func (t *talker) update(raw json.RawMessage) {
	var u update
	agent.Decode(raw, &u)
	switch t.session.Streams(); u.SessionUpdate {
	case "agent_message_chunk":
		t.prose(u.Content.Text)
	case "agent_thought_chunk":
		t.session.Progress()
	case "tool_call", "tool_call_update":
		var change toolCall
		agent.Decode(raw, &change)
		t.tool(change)
	case "usage_update":
		if u.Cost.Currency == "USD" {
			t.session.CostInAll(u.Cost.Amount)
		}
	}
}

func (t *talker) prose(text string) {
	if t.Fault != nil {
		if fault := t.Fault(text); fault != nil {
			t.session.Fail(*fault)
			return
		}
	}
	t.session.Progress()
	t.session.AddAnswer(text)
	t.session.Saying(text)
}

// byRule matches each CLI's words for a call that the deny-list stopped.
var byRule = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^The user has specified a rule|^Permission to run this tool was denied|^Tool execution .*denied by policy`)
})

func (t *talker) tool(change toolCall) {
	t.session.Progress()
	t.session.SetAnswer("") // the answer is what follows the last tool call
	tool := t.track(change)
	if change.Status != "completed" && change.Status != "failed" {
		return
	}
	delete(t.tools, change.ToolCallID)
	call, _ := tool.describe()
	if t.session.Used(string(call.Kind), call.Subject); change.Status == "failed" && byRule().MatchString(change.said()) {
		t.session.Deny(string(call.Kind), call.Subject)
	}
}

// track adds a change to what is known of its call.
func (t *talker) track(change toolCall) *toolCall {
	known := t.tools[change.ToolCallID]
	if known == nil {
		if len(t.tools) >= mostOpenTools {
			clear(t.tools)
		}
		known = &toolCall{}
		t.tools[change.ToolCallID] = known
	}
	known.apply(change)
	return known
}

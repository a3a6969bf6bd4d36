package acp

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"pawl/pkg/agent"
	"pawl/pkg/plain"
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
	Result  result
	Error   *sdk.RequestError
}

type result struct {
	StopReason sdk.StopReason
	Usage      struct{ InputTokens, OutputTokens, TotalTokens int64 }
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
	switch {
	case m.Error != nil && t.replaying && t.dialogue.Session.ID != "":
		t.session.Fail(agent.Fault{Failure: agent.Crashed, Message: m.Error.Message}) // so that a new conversation is tried
	case m.Error != nil:
		t.session.Fail(classify(m.Error))
	case m.Result.StopReason != "":
		t.endTurn(m.Result)
	}
}

func classify(e *sdk.RequestError) agent.Fault {
	status := 0
	if e.Code >= 400 && e.Code < 600 { // Gemini CLI passes on the provider's
		status = e.Code
	}
	fault := agent.Classify(status, plain.Paragraphs(e.Message, string(e.Data)))
	if e.Code == codeAuthRequired && fault.Failure == agent.Crashed {
		fault.Failure = agent.Auth
	}
	return fault
}

func (t *talker) endTurn(r result) {
	t.session.Streams()
	t.session.EndLine()
	// CLIs differ on whether the input count holds the cached tokens. The total does.
	input, output := max(r.Usage.InputTokens, r.Usage.TotalTokens-r.Usage.OutputTokens), r.Usage.OutputTokens
	if t.session.AddTokens(input-t.input, output-t.output); t.TokensAddUp && input > 0 {
		t.input, t.output = input, output
	}
	switch {
	case t.lastError != "":
		t.session.Fail(agent.Classify(0, t.lastError))
	case r.StopReason == sdk.StopReasonRefusal, r.StopReason == sdk.StopReasonMaxTurnRequests:
		t.session.Fail(agent.Fault{Failure: agent.Crashed, Message: "ended its turn with " + string(r.StopReason)})
	}
}

func (t *talker) update(raw json.RawMessage) {
	var u update
	agent.Decode(raw, &u)
	switch t.session.Streams(); u.SessionUpdate {
	case "agent_message_chunk":
		t.prose(u.Content.Text)
	case "agent_thought_chunk":
		t.thought(u.Content.Text)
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

func (t *talker) thought(text string) {
	if t.RetryCause != nil {
		if cause := t.RetryCause(text); cause != "" {
			t.session.Retrying(agent.Classify(0, cause))
			return
		}
	}
	t.session.Progress()
}

func (t *talker) prose(text string) {
	switch {
	case t.Interjects && strings.HasPrefix(text, "Info: "):
	case t.Interjects && strings.HasPrefix(text, "Error: "):
		t.lastError = strings.TrimPrefix(text, "Error: ")
		t.session.Said(text)
	default:
		t.lastError = ""
		t.session.Progress()
		t.session.AddAnswer(text)
		t.session.Saying(text)
	}
}

// byRule matches each CLI's words for a call that the deny-list stopped.
var byRule = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^The user has specified a rule|^Permission to run this tool was denied|^Tool execution .*denied by policy`)
})

func (t *talker) tool(change toolCall) {
	t.session.Progress()
	t.lastError = ""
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

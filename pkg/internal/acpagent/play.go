package acpagent

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

const sessionID = "scripted"

// object is a JSON object on its way out.
type object map[string]any

type player struct {
	connection *sdk.Connection
	connected  chan struct{}
	steps      []string
	prompts    []string
}

func serve(script string) {
	text, err := os.ReadFile(script)
	if err != nil {
		panic(err)
	}
	p := &player{steps: strings.Split(string(text), "\n"), connected: make(chan struct{})}
	p.connection = sdk.NewConnection(p.handle, os.Stdout, os.Stdin)
	close(p.connected)
	<-p.connection.Done()
}

func (p *player) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	<-p.connected
	switch method {
	case sdk.AgentMethodInitialize:
		return object{"protocolVersion": sdk.ProtocolVersionNumber}, nil
	case sdk.AgentMethodSessionNew, sdk.AgentMethodSessionLoad:
		return object{"sessionId": sessionID}, nil
	case sdk.AgentMethodSessionPrompt:
		var request struct{ Prompt []struct{ Text string } }
		_ = json.Unmarshal(params, &request)
		p.prompts = append(p.prompts, request.Prompt[0].Text)
		if err := p.turn(ctx); err != nil {
			return nil, err
		}
		return object{"stopReason": sdk.StopReasonEndTurn, "usage": object{"inputTokens": 1000, "outputTokens": 50}}, nil
	}
	return nil, sdk.NewMethodNotFound(method)
}

func (p *player) turn(ctx context.Context) *sdk.RequestError {
	for len(p.steps) > 0 {
		verb, rest, _ := strings.Cut(p.steps[0], " ")
		p.steps = p.steps[1:]
		switch verb {
		case "":
		case "ask":
			p.update(ctx, sdk.UpdateAgentMessageText("QUESTION: "+rest))
			return nil
		case "say":
			p.update(ctx, sdk.UpdateAgentMessageText(rest))
		case "think":
			p.update(ctx, sdk.UpdateAgentThoughtText(rest))
		case "end":
			return nil
		case "fail":
			return &sdk.RequestError{Code: -32603, Message: rest}
		case "hang":
			time.Sleep(time.Hour)
		default:
			if !p.use(ctx, verb, rest) {
				return nil
			}
		}
	}
	p.update(ctx, sdk.UpdateAgentMessageText(strings.Join(append([]string{"Done."}, p.prompts[1:]...), "\n")))
	return nil
}

// use asks for a tool, and uses it if allowed.
func (p *player) use(ctx context.Context, verb, rest string) (allowed bool) {
	call, act := object{"toolCallId": "call", "title": rest, "kind": sdk.ToolKindOther}, func() {}
	switch path, text, _ := strings.Cut(rest, " "); verb {
	case "run":
		call["kind"], call["rawInput"] = sdk.ToolKindExecute, object{"command": rest}
		act = func() { _ = exec.CommandContext(ctx, "sh", "-c", rest).Run() }
	case "edit":
		call["kind"], call["content"] = sdk.ToolKindEdit, []sdk.ToolCallContent{sdk.ToolDiffContent(path, text+"\n")}
		act = func() { _ = os.WriteFile(path, []byte(text+"\n"), 0o644) }
	case "read":
		call["kind"], call["locations"] = sdk.ToolKindRead, []sdk.ToolCallLocation{{Path: rest}}
	}
	options := []object{
		{"optionId": "always", "name": "Always", "kind": sdk.PermissionOptionKindAllowAlways},
		{"optionId": "once", "name": "Once", "kind": sdk.PermissionOptionKindAllowOnce},
		{"optionId": "no", "name": "No", "kind": sdk.PermissionOptionKindRejectOnce},
	}
	response, err := sdk.SendRequest[sdk.RequestPermissionResponse](p.connection, ctx, sdk.ClientMethodSessionRequestPermission,
		object{"sessionId": sessionID, "toolCall": call, "options": options})
	status := sdk.ToolCallStatusFailed
	if allowed = err == nil && response.Outcome.Selected != nil && response.Outcome.Selected.OptionId == "once"; allowed {
		act()
		status = sdk.ToolCallStatusCompleted
	}
	p.update(ctx, sdk.UpdateToolCall("call", sdk.WithUpdateStatus(status)))
	return allowed
}

func (p *player) update(ctx context.Context, update sdk.SessionUpdate) {
	_ = p.connection.SendNotification(ctx, sdk.ClientMethodSessionUpdate, sdk.SessionNotification{SessionId: sessionID, Update: update})
}

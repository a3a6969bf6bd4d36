// Package acp holds a supervised call with a CLI that speaks the Agent Client Protocol (https://agentclientprotocol.com).
package acp

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"

	sdk "github.com/coder/acp-go-sdk"

	"pawl/pkg/agent"
)

// Dialect is how one CLI differs from the others.
type Dialect struct {
	// NewReader makes the CLI's ordinary reader, which gets its log and whatever is not ACP.
	NewReader func(*agent.Session) agent.Reader
	// GoesOn means that the model's turn outlasts a denial.
	GoesOn bool
	// TokensAddUp means that the counts after a turn include this call's earlier turns.
	TokensAddUp bool
	// Interjects means that the CLI sends its own notes and errors as pieces of the model's prose.
	Interjects bool
	// RetryCause returns the error, if the CLI has worded a retry as this thought of the model's.
	RetryCause func(thought string) string
}

type talker struct {
	agent.Reader
	Dialect
	session  *agent.Session
	dialogue *agent.Dialogue // nil while reading a transcript

	connection *sdk.Connection
	incoming   *io.PipeWriter // the requests and responses that the connection is to read
	id         sdk.SessionId

	// The session's lock guards these.
	replaying bool // the CLI is repeating an earlier conversation
	tools     map[string]*toolCall
	// lastError is an interjection that counts only if the turn ends on it, since a model could write the same.
	lastError     string
	input, output int64 // the tokens last reported
}

// NewTalker is a Driver's NewTalker.
func (dialect Dialect) NewTalker(s *agent.Session, d *agent.Dialogue) agent.Talker {
	t := &talker{Reader: dialect.NewReader(s), Dialect: dialect, session: s, dialogue: d, tools: map[string]*toolCall{}}
	if d == nil {
		return t
	}
	output, incoming := io.Pipe()
	t.incoming, t.replaying, t.connection = incoming, true, sdk.NewConnection(t.handle, d.Input, output)
	t.connection.SetLogger(slog.New(slog.DiscardHandler))
	go func() {
		<-t.connection.Done()
		_ = output.Close()
	}()
	return t
}

// Open offers the CLI neither files nor terminals, so it works with its own tools, inside the sandbox.
func (t *talker) Open(ctx context.Context) error {
	context.AfterFunc(ctx, func() { _ = t.incoming.Close() })
	if err := t.send(ctx, sdk.AgentMethodInitialize, sdk.InitializeRequest{ProtocolVersion: sdk.ProtocolVersionNumber}); err != nil {
		return err
	}
	dir, none := t.dialogue.Dir, []sdk.McpServer{}
	if t.id = sdk.SessionId(t.dialogue.Session.ID); t.id != "" {
		return t.send(ctx, sdk.AgentMethodSessionLoad, sdk.LoadSessionRequest{SessionId: t.id, Cwd: dir, McpServers: none})
	}
	opened, err := sdk.SendRequest[struct{ SessionID sdk.SessionId }](t.connection, ctx, sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: dir, McpServers: none})
	t.id = opened.SessionID
	return err
}

func (t *talker) Turn(ctx context.Context, prompt string) error {
	t.dialogue.Locked(func() {
		t.replaying = false
		t.session.SetID(string(t.id))
		t.session.SetAnswer("")
	})
	return t.send(ctx, sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: t.id, Prompt: []sdk.ContentBlock{sdk.TextBlock(prompt)}})
}

// send waits for a response, which Stdout has read by then.
func (t *talker) send(ctx context.Context, method string, params any) error {
	_, err := sdk.SendRequest[json.RawMessage](t.connection, ctx, method, params)
	return err
}

func (t *talker) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	if method != sdk.ClientMethodSessionRequestPermission {
		return nil, sdk.NewMethodNotFound(method)
	}
	var request struct {
		ToolCall toolCall
		Options  []sdk.PermissionOption
	}
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, sdk.NewInvalidParams(err.Error())
	}
	t.dialogue.Locked(func() {
		t.session.Progress()
		request.ToolCall = *t.track(request.ToolCall)
	})
	call, paths := request.ToolCall.describe()
	wanted := sdk.PermissionOptionKindAllowOnce // never "always", which would free calls that nobody has seen
	if ruling := t.dialogue.Rule(ctx, call, paths...); !ruling.Allowed {
		t.dialogue.Locked(func() { t.session.Deny(string(call.Kind), call.Subject) })
		// The protocol has no room for a reason.
		if wanted = sdk.PermissionOptionKindRejectOnce; !t.GoesOn || ruling.Reply != "" {
			t.dialogue.TellLater(agent.Denial(call, ruling))
		}
	}
	for _, option := range request.Options {
		if option.Kind == wanted {
			return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(option.OptionId)}, nil
		}
	}
	return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}, nil
}

package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"io"

	"pawl/pkg/agent"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

const questionTool = "AskUserQuestion"

// talker speaks Claude Code's control protocol, in which it sends a control_request for each tool call that needs leave.
type talker struct {
	reader
	dialogue *agent.Dialogue // nil while reading a transcript
	requests chan controlRequest
	ended    chan struct{}
}

type controlRequest struct {
	ID      string `json:"request_id"`
	Request struct {
		Subtype string
		Tool    string `json:"tool_name"`
		Input   json.RawMessage
	}
}

type controlResponse struct {
	Subtype  string      `json:"subtype"`
	ID       string      `json:"request_id"`
	Response *permission `json:"response,omitempty"`
	Error    string      `json:"error,omitempty"`
}

type permission struct {
	Behavior string          `json:"behavior"`
	Input    json.RawMessage `json:"updatedInput,omitempty"`
	Message  string          `json:"message,omitempty"`
}

type outgoing struct {
	Type     string           `json:"type"`
	Message  *userMessage     `json:"message,omitempty"`
	Response *controlResponse `json:"response,omitempty"`
}

type userMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func newTalker(s *agent.Session, d *agent.Dialogue) agent.Talker {
	const mostWaiting = 256
	t := &talker{dialogue: d, requests: make(chan controlRequest, mostWaiting), ended: make(chan struct{}, 1)}
	t.reader = reader{session: s, endTurn: func() { offer(t.ended, struct{}{}) }, control: func(line []byte) {
		var request controlRequest
		if agent.Decode(line, &request) && !offer(t.requests, request) {
			s.Fail(agent.Fault{Failure: agent.Crashed, Message: "asked for too many tool calls at once"})
		}
	}}
	return t
}

func offer[T any](to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	default:
		return false
	}
}

func (t *talker) Open(context.Context) error { return nil }

func (t *talker) Turn(ctx context.Context, prompt string) error {
	err := t.send(outgoing{Type: "user", Message: &userMessage{Role: "user", Content: prompt}})
	for err == nil {
		select {
		case request := <-t.requests:
			err = t.send(outgoing{Type: "control_response", Response: t.answer(ctx, request)})
		case <-t.ended:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}

func (t *talker) send(message outgoing) error {
	_, err := io.WriteString(t.dialogue.Input, agent.JSON(message)+"\n")
	return err
}

func (t *talker) answer(ctx context.Context, r controlRequest) *controlResponse {
	if r.Request.Subtype != "can_use_tool" {
		return &controlResponse{Subtype: "error", ID: r.ID, Error: "not supported"}
	}
	response := &controlResponse{Subtype: "success", ID: r.ID, Response: &permission{Behavior: "allow", Input: r.Request.Input}}
	if r.Request.Tool == questionTool {
		response.Response = t.ask(ctx, r.Request.Input)
		return response
	}
	call, path := describe(r.Request.Tool, r.Request.Input)
	if ruling := t.dialogue.Rule(ctx, call, path...); !ruling.Allowed {
		response.Response = &permission{Behavior: "deny", Message: agent.Denial(call, ruling)}
	}
	return response
}

// ask puts the tool's questions one at a time. Its options are only suggestions.
func (t *talker) ask(ctx context.Context, input json.RawMessage) *permission {
	var asked struct {
		Questions []struct {
			Question string
			Options  []struct{ Label, Description string }
		}
	}
	var filled struct {
		Questions json.RawMessage   `json:"questions"`
		Answers   map[string]string `json:"answers"`
	}
	agent.Decode(input, &asked)
	agent.Decode(input, &filled)
	filled.Answers = map[string]string{}
	for _, q := range asked.Questions {
		call := task.ToolCall{Kind: task.ToolQuestion, Subject: q.Question, Text: q.Question}
		for _, option := range q.Options {
			call.Text += "\n- " + option.Label + ": " + option.Description
		}
		ruling := t.dialogue.Rule(ctx, call)
		if filled.Answers[q.Question] = ruling.Reply; !ruling.Allowed {
			filled.Answers[q.Question] = agent.Denial(call, ruling)
		}
	}
	return &permission{Behavior: "allow", Input: json.RawMessage(agent.JSON(filled))}
}

func describe(tool string, raw json.RawMessage) (call task.ToolCall, paths []string) {
	var in struct {
		input
		Content string
		Folder  string `json:"path"`
		Old     string `json:"old_string"`
		New     string `json:"new_string"`
	}
	agent.Decode(raw, &in)
	if path := cmp.Or(in.Path, in.Folder); path != "" {
		paths = []string{path}
	}
	switch tool {
	case "Bash":
		return task.ToolCall{Kind: task.ToolCommand, Subject: in.Command, Text: plain.Paragraphs(in.Command, agent.ShowInput(raw, "command", "description"))}, nil
	case "Write":
		return task.ToolCall{Kind: task.ToolEdit, Subject: in.Path, Text: plain.Paragraphs("The whole of "+in.Path+" becomes:", in.Content)}, paths
	case "Edit":
		return task.ToolCall{Kind: task.ToolEdit, Subject: in.Path,
			Text: plain.Paragraphs(agent.ShowEdit(in.Path, in.Old+"\n", in.New+"\n"), agent.ShowInput(raw, "file_path", "old_string", "new_string"))}, paths
	case "Read":
		return task.ToolCall{Kind: task.ToolRead, Subject: in.Path, Text: agent.ShowInput(raw)}, paths
	case "Glob", "Grep": // these come here only when they reach outside the workspace, which a pattern can do too
		return task.ToolCall{Kind: task.ToolRead, Subject: cmp.Or(in.Folder, in.Pattern), Text: agent.ShowInput(raw)}, nil
	}
	return task.ToolCall{Kind: task.ToolOther, Subject: tool, Text: plain.Paragraphs(tool, agent.ShowInput(raw))}, nil
}

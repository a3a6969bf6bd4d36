package gemini

import (
	"cmp"
	"regexp"
	"sync"

	"pawl/pkg/agent"
)

type event struct {
	Type, Role, Content, Status string
	Severity, Message           string
	SessionID                   string `json:"session_id"`
	ToolID                      string `json:"tool_id"`
	ToolName                    string `json:"tool_name"`
	Parameters                  struct {
		Command, Pattern string
		Path             string `json:"file_path"`
	}
	Error struct{ Type, Message string }
	Stats struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

type reader struct {
	session *agent.Session
	tools   agent.OpenTools
	problem string // the last error event, which a failed result may not repeat
}

func (r *reader) Stdout(line []byte) {
	var e event
	if !agent.Decode(line, &e) {
		return
	}
	switch r.session.Streams(); e.Type {
	case "init":
		r.session.SetID(e.SessionID)
	case "message":
		if e.Role == "assistant" {
			r.session.Progress()
			r.session.AddAnswer(e.Content)
			r.session.Saying(e.Content)
		}
	case "tool_use":
		r.session.Progress()
		r.session.SetAnswer("") // the answer is what follows the last tool call
		subject := cmp.Or(e.Parameters.Command, e.Parameters.Path, e.Parameters.Pattern)
		r.tools.Start(e.ToolID, e.ToolName, subject)
		r.session.Used(e.ToolName, subject)
	case "tool_result":
		if tool := r.tools.End(e.ToolID); e.Error.Type == "policy_violation" || e.Error.Type == "tool_not_registered" {
			r.session.Deny(tool)
		}
	case "error":
		if e.Severity == "error" {
			r.problem = e.Message
		}
	case "result":
		r.session.AddTokens(e.Stats.Input, e.Stats.Output)
		if e.Status == "success" {
			r.session.Finish()
		} else {
			r.session.Fail(agent.Classify(0, cmp.Or(e.Error.Message, r.problem, "ended with the status "+e.Status)))
		}
	}
}

var retryLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Attempt \d+ failed[ :.]`) })

var retryThought = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^\[Retry \d+/\d+\] (.*)\. Retrying in \d+s\.\.\.$`)
})

// retryCause is for ACP, during which the CLI holds its stderr back.
func retryCause(thought string) string {
	if match := retryThought().FindStringSubmatch(thought); match != nil {
		return match[1]
	}
	return ""
}

// Stderr is the only place where an unattended call tells of an error that it retries.
func (r *reader) Stderr(line []byte) {
	if retryLine().Match(line) {
		r.session.Retrying(agent.Classify(0, string(line)))
	}
}

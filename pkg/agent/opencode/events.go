package opencode

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"pawl/pkg/agent"
)

type event struct {
	Type, SessionID string
	Part            part
	Error           struct {
		Name string
		Data struct {
			Message         string
			StatusCode      int
			ResponseHeaders struct {
				RetryAfter string `json:"retry-after"`
			}
		}
	}
}

type part struct {
	Text, Tool, Reason string
	State              struct {
		Error string
		Input struct{ Command, FilePath, Pattern, Tool string }
	}
	Cost   float64
	Tokens struct {
		Input, Output, Reasoning int64
		Cache                    struct{ Read, Write int64 }
	}
}

type reader struct {
	session  *agent.Session
	usedTool bool // in the current step
}

func (r *reader) Stdout(line []byte) {
	var e event
	if !agent.Decode(line, &e) {
		return
	}
	switch e.Type {
	case "step_start":
		r.usedTool = false
		r.session.SetID(e.SessionID)
		r.session.Progress()
		r.session.SetAnswer("")
	case "text":
		r.session.Progress()
		r.session.AddAnswer(e.Part.Text)
		r.session.Said(e.Part.Text)
	case "tool_use":
		r.usedTool = true
		r.tool(e.Part)
	case "step_finish":
		r.finishStep(e.Part)
	case "error":
		r.fail(e)
	}
}

func (r *reader) tool(p part) {
	r.session.Progress()
	input := p.State.Input
	subject := cmp.Or(input.Command, input.FilePath, input.Pattern)
	switch r.session.Used(p.Tool, subject); {
	case strings.HasPrefix(p.State.Error, "The user has specified a rule"), strings.HasPrefix(p.State.Error, "The user rejected permission"):
		r.session.Deny(p.Tool, subject)
	case p.Tool == "invalid" && input.Tool != "" && strings.Contains(p.State.Error, "unavailable tool"):
		r.session.Deny(input.Tool)
	}
}

// finishStep stands in for a final event, which opencode lacks. Some providers say "stop" after a tool call too.
func (r *reader) finishStep(p part) {
	r.session.AddTokens(p.Tokens.Input+p.Tokens.Cache.Read+p.Tokens.Cache.Write, p.Tokens.Output+p.Tokens.Reasoning)
	r.session.AddCost(p.Cost)
	if p.Reason == "length" {
		r.session.CutOff()
	}
	if !r.usedTool && (p.Reason == "stop" || p.Reason == "length") {
		r.session.Finish()
	}
}

func (r *reader) fail(e event) {
	data := e.Error.Data
	fault := agent.Classify(data.StatusCode, cmp.Or(data.Message, e.Error.Name))
	switch e.Error.Name {
	case "ContextOverflowError":
		return // opencode compacts the session and goes on, or else exits
	case "ProviderAuthError":
		fault.Failure = agent.Auth
	case "UnknownError":
		if strings.Contains(data.Message, "Check server logs") {
			fault.Failure = agent.Crashed // that server is opencode's own
		}
	}
	if seconds, err := strconv.Atoi(data.ResponseHeaders.RetryAfter); err == nil {
		fault = fault.Until(time.Now().Add(time.Duration(seconds) * time.Second))
	}
	r.session.Fail(fault)
}

var logLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^timestamp=\S+ level=ERROR run=\S+ message=("stream error"|failed) ([^"]*?)error(?:\.error)?=("(?:[^"\\]|\\.)*")`)
})

func (r *reader) Stderr(line []byte) {
	match := logLine().FindStringSubmatch(string(line))
	if match == nil || strings.Contains(match[2], "small=true") { // a side call, which the session does without
		return
	}
	message, err := strconv.Unquote(match[3])
	if err != nil {
		message = match[3]
	}
	switch {
	case match[1] != "failed":
		r.session.Retrying(agent.Classify(0, message))
	case strings.HasPrefix(message, "ProviderModelNotFoundError"):
		r.session.Fail(agent.Classify(0, message))
	}
}

package copilot

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"pawl/pkg/agent"
)

const maxUsageFile = 1 << 20

type event struct {
	Type, SessionID string
	ExitCode        *int
	Data            struct {
		Content                          string
		Message, ErrorMessage, ErrorType string
		StatusCode                       int
		ToolCallID, ToolName             string
		ParentToolCallID                 string
		Arguments                        struct{ Command, Path, Pattern string }
		Error                            struct{ Code string }
	}
}

type reader struct {
	session *agent.Session
	tools   agent.OpenTools
}

func (r *reader) Stderr([]byte) {}

func (r *reader) Stdout(line []byte) {
	var e event
	if !agent.Decode(line, &e) {
		return
	}
	switch data := e.Data; {
	case e.Type == "assistant.message" && data.ParentToolCallID == "":
		r.session.Progress()
		r.session.SetAnswer(data.Content)
		r.session.Said(data.Content)
	case strings.HasPrefix(e.Type, "assistant.") && strings.HasSuffix(e.Type, "_delta"):
		r.session.Progress()
	case e.Type == "tool.execution_start":
		subject := cmp.Or(data.Arguments.Command, data.Arguments.Path, data.Arguments.Pattern)
		r.tools.Start(data.ToolCallID, data.ToolName, subject)
		r.session.Used(data.ToolName, subject)
	case e.Type == "tool.execution_complete":
		if tool := r.tools.End(data.ToolCallID); data.Error.Code == "denied" {
			r.session.Deny(tool)
		}
	case e.Type == "model.call_failure":
		r.session.Retrying(agent.Classify(data.StatusCode, data.ErrorMessage))
	case e.Type == "session.error":
		fault := agent.Classify(data.StatusCode, data.Message)
		if failure, known := map[string]agent.Failure{"authentication": agent.Auth, "quota": agent.Quota}[data.ErrorType]; known {
			fault.Failure = failure
		}
		r.session.Fail(fault)
	case e.Type == "result" && e.ExitCode != nil && *e.ExitCode == 0:
		r.session.SetID(e.SessionID)
		r.session.Finish()
	case e.Type == "result" && e.ExitCode != nil:
		r.session.Fail(agent.Fault{Failure: agent.Crashed, Message: fmt.Sprintf("ended with code %d", *e.ExitCode)})
	}
}

// Close reads the token counts, which Copilot gives only in a file.
func (r *reader) Close(scratch string) {
	path := filepath.Join(scratch, usageFile)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() { // the agent could write here
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxUsageFile))
	var report struct {
		ModelMetrics map[string]struct {
			Usage struct{ InputTokens, OutputTokens int64 }
		}
	}
	agent.Decode(data, &report)
	var input, output int64
	for _, model := range report.ModelMetrics {
		input, output = input+model.Usage.InputTokens, output+model.Usage.OutputTokens
	}
	r.session.TokensInAll(input, output)
}

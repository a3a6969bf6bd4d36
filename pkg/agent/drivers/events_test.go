package drivers_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/task"
)

// TestRareEvents covers what the scripted model does not bring about. These streams are written, not captured.
func TestRareEvents(t *testing.T) {
	const (
		opencodeStart = `{"type":"step_start"}` + "\n"
		opencodeStop  = `{"type":"step_finish","part":{"reason":"stop"}}` + "\n"
		opencodeText  = `{"type":"text","part":{"text":"an answer"}}` + "\n"
	)
	inAnHour := time.Now().Add(time.Hour).Unix()
	for name, test := range map[string]struct {
		play  standIn
		want  agent.Failure
		reset bool
	}{
		"claude: a subscription's limit": {standIn{Exit: 1, Stream: fmt.Sprintf(
			`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":%d}}
{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"No more."}`, inAnHour)}, agent.Quota, true},
		"claude: extra usage carries on": {standIn{Stream: `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected"}}
{"type":"result","subtype":"success","result":"an answer"}`}, "", false},
		"claude: out of tokens":          {standIn{Stream: `{"type":"result","subtype":"success","stop_reason":"max_tokens","result":"an ans"}`}, agent.Crashed, false},
		"claude: out of turns":           {standIn{Stream: `{"type":"result","subtype":"error_max_turns"}`}, agent.Crashed, false},
		"claude: an error exit after it": {standIn{Exit: 1, Stream: `{"type":"result","subtype":"success","result":"an answer"}`}, agent.Crashed, false},
		"codex: a usage limit": {standIn{Hang: true,
			Stream: `{"type":"turn.failed","error":{"message":"You've hit your usage limit. Try again in 1 hour."}}` + "\n"}, agent.Quota, true},
		"opencode: out of tokens": {standIn{Stream: opencodeStart + opencodeText + `{"type":"step_finish","part":{"reason":"length"}}`}, agent.Crashed, false},
		"opencode: stop after a tool call": {standIn{Stream: opencodeStart + opencodeText + `{"type":"tool_use","part":{"tool":"read"}}` + "\n" + opencodeStop},
			agent.Crashed, false},
		"opencode: a side call fails": {standIn{Stream: opencodeStart + opencodeText + opencodeStop +
			`timestamp=1 level=ERROR run=1 message="stream error" small=true error.error="Quota exceeded"`}, "", false},
		"agy: denied, with no answer": {standIn{Stream: `{"event":"result","result":{"status":"SUCCESS","response":"","denied_actions":[{"action":"command"}]}}`},
			agent.Crashed, false},
		"agy: an early end":       {standIn{Stream: `{"event":"result","result":{"status":"SUCCESS","response":"an ans","finished_reason":"timeout"}}`}, agent.Crashed, false},
		"agy: an unknown model":   {standIn{Exit: 1, Stream: "Error: invalid model selection"}, agent.Model, false},
		"copilot: only a banner":  {standIn{Stream: "Usage limit reached. Resets in 1h."}, agent.Quota, true},
		"copilot: a bare result":  {standIn{Stream: `{"type":"assistant.message","data":{"content":"an answer"}}` + "\n" + `{"type":"result"}`}, agent.Crashed, false},
		"gemini: a tool's stderr": {standIn{Exit: 1, Stream: `{"type":"tool_use"}` + "\nError executing tool: " + banner}, agent.Crashed, false},
	} {
		t.Run(name, func(t *testing.T) {
			driver, _, _ := strings.Cut(name, ":")
			call := newCall(t, task.RoleReview)
			call.Linger = call.Timeout // so that the exit status is the stand-in's own, however slow it is
			result := test.play.agent(t, driver).Run(t.Context(), call)
			if result.Failure != test.want || result.ResetAt.IsZero() == test.reset || result.Usage != (agent.Usage{}) {
				t.Errorf("got %+v", result)
			}
		})
	}
}

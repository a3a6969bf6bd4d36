package agy

import (
	"bytes"
	"cmp"
	"encoding/json"

	"pawl/pkg/agent"
)

type event struct {
	Event  string
	Result result
	Step   struct {
		Tool  string `json:"tool_name"`
		State string
	} `json:"step_update"`
}

type result struct {
	Status, Response string
	Conversation     string `json:"conversation_id"`
	Error            json.RawMessage
	FinishedReason   string            `json:"finished_reason"`
	Denied           []json.RawMessage `json:"denied_actions"`
	Usage            struct {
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
	switch e.Event {
	case "", "init":
	case "result":
		r.result(e.Result)
	default:
		if r.session.Progress(); e.Step.Tool != "" && e.Step.State == "DONE" {
			r.session.Used(e.Step.Tool, "")
		}
	}
}

func (r reader) result(end result) {
	r.session.AddTokens(end.Usage.Input, end.Usage.Output)
	for _, denied := range end.Denied {
		var named struct{ Action string }
		agent.Decode(denied, &named)
		r.session.Deny(cmp.Or(named.Action, string(bytes.Trim(denied, `"`))))
	}
	if end.Status != "SUCCESS" {
		r.session.Fail(agent.Classify(0, cmp.Or(string(bytes.Trim(end.Error, `"`)), "ended with the status "+end.Status)))
		return
	}
	r.session.SetID(end.Conversation)
	r.session.SetAnswer(end.Response)
	r.session.Said(end.Response)
	if end.FinishedReason != "" { // given only for an early end
		r.session.CutOff()
	}
	r.session.Finish()
}

func (r reader) Stderr(line []byte) {
	if report, found := bytes.CutPrefix(line, []byte("AGY_ERROR: ")); found {
		r.session.Fail(agent.Classify(0, string(report)))
	}
}

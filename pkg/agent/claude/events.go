package claude

import (
	"cmp"
	"strings"
	"time"

	"pawl/pkg/agent"
)

type event struct {
	Type, Subtype string
	SessionID     string `json:"session_id"`
	Message       struct {
		Model   string
		Content []block
	}

	Error        string
	ErrorStatus  int   `json:"error_status"`
	RetryDelayMS int64 `json:"retry_delay_ms"`
	Limit        struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`

	Result         string
	Errors         []string
	IsError        bool    `json:"is_error"`
	APIErrorStatus int     `json:"api_error_status"`
	StopReason     string  `json:"stop_reason"`
	Cost           float64 `json:"total_cost_usd"`
	Usage          struct {
		Input      int64 `json:"input_tokens"`
		CacheWrite int64 `json:"cache_creation_input_tokens"`
		CacheRead  int64 `json:"cache_read_input_tokens"`
		Output     int64 `json:"output_tokens"`
	}
	Denials []struct {
		Tool  string `json:"tool_name"`
		Input input  `json:"tool_input"`
	} `json:"permission_denials"`
}

type block struct {
	Type, Text, Name string
	Input            input
}

type input struct {
	Command, Pattern string
	Path             string `json:"file_path"`
}

func (i input) subject() string { return cmp.Or(i.Command, i.Path, i.Pattern) }

type reader struct {
	session *agent.Session
	endTurn func()
	control func(line []byte) // nil unless supervised
	resetAt time.Time         // of a subscription's limit that has been hit
}

func (r *reader) Stderr([]byte) {}

func (r *reader) Stdout(line []byte) {
	var e event
	if !agent.Decode(line, &e) {
		return
	}
	switch {
	case e.Type == "assistant" && e.Message.Model != "<synthetic>": // the CLI words its own errors as such a message
		r.session.Progress()
		r.session.SetID(e.SessionID)
		for _, b := range e.Message.Content {
			if r.session.Said(b.Text); b.Type == "tool_use" {
				r.session.Used(b.Name, b.Input.subject())
			}
		}
	case e.Type == "rate_limit_event":
		// Only noted: paid extra usage may carry the call on.
		if r.resetAt = (time.Time{}); e.Limit.Status == "rejected" {
			r.resetAt = time.Unix(e.Limit.ResetsAt, 0)
		}
	case e.Type == "system" && e.Subtype == "api_retry":
		fault := agent.Classify(e.ErrorStatus, e.Error)
		if fault.Failure == agent.Crashed && e.ErrorStatus == 0 {
			fault.Failure, fault.Message = agent.Outage, "cannot reach the API"
		}
		if delay := time.Duration(e.RetryDelayMS) * time.Millisecond; delay > time.Minute {
			fault = fault.Until(time.Now().Add(delay))
		}
		r.session.Retrying(r.withLimit(fault))
	case e.Type == "control_request" && r.control != nil:
		r.control(line)
	case e.Type == "result":
		r.result(e)
	}
}

func (r *reader) result(e event) {
	r.session.AddTokens(e.Usage.Input+e.Usage.CacheWrite+e.Usage.CacheRead, e.Usage.Output)
	r.session.CostInAll(e.Cost)
	for _, denial := range e.Denials {
		r.session.Deny(denial.Tool, denial.Input.subject())
	}
	// An API error has the subtype "success" too.
	if e.IsError || e.Subtype != "success" {
		r.session.Fail(r.withLimit(agent.Classify(e.APIErrorStatus, cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype))))
		return
	}
	r.session.SetAnswer(e.Result)
	if e.StopReason == "max_tokens" {
		r.session.CutOff()
	}
	r.endTurn()
}

func (r *reader) withLimit(fault agent.Fault) agent.Fault {
	if !r.resetAt.IsZero() && (fault.Failure == agent.Quota || fault.Failure == agent.RateLimit) {
		fault.Failure = agent.Quota
		return fault.Until(r.resetAt)
	}
	return fault
}

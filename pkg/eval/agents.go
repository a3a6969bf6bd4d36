package eval

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// Entrant is one way to have a fix redone.
type Entrant struct {
	Agent string `json:"agent"`
	// Model is empty for the agent CLI's own default.
	Model    string        `json:"model"`
	Strategy task.Strategy `json:"strategy"`
}

// Name is the agent with its model, as the command line takes them.
func (e Entrant) Name() string { return strings.TrimSuffix(e.Agent+"="+e.Model, "=") }

// Result is how a trial ended.
type Result string

// The results.
const (
	Fixed    Result = "fixed"    // it landed, and the hidden tests pass
	Wrong    Result = "wrong"    // it landed, and they fail
	Unlanded Result = "unlanded" // the gate or the reviewer refused it, or the agent gave nothing
	// Stopped is no result yet: quota, a budget or the machine was in the way. The next evaluation takes it up.
	Stopped Result = "stopped"
)

// Trial is one entrant's go at one fix.
type Trial struct {
	Entrant
	Commit   git.Hash    `json:"commit"`
	Subject  string      `json:"subject"`
	Result   Result      `json:"result"`
	Reason   task.Reason `json:"reason,omitempty"`
	Detail   string      `json:"detail,omitempty"`
	Attempts int         `json:"attempts"`
	// Calls include the senior's brief and review.
	Calls []ledger.Call `json:"calls"`
}

func (t Trial) String() string {
	text := fmt.Sprintf("%s by %s (%s): %s", t.Commit.Short(), t.Name(), t.Strategy, t.Result)
	if t.Reason != "" {
		text += fmt.Sprintf(" (%s)", t.Reason)
	}
	if t.Result == Stopped && t.Detail != "" {
		text += ": " + plain.FirstLine(t.Detail)
	}
	return text
}

// Standing sums an entrant's trials.
type Standing struct {
	Entrant
	// Fixed is out of the trials that ended. Stopped ones are no part of it.
	Fixed    Share `json:"fixed"`
	Wrong    int   `json:"wrong"`
	Unlanded int   `json:"unlanded"`
	Stopped  int   `json:"stopped"`
	Calls    int   `json:"calls"`
	// USD is nil if no call reported a cost, and Unpriced counts those that did not.
	USD      *float64 `json:"usd"`
	Unpriced int      `json:"unpriced_calls"`
}

// AgentsReport compares agents and strategies on a repo's own fixes.
type AgentsReport struct {
	Repo string `json:"repo"`
	// Sandboxed is false where nothing kept an agent from reading the real fix in the user's checkout.
	Sandboxed bool       `json:"sandboxed"`
	Standings []Standing `json:"standings"`
	Trials    []Trial    `json:"trials"`
}

// Add takes a trial into the report.
func (r *AgentsReport) Add(t Trial) {
	r.Trials = append(r.Trials, t)
	i := slices.IndexFunc(r.Standings, func(s Standing) bool { return s.Entrant == t.Entrant })
	if i < 0 {
		i, r.Standings = len(r.Standings), append(r.Standings, Standing{Entrant: t.Entrant})
	}
	s := &r.Standings[i]
	switch t.Result {
	case Wrong:
		s.Wrong++
	case Unlanded:
		s.Unlanded++
	case Stopped:
		s.Stopped++
	case Fixed:
	}
	if t.Result != Stopped {
		s.Fixed = s.Fixed.with(t.Result == Fixed)
	}
	for _, call := range t.Calls {
		if s.Calls++; call.USD == nil {
			s.Unpriced++
		}
		s.USD = ledger.Total([]ledger.Usage{{USD: s.USD}, {USD: call.USD}}).USD
	}
}

// Unfinished reports whether any trial was stopped.
func (r *AgentsReport) Unfinished() bool {
	return slices.ContainsFunc(r.Trials, func(t Trial) bool { return t.Result == Stopped })
}

func (r *AgentsReport) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "AGENT\tSTRATEGY\tFIXED\tWRONG\tUNLANDED\tSTOPPED\tCALLS\tCOST")
	for _, s := range r.Standings {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%d\t%d\t%s\n", s.Name(), s.Strategy, s.Fixed, s.Wrong, s.Unlanded, s.Stopped, s.Calls,
			ledger.Usage{Calls: s.Calls, USD: s.USD, Unpriced: s.Unpriced}.Cost())
	}
	_ = table.Flush()
	if r.Unfinished() {
		text.WriteString("\nStopped trials count neither way. The same command takes them up again.\n")
	}
	if !r.Sandboxed {
		text.WriteString("\nThere is no sandbox here, so nothing kept an agent from reading the real fix in your checkout.\n")
	}
	return text.String()
}

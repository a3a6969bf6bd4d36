// Package agent runs one call to a coding agent and says how it ended.
//
// A Driver supplies a CLI's arguments and reads its events. Everything else is here, once: the prompt on stdin, the
// sandbox, the timeouts, the bounds on output, and the classing of errors. Retries and budgets are the caller's.
package agent

import (
	"io"
	"sync"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/sandbox"
	"pawl/pkg/task"
)

// Call is one prompt for an agent.
type Call struct {
	Role    task.Role
	Repo    string
	Tasks   []task.ID
	Title   string
	Attempt int

	Prompt string
	Dir    string // the workspace, as an absolute path
	Model  string // overrides the entry's
	// Session is an earlier Result's. If that conversation cannot be taken up, the call starts a new one.
	Session task.Session
	// Supervisor is nil for an unattended call. Only an implementer can have one, and only with Capabilities.Supervise.
	Supervisor *Supervisor

	Timeout time.Duration // for the whole call; 0 = none
	Silence time.Duration // without any output; 0 = none
	Linger  time.Duration // from the final event to the exit; 0 = three seconds

	Transcript io.Writer      // gets both output streams, one write at a time; may be nil
	Box        *sandbox.Box   // required
	Policy     sandbox.Policy // the driver adds its own state folders and variables
}

// ReadOnly reports whether the call is a senior's, which reads the repo and answers.
func (c Call) ReadOnly() bool { return c.Role != task.RoleImplement }

// Kept reports whether a person may follow the call up, so that its conversation is worth keeping.
func (c Call) Kept() bool { return c.Role == task.RoleImplement || c.Role == task.RoleAsk }

// Failure says why a call gave no usable result. It is empty on success.
type Failure string

// The ways in which a call fails.
const (
	Quota     Failure = "quota"      // the allowance is spent
	RateLimit Failure = "rate_limit" // too many requests for now
	Auth      Failure = "auth"       // not logged in, or a bad key
	Outage    Failure = "outage"     // the provider or the network is down
	Model     Failure = "model"      // the provider does not offer the model
	Missing   Failure = "missing"    // the program could not be started
	Timeout   Failure = "timeout"
	Silent    Failure = "silent"
	Crashed   Failure = "crashed" // any other end without a whole answer
	Cancelled Failure = "cancelled"
)

// Transient reports whether the same call may well succeed after a short wait.
func (f Failure) Transient() bool { return f == RateLimit || f == Outage }

// Usage is what a call consumed. A nil field is unknown, which is not zero.
type Usage struct {
	InputTokens  *int64 // cached ones included
	OutputTokens *int64
	USD          *float64
}

// Result is how a call ended. Its text is as the agent wrote it, not yet redacted.
type Result struct {
	Answer  string // empty on failure
	Failure Failure
	Detail  string    // the cause of a failure, and the mend
	ResetAt time.Time // when a limit lifts; zero if the CLI did not say
	Denied  []string  // the tool calls that the CLI refused
	Usage   Usage
	Took    time.Duration
	Session task.Session // its ID is empty if it cannot be taken up again

	began bool // the model replied
}

// Capabilities is what a driver declares about its CLI.
type Capabilities struct {
	Handoff   bool // a person does the work, and Run must not be called
	ReadOnly  bool // the CLI itself stops a senior from writing
	DenyList  bool // the CLI is given the deny-list
	Tokens    bool // it reports token counts
	Cost      bool // it reports dollars
	Supervise bool // its tool calls can wait for a person
	Resume    bool // it can take up an earlier conversation
	// Withhold lists files and folders, relative to the workspace's root, from which the CLI would load code or
	// settings whatever its flags say. The caller keeps them off the disk during a call.
	Withhold []string
}

// Agent is an entry of drivers.yaml joined to its driver. It is safe for concurrent use.
type Agent struct {
	name   string
	entry  config.Agent
	driver Driver
	// resumed holds the ids of the conversations that calls are in now.
	resumed *sync.Map
}

// New joins an entry to a driver.
func New(name string, entry config.Agent, driver Driver) *Agent {
	return &Agent{name: name, entry: entry, driver: driver, resumed: &sync.Map{}}
}

// Name returns the entry's name.
func (a *Agent) Name() string { return a.name }

// Entry returns the entry that the agent was made from.
func (a *Agent) Entry() config.Agent { return a.entry }

// Capabilities returns what the driver declares.
func (a *Agent) Capabilities() Capabilities {
	capabilities := a.driver.Capabilities
	capabilities.Supervise = a.driver.NewTalker != nil
	return capabilities
}

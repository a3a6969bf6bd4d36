package crew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// ErrRefused means that the provider did not do the work. The agent has been paused or benched, so take a seat again.
var ErrRefused = errors.New("the agent's provider refused the call")

// Seat is the right to make one call with one agent, until Release.
type Seat struct {
	crew   *Crew
	member *member
	model  string
}

// Agent is whose seat it is.
func (s *Seat) Agent() *agent.Agent { return s.member.agent }

// Release gives the seat up.
func (s *Seat) Release() {
	s.crew.mu.Lock()
	defer s.crew.mu.Unlock()
	s.member.busy--
	close(s.crew.changed)
	s.crew.changed = make(chan struct{})
}

// Job is what a call is for.
type Job struct {
	Role    task.Role
	Repo    string
	Tasks   []task.ID
	Title   string
	Attempt int
	// Then is how many more calls must be affordable for this one to be worth making.
	Then   int
	Prompt string
	// Session is the conversation to take up, if its agent is the one that takes the call.
	Session task.Session
	// Supervisor is nil for an unattended call.
	Supervisor *agent.Supervisor
}

// Afford reports whether the budgets allow the job now, with a *ledger.BudgetError if not.
func (c *Crew) Afford(ctx context.Context, job Job) error {
	return c.Ledger.Afford(ctx, job.reservation(), c.Config.System.Budget)
}

func (j Job) reservation() ledger.Reservation {
	return ledger.Reservation{Repo: j.Repo, Role: j.Role, Tasks: j.Tasks, Then: j.Then}
}

// Call makes the call in a workspace. A timeout or a crash is in the Result, and is the caller's to judge.
func (s *Seat) Call(ctx context.Context, job Job, w *workspace.Workspace) (agent.Result, error) {
	c, name := s.crew, s.Agent().Name()
	if ctx.Err() != nil {
		return agent.Result{}, context.Cause(ctx)
	} else if c.Outdated() {
		return agent.Result{}, ErrOutdated
	}
	if err := w.Withhold(s.Agent().Capabilities().Withhold); err != nil {
		return agent.Result{}, err
	}
	job.Prompt = c.Redactor.String(job.Prompt)
	transcript, err := c.newTranscript(job)
	if err != nil {
		return agent.Result{}, err
	}
	defer transcript.Close()
	reservation := job.reservation()
	reservation.Agent, reservation.Model, reservation.Transcript = name, s.model, transcript.Name()
	id, err := c.Ledger.Reserve(ctx, reservation, c.Config.System.Budget)
	if err != nil {
		return agent.Result{}, errors.Join(err, discard(transcript))
	}
	c.calls.Add(1)
	started := time.Now()
	result := s.run(ctx, job, w, transcript)
	end := callEnd(result)
	c.Log.Info().Str("agent", name).Str("role", string(job.Role)).Str("repo", job.Repo).Interface("tasks", job.Tasks).
		Str("outcome", end.Outcome).Int64("ms", end.Millis).Str("transcript", transcript.Name()).Msg("call")
	err = errors.Join(c.Ledger.Finish(ctx, id, end), s.learn(ctx, ending{Result: result, model: s.model, job: fmt.Sprint(job.Tasks, job.Title), started: started}))
	switch {
	case err != nil:
		return result, err
	case result.Failure != "" && ctx.Err() != nil:
		return result, context.Cause(ctx)
	case end.Refused:
		return result, ErrRefused
	}
	return result, nil
}

func (s *Seat) run(ctx context.Context, job Job, w *workspace.Workspace, transcript io.Writer) agent.Result {
	c := s.crew
	redacted := c.Redactor.Writer(&capped{to: transcript, left: transcriptLimit})
	defer redacted.Close()
	policy, timeouts := w.Policy(), c.Config.System.Timeouts
	policy.Network = true
	result := s.Agent().Run(ctx, agent.Call{
		Role: job.Role, Repo: job.Repo, Tasks: job.Tasks, Title: job.Title, Attempt: job.Attempt,
		Prompt: job.Prompt, Dir: w.Dir(), Model: s.model, Session: job.Session, Supervisor: job.Supervisor,
		Timeout: timeouts.Agent, Silence: timeouts.Silence, Linger: timeouts.Linger,
		Transcript: redacted, Box: c.Box, Policy: policy,
	})
	result.Answer, result.Detail = c.Redactor.String(result.Answer), c.Redactor.String(result.Detail)
	for i, denied := range result.Denied {
		result.Denied[i] = c.Redactor.String(denied)
	}
	return result
}

func callEnd(result agent.Result) ledger.CallEnd {
	end := ledger.CallEnd{
		Outcome: string(result.Failure), Millis: result.Took.Milliseconds(),
		InputTokens: result.Usage.InputTokens, OutputTokens: result.Usage.OutputTokens, USD: result.Usage.USD,
	}
	switch result.Failure {
	case "":
		end.Outcome = "ok"
	case agent.Quota, agent.RateLimit, agent.Auth, agent.Outage, agent.Model, agent.Missing:
		end.Refused = true
	default:
	}
	return end
}

// subject names the model too where the agent has another to fall back on.
func (s *Seat) subject() string {
	if s.Agent().Entry().FallbackModel == "" {
		return s.Agent().Name()
	}
	return s.Agent().Name() + "'s " + cmp.Or(s.model, "default model")
}

func (s *Seat) learn(ctx context.Context, e ending) error {
	c, name := s.crew, s.Agent().Name()
	c.mu.Lock()
	b := s.member.learn(e, c.Config.System.Backoff)
	c.mu.Unlock()
	if b == nil {
		if e.Failure.Transient() {
			c.Log.Warn().Str("agent", name).Msgf("%s is backing off: %s", name, plain.FirstLine(e.Detail))
		}
		return nil
	}
	c.Log.Warn().Str("agent", name).Str("model", e.model).Msgf("%s is benched: %s", s.subject(), plain.Line(b.detail))
	if b.until.IsZero() {
		return nil
	}
	return c.Ledger.SetBench(ctx, ledger.Bench{Agent: name, Model: e.model, Until: b.until, Detail: b.detail})
}

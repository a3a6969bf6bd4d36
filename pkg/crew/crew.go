// Package crew decides which agent takes a call, and keeps the books on it.
//
// Every call goes through here: it is reserved in the ledger first, its text is redacted both ways, and an agent that
// is out of quota, logged out or down is benched so that the next in its pool takes over.
package crew

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"pawl/pkg/agent"
	"pawl/pkg/agent/drivers"
	"pawl/pkg/config"
	"pawl/pkg/ledger"
	"pawl/pkg/prompt"
	"pawl/pkg/sandbox"
	"pawl/pkg/secret"
	"pawl/pkg/task"
)

// Tools are what a Crew works with.
type Tools struct {
	Config   *config.Config
	Ledger   *ledger.Ledger
	Box      *sandbox.Box
	Redactor *secret.Redactor
	Prompts  *prompt.Set
	Log      zerolog.Logger
	// Artifacts is the folder for this run's prompts and transcripts.
	Artifacts string
}

// Crew is the agents of one run. It is safe for concurrent use.
type Crew struct {
	Tools
	calls, transcripts atomic.Int64
	watching, outdated atomic.Bool

	mu      sync.Mutex
	members map[string]*member
	// changed is closed, and replaced, when a seat is given up.
	changed chan struct{}
}

// New gathers the configured agents, with the benches that earlier runs left in force.
func New(ctx context.Context, tools Tools) (*Crew, error) {
	c := &Crew{Tools: tools, members: map[string]*member{}, changed: make(chan struct{})}
	for name, entry := range tools.Config.Drivers.Agents {
		a, err := drivers.New(name, entry)
		if err != nil {
			return nil, err
		}
		c.members[name] = newMember(a, tools.Config.System.Parallel)
	}
	benches, err := tools.Ledger.Benches(ctx)
	for _, b := range benches {
		if m := c.members[b.Agent]; m != nil {
			m.benches[b.Model] = bench{reason: task.Quota, until: b.Until, detail: b.Detail}
		}
	}
	return c, err
}

// Calls counts the calls made so far.
func (c *Crew) Calls() int { return int(c.calls.Load()) }

// CanSupervise reports whether this agent's tool calls can wait for a person.
func (c *Crew) CanSupervise(name string) bool {
	return c.members[name] != nil && c.members[name].agent.Capabilities().Supervise
}

// Pool is the agents that may take a call, in order of preference.
type Pool struct {
	Agents []string
	// Model, if set, replaces each agent's own and its fallback.
	Model string
	// Spill lets a later agent take the call when an earlier one is merely busy.
	Spill bool
	// Supervised leaves out the agents whose tool calls cannot wait for a person.
	Supervised bool
}

// Seniors is the pool for planning, briefing and reviewing, without the given authors.
func (c *Crew) Seniors(except ...string) Pool {
	return Pool{Agents: slices.DeleteFunc(slices.Clone(c.Config.Drivers.Senior), func(name string) bool { return slices.Contains(except, name) })}
}

// UnavailableError means that nobody in a pool gave an answer. It is never a task's fault.
type UnavailableError struct {
	Reason task.Reason
	// Until is when the first of them can be called again; zero if not in this run.
	Until time.Time
	// Garbled means that one did answer, in a form that could not be read. It may have been saying no.
	Garbled bool
	causes  []string
}

func (e *UnavailableError) Error() string {
	if len(e.causes) == 0 {
		return "no agent in drivers.yaml can take this call; the entry that wrote a change never reviews it, so list another under `senior`"
	}
	return strings.Join(e.causes, "\n")
}

func (e *UnavailableError) add(name string, b bench) {
	if e.causes == nil || b.reason == task.Quota {
		e.Reason = b.reason
	}
	cause := name + ": " + b.detail
	if !b.until.IsZero() {
		cause += fmt.Sprintf(" (back at %s)", b.until.Local().Format("Jan 2 15:04"))
		if e.Until.IsZero() || b.until.Before(e.Until) {
			e.Until = b.until
		}
	}
	e.causes = append(e.causes, cause)
}

// First returns the agent that would take a call from the pool, or an *UnavailableError.
func (c *Crew) First(pool Pool) (*agent.Agent, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	seats, err := c.fit(pool)
	if err != nil {
		return nil, err
	}
	return seats[0].member.agent, nil
}

// fit lists a seat with each agent of the pool that is not benched.
func (c *Crew) fit(pool Pool) ([]*Seat, error) {
	var seats []*Seat
	unavailable := &UnavailableError{Reason: task.Environment}
	for _, name := range pool.Agents {
		m := c.members[name]
		if m == nil {
			unavailable.add(name, bench{reason: task.Environment, detail: "drivers.yaml has no such agent"})
		} else if pool.Supervised && !c.CanSupervise(name) {
			unavailable.add(name, bench{reason: task.Environment, detail: "its driver cannot be supervised"})
		} else if model, benched := m.model(pool.Model); benched != nil {
			unavailable.add(name, *benched)
		} else {
			seats = append(seats, &Seat{crew: c, member: m, model: model})
		}
	}
	if seats == nil {
		return nil, unavailable
	}
	return seats, nil
}

// Take waits for a seat with an agent of the pool. It does not wait for a bench to end.
func (c *Crew) Take(ctx context.Context, pool Pool) (*Seat, error) {
	for {
		seat, changed, pause, err := c.tryTake(pool)
		if seat != nil || err != nil {
			return seat, err
		}
		select {
		case <-changed:
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (c *Crew) tryTake(pool Pool) (seat *Seat, changed <-chan struct{}, pause time.Duration, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	seats, err := c.fit(pool)
	pause = time.Minute
	for i, s := range seats {
		m := s.member
		if i > 0 && m.agent.Capabilities().Handoff {
			break // a person takes over from an agent that is benched, not from one that is busy
		}
		if left := time.Until(m.resume); left > 0 {
			return nil, c.changed, min(pause, left), nil
		}
		if m.busy < m.width {
			m.busy++
			return s, nil, 0, nil
		}
		if !pool.Spill {
			break
		}
	}
	return nil, c.changed, pause, err
}

package crew

import (
	"context"
	"errors"
	"slices"

	"pawl/pkg/agent"
	"pawl/pkg/git"
	"pawl/pkg/prompt"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// Question is a read-only call whose answer must parse as a T.
type Question[T any] struct {
	Job
	Data prompt.Data
	Pool Pool
	// The agent reads a workspace of Site, with HEAD at Base and the files of Shown. What it writes there is discarded.
	Site        *workspace.Site
	Base, Shown git.Hash
	// Parse's error is sent back to the agent, at most Repairs times.
	Parse   func(answer string) (T, error)
	Repairs int
}

// Answer is a parsed answer, and who gave it.
type Answer[T any] struct {
	Value   T
	Agent   string
	Session task.Session
}

// Ask puts a question to each agent of the pool in turn, until one gives an answer that parses.
// When none does, it returns an *UnavailableError: silence is never an answer.
func Ask[T any](ctx context.Context, c *Crew, q Question[T]) (Answer[T], error) {
	original, err := c.Prompts.Render(q.Data)
	if err != nil {
		return Answer[T]{}, err
	}
	q.Pool.Agents = slices.Clone(q.Pool.Agents)
	var failures []string
	garbled := false
	repairs := map[string][]prompt.Repair{}
	for {
		seat, err := c.Take(ctx, q.Pool)
		if unavailable, ok := errors.AsType[*UnavailableError](err); ok {
			if unavailable.Garbled = garbled; failures != nil {
				unavailable.Reason, unavailable.causes = task.AgentError, append(failures, unavailable.causes...)
			}
		}
		if err != nil {
			return Answer[T]{}, err
		}
		name := seat.Agent().Name()
		result, err := q.put(ctx, seat, original, repairs[name])
		if errors.Is(err, ErrRefused) {
			continue
		} else if err != nil {
			return Answer[T]{}, err
		}
		problem := result.Detail
		if result.Failure == "" {
			value, err := q.Parse(result.Answer)
			if err == nil {
				return Answer[T]{Value: value, Agent: name, Session: result.Session}, nil
			}
			garbled = true
			if problem = "its answer could not be used: " + err.Error(); len(repairs[name]) < q.Repairs {
				repairs[name] = append(repairs[name], prompt.Repair{Prompt: original, Answer: result.Answer, Problem: err.Error()})
				continue
			}
		}
		failures = append(failures, name+": "+problem)
		q.Pool.Agents = slices.DeleteFunc(q.Pool.Agents, func(other string) bool { return other == name })
	}
}

func (q Question[T]) put(ctx context.Context, seat *Seat, original string, repairs []prompt.Repair) (result agent.Result, err error) {
	defer seat.Release()
	if q.Prompt = original; len(repairs) > 0 {
		if q.Prompt, err = seat.crew.Prompts.Render(repairs[len(repairs)-1]); err != nil {
			return result, err
		}
	}
	w, err := q.Site.ForReading(ctx, q.Base, q.Shown)
	if err != nil {
		return result, err
	}
	defer w.Release()
	return seat.Call(ctx, q.Job, w)
}

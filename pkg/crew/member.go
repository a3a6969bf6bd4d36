package crew

import (
	"cmp"
	"fmt"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/config"
	"pawl/pkg/task"
)

const (
	// An agent that keeps failing like this is broken, and would otherwise park the whole backlog.
	mostSilences = 3
	mostCrashed  = 5
	// longestPause is the longest reset time that is simply waited out.
	longestPause = time.Minute
	longestDelay = 10 * time.Minute
)

// bench says why a model is not being called.
type bench struct {
	reason task.Reason
	detail string
	// until is zero for the rest of this run.
	until time.Time
}

// member is one agent's standing in this run. The crew's lock guards it.
type member struct {
	agent *agent.Agent
	// benches is by model.
	benches map[string]bench
	// width is how many calls it may have at once; a rate limit narrows it, and success widens it back to full.
	busy, width, full int
	// resume ends a back-off.
	resume time.Time
	// strikes counts transient errors since its last success, the latest at struck.
	strikes  int
	struck   time.Time
	silences int
	// crashed holds the jobs on which it has crashed since its last success.
	crashed map[string]bool
}

func newMember(a *agent.Agent, parallel int) *member {
	// At least two, so that one slow review holds up no other.
	full := cmp.Or(a.Entry().MaxParallel, max(parallel, 2))
	return &member{agent: a, benches: map[string]bench{}, width: full, full: full, crashed: map[string]bool{}}
}

func (m *member) models(override string) []string {
	entry := m.agent.Entry()
	if override != "" || entry.FallbackModel == "" {
		return []string{cmp.Or(override, entry.Model)}
	}
	return []string{entry.Model, entry.FallbackModel}
}

// model returns the first model that is not benched, or else the bench that ends first.
func (m *member) model(override string) (string, *bench) {
	var soonest *bench
	for _, model := range m.models(override) {
		b, benched := m.benches[model]
		if !benched || !b.until.IsZero() && time.Now().After(b.until) {
			return model, nil
		}
		if soonest == nil || !b.until.IsZero() && (soonest.until.IsZero() || b.until.Before(soonest.until)) {
			soonest = &b
		}
	}
	return "", soonest
}

// ending is a finished call.
type ending struct {
	agent.Result
	model, job string
	started    time.Time
}

// learn updates the standing, and returns the bench that the call earned, if any.
func (m *member) learn(e ending, backoff config.Backoff) *bench {
	b := bench{reason: task.Environment, detail: e.Detail}
	models := []string{e.model}
	switch e.Failure {
	case "":
		m.strikes, m.silences, m.width = 0, 0, min(m.width+1, m.full)
		clear(m.crashed)
		return nil
	case agent.Quota:
		b.reason, b.until = task.Quota, e.resetAt()
	case agent.RateLimit, agent.Outage:
		if m.backOff(e, backoff) {
			return nil
		}
		if b.until = e.resetAt(); e.Failure == agent.RateLimit {
			b.reason = task.Quota
		}
	case agent.Model:
	case agent.Auth, agent.Missing:
		models = append(models, m.models("")...)
	case agent.Silent:
		if m.silences++; m.silences < mostSilences {
			return nil
		}
		b.detail = fmt.Sprintf("went silent %d times in a row, as some CLIs do when out of quota; try it by hand", m.silences)
	case agent.Crashed:
		if m.crashed[e.job] = true; len(m.crashed) < mostCrashed {
			return nil
		}
		b.detail = fmt.Sprintf("failed on %d tasks in a row; try it by hand. The last time: %s", len(m.crashed), e.Detail)
	default:
		return nil
	}
	m.strikes = 0
	for _, model := range models {
		m.benches[model] = b
	}
	return &b
}

// resetAt is never in the past, or a provider that kept naming such a time would be called without pause.
func (e ending) resetAt() time.Time {
	if !e.ResetAt.After(time.Now()) {
		return time.Time{}
	}
	return e.ResetAt.Round(0)
}

// backOff pauses the agent after a transient error, and reports whether it is still worth trying.
func (m *member) backOff(e ending, backoff config.Backoff) bool {
	if time.Until(e.ResetAt) > longestPause {
		return false
	}
	// Calls that were under way together fail together, and count once.
	if e.started.Before(m.struck) {
		return true
	}
	if m.struck = time.Now(); m.strikes >= backoff.Retries {
		return false
	}
	if e.Failure == agent.RateLimit {
		m.width = max(min(m.width, m.busy)/2, 1)
	}
	m.resume = m.struck.Add(max(min(backoff.Delay<<m.strikes, longestDelay), time.Until(e.ResetAt)))
	m.strikes++
	return true
}

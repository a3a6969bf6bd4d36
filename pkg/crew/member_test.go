package crew

import (
	"fmt"
	"testing"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/agent/drivers"
	"pawl/pkg/config"
	"pawl/pkg/task"
)

var backoff = config.Backoff{Retries: 2, Delay: time.Hour}

func newTestMember(t *testing.T) *member {
	a, err := drivers.New("a", config.Agent{Driver: config.DriverCommand, Command: []string{"x"}, Model: "big", FallbackModel: "small"})
	if err != nil {
		t.Fatal(err)
	}
	return newMember(a, 8)
}

// ends tells the member of a call that started just now, with whichever model it would use.
func ends(m *member, failure agent.Failure, resetAt time.Time, job string) {
	model, _ := m.model("")
	m.learn(ending{Failure: failure, ResetAt: resetAt, model: model, job: job, started: time.Now().Add(time.Second)}, backoff)
}

func TestWhatBenchesAnAgent(t *testing.T) {
	const ok, crashed, silent = agent.Failure(""), agent.Crashed, agent.Silent
	for name, c := range map[string]struct {
		failures []agent.Failure
		left     string
	}{
		"quota falls back":             {[]agent.Failure{agent.Quota}, "small"},
		"quota on both":                {[]agent.Failure{agent.Quota, agent.Quota}, ""},
		"an unknown model falls back":  {[]agent.Failure{agent.Model}, "small"},
		"logged out":                   {[]agent.Failure{agent.Auth}, ""},
		"an outage is retried":         {[]agent.Failure{agent.Outage, agent.Outage}, "big"},
		"an outage that lasts":         {[]agent.Failure{agent.Outage, agent.Outage, agent.Outage}, "small"},
		"success forgives":             {[]agent.Failure{agent.Outage, silent, silent, ok, silent, agent.Outage, agent.Outage}, "big"},
		"timeouts are the tasks' own":  {[]agent.Failure{agent.Timeout, agent.Timeout, agent.Timeout, agent.Timeout, agent.Timeout}, "big"},
		"crashes on task after task":   {[]agent.Failure{crashed, crashed, crashed, crashed, crashed}, "small"},
		"silence, call after call":     {[]agent.Failure{silent, silent, silent}, "small"},
		"a stop says nothing about it": {[]agent.Failure{agent.Cancelled, agent.Cancelled, agent.Cancelled}, "big"},
	} {
		m := newTestMember(t)
		for i, failure := range c.failures {
			ends(m, failure, time.Time{}, fmt.Sprint(i))
		}
		if left, _ := m.model(""); left != c.left {
			t.Errorf("%s: the model is %q, want %q", name, left, c.left)
		}
	}
}

func TestARateLimitNarrowsOnceForCallsThatFailTogether(t *testing.T) {
	m, started := newTestMember(t), time.Now().Add(-time.Second)
	m.busy = 8
	for range 8 {
		m.learn(ending{Failure: agent.RateLimit, model: "big", started: started}, backoff)
	}
	if model, _ := m.model(""); model != "big" || m.width != 4 || time.Until(m.resume) < time.Minute {
		t.Errorf("model %q, width %d, resumes in %s", model, m.width, time.Until(m.resume))
	}
	if ends(m, "", time.Time{}, ""); m.width != 5 {
		t.Errorf("width %d after a success", m.width)
	}
}

func TestTheEarliestResetIsWhenAPoolIsBack(t *testing.T) {
	m, soon := newTestMember(t), time.Now().Add(time.Hour)
	ends(m, agent.Quota, soon.Add(time.Hour), "")
	ends(m, agent.RateLimit, soon, "")
	if _, b := m.model(""); b == nil || !b.until.Equal(soon) || b.reason != task.Quota {
		t.Errorf("got %+v", b)
	}
	m = newTestMember(t)
	ends(m, agent.Quota, time.Now().Add(-time.Minute), "")
	if model, _ := m.model(""); model != "small" {
		t.Error("a reset time in the past lifted the bench")
	}
}

package agent

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestWhenErrorsEndACall(t *testing.T) {
	type move func(*Session)
	retry := func(failure Failure) move { return func(s *Session) { s.Retrying(Fault{Failure: failure}) } }
	fail := func(failure Failure) move { return func(s *Session) { s.Fail(Fault{Failure: failure}) } }
	reply, finish := (*Session).Progress, (*Session).Finish
	waitAnHour := func(s *Session) { s.Retrying(Fault{Failure: RateLimit, ResetAt: time.Now().Add(time.Hour)}) }
	const never = -1

	for name, test := range map[string]struct {
		moves map[int]move // by second
		ends  int
		want  Failure
	}{
		"quota at once, even at work":     {map[int]move{0: reply, 9: retry(Quota)}, 9, Quota},
		"a renewed token":                 {map[int]move{0: retry(Auth), 60: reply}, never, ""},
		"a bad key":                       {map[int]move{0: retry(Auth), 1: retry(Auth)}, 1, Auth},
		"one outage, then a slow reply":   {map[int]move{0: retry(Outage), 200: reply}, never, ""},
		"an outage from the start":        {map[int]move{0: retry(Outage), 2: retry(Outage), 6: retry(Outage)}, 6, Outage},
		"errors between replies":          {map[int]move{0: reply, 1: retry(Outage), 50: reply, 90: retry(Outage), 99: reply}, never, ""},
		"a per-minute limit at work":      {map[int]move{0: reply, 1: retry(RateLimit), 31: retry(RateLimit), 63: reply}, never, ""},
		"a lasting outage at work":        {map[int]move{0: reply, 1: retry(Outage), 80: retry(Outage)}, 80, Outage},
		"a silent wait from the start":    {map[int]move{0: retry(RateLimit)}, 10, RateLimit},
		"a silent wait after an outage":   {map[int]move{0: retry(Outage), 1: retry(RateLimit)}, 10, RateLimit},
		"a long wait after two outages":   {map[int]move{0: retry(Outage), 4: retry(Outage)}, 10, Outage},
		"a stated long wait":              {map[int]move{0: reply, 1: waitAnHour}, 1, RateLimit},
		"an unknown error is the CLI's":   {map[int]move{0: retry(Crashed), 99: retry(Crashed)}, never, ""},
		"a vague end after a clear error": {map[int]move{0: retry(Outage), 1: fail(Crashed)}, 1, Outage},
		"a clear error after a vague end": {map[int]move{0: fail(Crashed), 1: fail(Model)}, 1, Model},
		"a vague end":                     {map[int]move{0: fail(Crashed)}, 3, Crashed},
		"lingering":                       {map[int]move{0: finish}, 3, ""},
		"a log line after the result":     {map[int]move{0: finish, 1: retry(Quota)}, 3, ""},
		"more work after a result":        {map[int]move{0: finish, 1: reply}, never, ""},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start, ended := time.Now(), never
				s := newSession(Driver{}, nil, defaultLinger, func() { ended = int(time.Since(start).Seconds()) })
				for second := range 600 {
					s.mu.Lock()
					if move := test.moves[second]; move != nil {
						move(s)
					}
					s.mu.Unlock()
					time.Sleep(time.Second)
				}
				s.close("")
				var got Failure
				if s.fatal != nil {
					got = s.fatal.Failure
				}
				if ended != test.ends || got != test.want {
					t.Errorf("ended at second %d as %q, want %d and %q", ended, got, test.ends, test.want)
				}
			})
		})
	}
}

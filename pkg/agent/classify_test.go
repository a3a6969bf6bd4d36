package agent

import (
	"testing"
	"time"
	_ "time/tzdata" // for machines with no zone files
)

func TestClassify(t *testing.T) {
	for _, test := range []struct {
		status  int
		message string
		want    Failure
		reset   bool
	}{
		{429, "You exceeded your current quota, please check your plan and billing details.", Quota, false},
		{0, "Individual quota reached. Resets in 2h39m52s. RESOURCE_EXHAUSTED (code 429)", Quota, true},
		{0, "Your AI credits balance is too low to continue.", Quota, false},
		{400, "Credit balance is too low", Quota, false},
		{0, "You've hit your usage limit. Try again in 2 days 3 hours.", Quota, true},
		{0, "[API Error: You have exhausted your daily quota on this model.]", Quota, false},
		{429, "Quota exceeded for GenerateRequestsPerDayPerProject. Please retry in 20.5s.", Quota, false},
		{402, "", Quota, false},
		{0, "You exceeded your current quota. Please retry in 20.5s.", RateLimit, true},
		{429, "Quota exceeded for tokens per minute", RateLimit, false},
		{429, "Resource has been exhausted (e.g. check quota).", RateLimit, false},
		{0, "AI_APICallError: Rate limit reached.", RateLimit, false},
		{0, "Reconnecting... 1/5 (exceeded retry limit, last status: 429)", RateLimit, false},
		{0, "unexpected status 401: no", Auth, false},
		{0, "[API Error: API key not valid.]", Auth, false},
		{0, "Not logged in · Please run /login", Auth, false},
		{403, "Forbidden", Auth, false},
		{0, "The model `x` does not exist.", Model, false},
		{0, "invalid model selection", Model, false},
		{529, "Overloaded", Outage, false},
		{503, "The model is not available", Outage, false},
		{0, "Reconnecting... waiting for network (Connection failed: error sending request)", Outage, false},
		{400, "prompt is too long: 429000 tokens", Crashed, false},
		{0, "TypeError at chunk.js:429:401", Crashed, false},
		{0, "", Crashed, false},
	} {
		if got := Classify(test.status, test.message); got.Failure != test.want || got.ResetAt.IsZero() == test.reset {
			t.Errorf("%d %q: got %s with reset %v, want %s", test.status, test.message, got.Failure, got.ResetAt, test.want)
		}
	}
}

func TestResetTime(t *testing.T) {
	now := time.Date(2026, time.December, 30, 14, 0, 0, 0, time.UTC)
	for message, want := range map[string]time.Duration{
		"Resets in 2h39m52s.":                           2*time.Hour + 39*time.Minute + 52*time.Second,
		"try again in 1 day, 2 hours and 5 minutes":     26*time.Hour + 5*time.Minute,
		"Please retry in 20.5s.":                        20500 * time.Millisecond,
		`"retryDelay": "40s"`:                           40 * time.Second,
		"Retrying after 250ms...":                       250 * time.Millisecond,
		"usage limit reached|1798642800":                time.Hour,
		"resets at 2026-12-30T17:00:00+01:00":           2 * time.Hour,
		"resets 3pm":                                    time.Hour,
		"try again at 1:30 PM.":                         23*time.Hour + 30*time.Minute,
		"resets 12pm (America/New_York)":                3 * time.Hour,
		"try again at Jan 2nd, 2027 2:00 PM.":           72 * time.Hour,
		"resets at 2020-01-01T00:00:00Z":                0,
		"resets in 99999999999999999999999999999 hours": 0,
		"resets 13pm":                                   0,
		"try again later":                               0,
	} {
		if got := resetTime(message, now); got.IsZero() != (want == 0) || want != 0 && got.Sub(now) != want {
			t.Errorf("%q: got %v, want %v from now", message, got, want)
		}
	}
}

func FuzzClassify(f *testing.F) {
	f.Add(429, "Quota reached. Resets in 2h39m52s.")
	f.Add(0, "usage limit, try again at Jan 2nd, 2027 2:00 PM (UTC)")
	f.Fuzz(func(t *testing.T, status int, message string) {
		fault := Classify(status, message)
		if fault.Failure == "" || len(fault.Message) > 2*maxMessage || time.Until(fault.ResetAt) > longestReset {
			t.Errorf("got %+v", fault)
		}
	})
}

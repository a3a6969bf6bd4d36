// Package schedule has the system's scheduler start Pawl's jobs, makes them take turns, and records how they ended.
// What a job does is the caller's business.
package schedule

import (
	"time"

	"pawl/pkg/config"
)

// Job is something that the scheduler starts.
type Job string

// The jobs. Serve is optional, and is kept running in place of having a time.
const (
	Plan   Job = "plan"
	Run    Job = "run"
	Report Job = "report"
	Serve  Job = "serve"
)

// Jobs lists every job, in the order of a day.
var Jobs = []Job{Plan, Run, Report, Serve}

const (
	watchdogMinutes = 5
	// slack is what a job may take beyond timeouts.run before the scheduler ends it as hung.
	slack = 4 * time.Hour
)

// Timetable says when the jobs fire.
type Timetable struct {
	Plan   config.Clock `json:"plan"`
	Run    config.Clock `json:"run"`
	Report config.Clock `json:"report"`
	// Repeats counts the hourly runs after the first.
	Repeats int `json:"repeats"`
	// LimitMinutes bounds one job, so that a hung one cannot swallow those after it.
	LimitMinutes int `json:"limit_minutes"`
}

// TimetableOf reads the times. A run time outside work hours moves to when they next open.
func TimetableOf(system config.System) Timetable {
	t := Timetable{
		Plan: system.Schedule.Plan, Run: system.Schedule.Run, Report: system.Schedule.Report,
		LimitMinutes: int(system.Timeouts.Run.Minutes() + slack.Minutes()),
	}
	open := func(c config.Clock) bool { return system.WorkHours.Contains(c.On(time.Time{})) }
	for !open(t.Run) {
		t.Run = t.Run.Add(1)
	}
	for t.Repeats < 23 && open(t.Run.Add(60*(t.Repeats+1))) {
		t.Repeats++
	}
	return t
}

// times lists when a job fires, from the day's first.
func (t Timetable) times(job Job) []config.Clock {
	switch job {
	case Plan:
		return []config.Clock{t.Plan}
	case Report:
		return []config.Clock{t.Report}
	case Run:
		times := make([]config.Clock, t.Repeats+1)
		for i := range times {
			times[i] = t.Run.Add(60 * i)
		}
		return times
	}
	return nil
}

// Describe words when a job fires.
func (t Timetable) Describe(job Job) string {
	switch times := t.times(job); len(times) {
	case 0:
		return "at logon"
	case 1:
		return times[0].String()
	default:
		return times[0].String() + ", then hourly to " + times[len(times)-1].String()
	}
}

// LastDue is the latest moment up to now at which a day's first firing of the job was due. It is zero for Serve.
func (t Timetable) LastDue(job Job, now time.Time) time.Time {
	times := t.times(job)
	if times == nil {
		return time.Time{}
	}
	if due := times[0].On(now); !due.After(now) {
		return due
	}
	return times[0].On(now.AddDate(0, 0, -1))
}

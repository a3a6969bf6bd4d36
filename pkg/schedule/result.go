package schedule

import (
	"time"

	"github.com/gofrs/flock"

	"pawl/pkg/config"
	"pawl/pkg/plain"
)

// Outcome is how a job's last start went.
type Outcome string

// The outcomes.
const (
	NotYet  Outcome = "not run yet"
	Running Outcome = "running"
	Done    Outcome = "ok"
	Failed  Outcome = "failed"
	// Skipped is a job that was not allowed to work, and is still owed.
	Skipped Outcome = "skipped"
	// CutOff is a job that was killed, or whose machine lost power.
	CutOff Outcome = "cut off"
)

// lateness is how long after its time a job is not yet called missed. Windows catches up about ten minutes late.
const lateness = 20 * time.Minute

const moment = "Jan 2 15:04"

// Result is a job's last result.
type Result struct {
	Job     Job       `json:"job"`
	Outcome Outcome   `json:"outcome"`
	Detail  string    `json:"detail,omitempty"`
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`
	// Missed is when the job was last due, if it has not started since.
	Missed time.Time `json:"missed,omitzero"`
}

// record is a Result, with what the job's next start needs to know.
type record struct {
	Result
	// By is the job whose process did this one.
	By Job `json:"by,omitempty"`
	// Tries counts the starts since the plan was last due.
	Tries int `json:"tries"`
	// Told is when the user was told of the present spell of failures.
	Told time.Time `json:"told,omitzero"`
}

func loadResult(home config.Home, job Job) record {
	if last, ok := load[record](jobFile(home, job, ".json")); ok {
		return last
	}
	return record{Job: job, Outcome: NotYet}
}

// Results lists the last result of each job that is installed or has run. It reads a few small files, and nothing else.
func Results(home config.Home) []Result { return resultsAt(home, time.Now()) }

func resultsAt(home config.Home, now time.Time) []Result {
	results := []Result{}
	setup, installed := Installed(home)
	for _, job := range Jobs {
		r := loadResult(home, job).Result
		if installed && job == Serve && !setup.Serve || !installed && r.Outcome == NotYet {
			continue
		}
		if r.Outcome == Running && !locked(home, job) {
			// It may have ended between the two looks.
			if r = loadResult(home, job).Result; r.Outcome == Running {
				r.Outcome = CutOff
			}
		}
		due := setup.Timetable.LastDue(job, now.Add(-lateness))
		if installed && r.Outcome != Running && due.After(setup.At) && r.Started.Before(due) && r.Ended.Before(due) {
			r.Missed = due
		}
		results = append(results, r)
	}
	return results
}

func locked(home config.Home, job Job) bool {
	lock := flock.New(jobFile(home, job, ".lock"))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Trouble says on one line why the user should look at this job, or is empty.
func (r Result) Trouble() string {
	subject := "The scheduled " + string(r.Job) + " job "
	switch {
	case r.Outcome == Failed:
		return subject + "failed at " + r.Ended.Local().Format(moment)
	case !r.Missed.IsZero():
		return subject + "was missed at " + r.Missed.Local().Format(moment)
	case r.Outcome == CutOff && r.Job != Serve: // logging off ends Serve every day
		return subject + "of " + r.Started.Local().Format(moment) + " was cut off"
	}
	return ""
}

// Summary is the result on one line.
func (r Result) Summary() string {
	text := string(r.Outcome)
	if !r.Started.IsZero() {
		text += ", " + r.Started.Local().Format(moment)
	}
	if !r.Missed.IsZero() {
		text = "missed " + r.Missed.Local().Format(moment) + "; before that: " + text
	}
	if r.Detail != "" {
		text += ": " + plain.FirstLine(r.Detail)
	}
	return text
}

// Next is the command to type about a Trouble.
func (r Result) Next() string {
	if r.Job == Serve {
		return "pawl serve"
	}
	return "pawl schedule job " + string(r.Job)
}

package agent

import "time"

// Left alone, the CLIs retry a hopeless request for minutes or hours. These say how long a run of passing errors
// is put up with: briefly while there is no work to lose, and then for long enough that a per-minute limit lifts.
const (
	patienceAtStart = 5 * time.Second
	patienceAtWork  = 75 * time.Second
)

// trouble is a run of errors with no reply from the model in between.
type trouble struct {
	since time.Time
	count int
	last  Fault
}

// Fail records an error that the CLI has given up on, and ends the process.
func (s *Session) Fail(fault Fault) {
	if fault.Failure == Crashed && s.trouble != nil {
		fault = s.trouble.last // the final event often says less than the errors before it
	}
	if s.fatal == nil || s.fatal.Failure == Crashed && fault.Failure != Crashed {
		s.fatal = &fault
	}
	if s.fatal.Failure == Crashed {
		s.after(s.linger, s.stop) // the cause may yet come on the other stream
		return
	}
	s.cancelTimer()
	s.stop()
}

// Retrying records an error that the CLI may get past by itself, and ends the process once that looks unlikely.
func (s *Session) Retrying(fault Fault) {
	if fault.Failure == Crashed || s.finished {
		return
	}
	now := time.Now()
	if s.trouble == nil {
		s.trouble = &trouble{since: now}
	}
	s.trouble.count++
	s.trouble.last = fault
	patience := patienceAtStart
	if s.working {
		patience = patienceAtWork
	}
	switch {
	case s.fatal != nil, s.trouble.hopeless(now, patience):
		s.Fail(fault)
	case fault.Failure == RateLimit, !s.working && s.trouble.count > 1:
		// Some CLIs sleep out a Retry-After of hours without another word.
		s.after(2*patience-now.Sub(s.trouble.since), func() { s.Fail(s.trouble.last) })
	}
}

func (t *trouble) hopeless(now time.Time, patience time.Duration) bool {
	switch {
	case t.last.Failure.Transient():
		return now.Sub(t.since) >= patience || t.last.ResetAt.Sub(now) > patienceAtWork
	case t.last.Failure == Auth:
		return t.count > 1 // the first may be an expired token, which the CLI renews
	}
	return true
}

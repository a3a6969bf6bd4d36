// Package doctor finds what would keep Pawl from working, and says how to mend it.
package doctor

import (
	"fmt"
	"slices"
)

// Level is how a check came out.
type Level string

// The levels. Only Broken keeps work from being done.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Broken  Level = "broken"
)

// Check is one finding about one thing.
type Check struct {
	Subject string `json:"subject"`
	Level   Level  `json:"level"`
	Detail  string `json:"detail"`
	// Mend is empty when there is nothing to do, or Detail says it.
	Mend string `json:"mend,omitempty"`
}

// Good makes a check that passed.
func Good(subject, format string, args ...any) Check {
	return Check{Subject: subject, Level: OK, Detail: fmt.Sprintf(format, args...)}
}

// Fault makes a broken check of an error that holds its own mend.
func Fault(subject string, err error) Check {
	return Check{Subject: subject, Level: Broken, Detail: err.Error()}
}

// Count counts the checks of one level.
func Count(checks []Check, level Level) int {
	return len(slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.Level != level }))
}

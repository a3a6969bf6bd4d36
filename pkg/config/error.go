package config

import "fmt"

// Error is a fault in the configuration that its owner can mend.
type Error struct {
	File    string
	Line    int // 0 when the fault has no one line
	Problem string
	Mend    string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s; %s", e.File, e.Problem, e.Mend)
	}
	return fmt.Sprintf("%s:%d: %s; %s", e.File, e.Line, e.Problem, e.Mend)
}

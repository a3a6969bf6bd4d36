// Package proc starts every child process of Pawl, bounds it in time, and ends whatever it leaves behind.
// What a child may read, write or inherit is the caller's business: see package sandbox.
package proc

import (
	"io"
	"time"
)

// Spec describes one child process.
type Spec struct {
	// Path is the program: a path (relative to Dir), or a name looked up on Env's PATH.
	Path string
	Args []string
	// Shell is a command for the platform's shell, in place of Path and Args.
	Shell string

	Dir string
	// Env is the whole environment, as NAME=value; the last of a name wins. PWD is set to Dir.
	Env []string

	// Stdin is closed after its last byte, and is empty if nil.
	Stdin io.Reader
	// Stdout and Stderr are never written after the call returns. If they are the same writer it sees
	// one write at a time, in the child's order. A writer that fails is not written to again.
	Stdout, Stderr io.Writer

	// Timeout bounds the whole call and Silence the time without output; 0 is no bound.
	// Time that the machine spends asleep does not count.
	Timeout, Silence time.Duration
	// Waiting, if set, reports whether the child is waiting for Pawl. That time does not count either.
	Waiting func() bool
}

// End says why a call ended.
type End int

// The ways in which a call ends.
const (
	Exited End = iota
	TimedOut
	Silent
	Cancelled
)

func (e End) String() string {
	return [...]string{"exited", "timed out", "went silent", "was cancelled"}[e]
}

// Result is what became of a child that started.
type Result struct {
	// Exit is 128 plus the signal for a child that was killed, and is 0 only if End is Exited.
	Exit int
	End  End
	Took time.Duration
}

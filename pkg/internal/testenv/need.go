// Package testenv gives tests what they share: the programs that they need, and scratch repositories.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Need skips the test unless every program is on PATH.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Skip(t, "needs "+program+" on PATH")
		}
	}
}

// Skip skips the test, but fails it under PAWL_TEST_ALL=1, where everything is meant to be installed.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("PAWL_TEST_ALL") == "1" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

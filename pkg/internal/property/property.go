// Package property runs property tests from a fixed seed, so that a commit passes or fails every time.
// RAPID_SEED or -rapid.seed picks another, and 0 a random one.
package property

import (
	"flag"
	"os"

	"pgregory.net/rapid"
)

func init() {
	if os.Getenv("RAPID_SEED") == "" {
		_ = flag.Set("rapid.seed", "1") // rapid has defined it by now
	}
}

// Check is rapid.Check.
func Check(t rapid.TB, holds func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, holds)
}

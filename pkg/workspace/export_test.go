package workspace

import "testing"

// WithoutWatcher makes git scan everything, as it does outside Linux, until the test ends.
func WithoutWatcher(t *testing.T) {
	watching = false
	t.Cleanup(func() { watching = true })
}

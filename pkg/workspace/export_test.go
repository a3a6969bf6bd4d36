package workspace

import "testing"

// WatchEverything makes even a tiny repo use the watcher, until the test ends.
func WatchEverything(t *testing.T) {
	was := watchFromIndexSize
	watchFromIndexSize = 0
	t.Cleanup(func() { watchFromIndexSize = was })
}

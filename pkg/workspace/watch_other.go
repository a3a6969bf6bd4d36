//go:build !linux

package workspace

// watcher is never made here: only inotify can say that it has reported every change so far.
type watcher struct{}

func newWatcher(string, func(string) bool) *watcher { return nil }
func (*watcher) changed() []string                  { return nil }
func (*watcher) reset() bool                        { return false }
func (*watcher) close()                             {}

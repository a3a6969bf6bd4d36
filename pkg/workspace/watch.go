package workspace

import "slices"

// watching is off only in tests of what happens without it.
var watching = true

// rewatch starts noting changes from now on, so that the next reset or snapshot costs as much as
// the change and not as much as the repo. Without a watcher, git scans everything.
func (w *Workspace) rewatch() {
	if w.watch.reset() {
		return
	}
	w.watch.close()
	w.watch = nil
	if watching {
		w.watch = newWatcher(w.Dir(), func(path string) bool {
			return path == ".git" || w.spared(path) || slices.Contains(w.modules, path)
		})
	}
}

package workspace

import "slices"

// watchFromIndexSize is where watching a folder starts to cost less than scanning it: about 1,500 files.
var watchFromIndexSize int64 = 120_000

// rewatch starts noting changes from now on, so that the next scrub or snapshot costs as much as
// the change and not as much as the repo. Without a watcher, git scans everything.
func (w *Workspace) rewatch() {
	if w.watch.reset() {
		return
	}
	w.watch.close()
	w.watch = nil
	if w.tree.IndexSize() >= watchFromIndexSize {
		w.watch = newWatcher(w.Dir(), func(path string) bool {
			return path == ".git" || w.spared(path) || slices.Contains(w.modules, path)
		})
	}
}

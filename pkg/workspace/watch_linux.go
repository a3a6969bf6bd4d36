package workspace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// watcher knows which paths below a folder were touched. The kernel queues an event before the write returns, so
// once the writers are gone an empty queue means a complete list. A nil watcher knows nothing.
type watcher struct {
	fd      int
	root    string
	skip    func(path string) bool
	folders map[int32]string
	touched map[string]bool
	// lost is set when events may have been missed.
	lost bool
}

const (
	// IN_CLOSE_WRITE covers writes through a memory map, which raise no IN_MODIFY.
	watchedEvents = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE |
		unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW
	// mostPaths is where matching each file against a list of paths costs git more than a scan.
	mostPaths = 64
)

func newWatcher(root string, skip func(string) bool) *watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	w := &watcher{fd: fd, root: root, skip: skip, folders: map[int32]string{}, touched: map[string]bool{}}
	if w.add(""); w.lost {
		w.close()
		return nil
	}
	return w
}

func (w *watcher) add(folder string) {
	if w.lost || w.skip(folder) {
		return
	}
	full := filepath.Join(w.root, folder)
	id, err := unix.InotifyAddWatch(w.fd, full, watchedEvents)
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) {
		return
	}
	entries, readErr := os.ReadDir(full)
	if err != nil || readErr != nil {
		w.lost = true
		return
	}
	w.folders[int32(id)] = folder
	for _, entry := range entries {
		if entry.IsDir() {
			w.add(path.Join(folder, entry.Name()))
		}
	}
}

func (w *watcher) drain() {
	var buffer [16 << 10]byte
	for {
		n, err := unix.Read(w.fd, buffer[:])
		if err != nil {
			w.lost = w.lost || !errors.Is(err, unix.EAGAIN)
			return
		}
		for events := buffer[:n]; len(events) > 0; {
			id, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(events[12:])
			w.note(id, mask, string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00")))
			events = events[end:]
		}
	}
}

func (w *watcher) note(id int32, mask uint32, name string) {
	folder, known := w.folders[id]
	switch {
	case mask&(unix.IN_Q_OVERFLOW|unix.IN_MOVE_SELF|unix.IN_UNMOUNT) != 0, known && folder == "" && name == "":
		w.lost = true
	case mask&unix.IN_IGNORED != 0:
		delete(w.folders, id)
	case known && name != "" && (folder != "" || name != ".git"):
		file := path.Join(folder, name)
		w.touched[file] = true
		if mask&unix.IN_ISDIR != 0 && mask&(unix.IN_CREATE|unix.IN_MOVED_TO) != 0 {
			w.add(file)
		}
	}
}

// changed lists the paths touched since the last reset, or returns nil when any path may have been.
func (w *watcher) changed() []string {
	if w == nil {
		return nil
	}
	if w.drain(); w.lost || len(w.touched) > mostPaths {
		return nil
	}
	return slices.AppendSeq([]string{}, maps.Keys(w.touched))
}

// reset forgets the changes so far, and reports whether the watcher can still be trusted.
func (w *watcher) reset() bool {
	if w == nil {
		return false
	}
	w.drain()
	clear(w.touched)
	return !w.lost
}

func (w *watcher) close() {
	if w != nil {
		_ = unix.Close(w.fd)
	}
}

package workspace

import "path/filepath"

// FreeMB returns the room on the disk that holds a folder, or would hold it.
func FreeMB(dir string) (free int64, known bool) {
	for ; ; dir = filepath.Dir(dir) {
		if bytes, err := freeBytes(dir); err == nil || dir == filepath.Dir(dir) {
			return int64(bytes >> 20), err == nil
		}
	}
}

package inbox

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// awaitWriters waits up to two seconds for a save in progress: no read lease is granted on a file that is open for writing.
func awaitWriters(path string) {
	f, err := os.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	for range 200 {
		if _, err := unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_RDLCK); !errors.Is(err, unix.EAGAIN) {
			return
		}
		time.Sleep(settle)
	}
}

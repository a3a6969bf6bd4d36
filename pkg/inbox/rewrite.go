package inbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pawl/pkg/internal/textfile"
)

const (
	maxRounds = 20
	// settle lets an editor that opened the file just before it was replaced finish writing.
	settle = 10 * time.Millisecond
)

// rewrite applies an edit to a file that an editor may save at any moment.
// The file that is replaced is read once more afterwards; if a save reached it, the edit is redone on that save.
func rewrite(path string, edit func([]byte) ([]byte, error)) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	var (
		theirs  []byte   // the user's latest text, without the edit
		written []byte   // what the file is believed to hold
		kept    []string // replaced files, which stay on disk until all that they hold is in place
	)
	follow := func(now []byte) error {
		switch added, grew := bytes.CutPrefix(now, written); {
		case bytes.Equal(theirs, written):
			theirs = now
		case grew:
			theirs = slices.Concat(theirs, added)
		default:
			return errors.New("the file was saved twice while an idea was being cut")
		}
		return nil
	}
	round := func() (done bool, err error) {
		current, err := textfile.ReadBytes(path)
		if err == nil {
			err = follow(current)
		}
		if err != nil {
			return false, err
		}
		next, err := edit(theirs)
		if err != nil || bytes.Equal(next, current) {
			return true, err
		}
		old, err := replace(path, next)
		if err != nil {
			return false, err
		}
		kept, written = append(kept, old), current
		displaced, err := textfile.ReadBytes(old)
		if err == nil {
			err = follow(displaced)
		}
		written = next
		return bytes.Equal(displaced, current), err
	}
	done, err := false, error(nil)
	for n := 0; !done && err == nil; n++ {
		if done, err = round(); !done && err == nil && n == maxRounds {
			err = errors.New("the file keeps changing")
		}
	}
	if err != nil && len(kept) > 0 {
		return fmt.Errorf("%w; what it held before is kept in %q", err, kept)
	}
	for _, old := range kept {
		_ = os.Remove(old)
	}
	return err
}

// replace puts data at path in one step, and returns where the file that stood there now is.
func replace(path string, data []byte) (old string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.saved")
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	_ = f.Chmod(info.Mode().Perm()) // not every file system has modes
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil && exchange(f.Name(), path) != nil {
		err = exchangeByLink(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
		return "", err
	}
	time.Sleep(settle)
	awaitWriters(f.Name())
	return f.Name(), nil
}

// exchangeByLink stands in where the system cannot swap two names.
func exchangeByLink(fresh, path string) error {
	held := fresh + ".old"
	if os.Link(path, held) != nil {
		data, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(held, data, 0o600)
		}
		if err != nil {
			return err
		}
	}
	if err := os.Rename(fresh, path); err != nil {
		_ = os.Remove(held)
		return fmt.Errorf("%w; close the program that holds the file, and plan again", err)
	}
	return os.Rename(held, fresh)
}

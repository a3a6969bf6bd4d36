package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	sitePrefix  = "ws-"
	lockSuffix  = ".slot"
	trashSuffix = ".trash"
	// Unused is how long a workspace is kept after its last use.
	Unused = 14 * 24 * time.Hour
)

// Prune deletes the workspaces under root that nobody has used for a while. It touches only folders that Pawl made.
func Prune(root string, now time.Time) error {
	sites, _ := os.ReadDir(root)
	var err error
	for _, site := range sites {
		if !strings.HasPrefix(site.Name(), sitePrefix) {
			continue
		}
		dir := filepath.Join(root, site.Name())
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			info, statErr := entry.Info()
			if slot, ok := strings.CutSuffix(entry.Name(), lockSuffix); ok && slot != "" && statErr == nil && now.Sub(info.ModTime()) > Unused {
				err = errors.Join(err, pruneSlot(filepath.Join(dir, slot)))
			}
		}
	}
	return err
}

// pruneSlot leaves the lock file, since deleting one lets two processes each hold their own.
func pruneSlot(slot string) error {
	lock := flock.New(slot + lockSuffix)
	defer lock.Close()
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	return errors.Join(removeAll(slot), removeAll(slot+trashSuffix))
}

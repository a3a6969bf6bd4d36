package repomap

import (
	"bufio"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"time"

	"pawl/pkg/git"
	"pawl/pkg/lang"
)

// format starts each segment. Change it with anything that changes what a record holds.
const format = "pawl index 1\n"

const (
	segmentSuffix = ".seg"
	mostSegments  = 32
	// unusedFor is how long the cache of some other repo is kept after its last write.
	unusedFor = 30 * 24 * time.Hour
)

// key names a record. The same blob reads differently in another language.
type key struct {
	id       git.Hash
	language lang.Language
}

// cache keeps records in a folder of segments. A segment is written whole under a new name and never changed,
// so processes share the folder with no lock. Whatever cannot be read or written is simply made again.
type cache struct {
	dir      string
	records  map[key]record
	segments []string
	unsaved  []key
}

func openCache(dir string) *cache {
	c := &cache{dir: dir, records: map[key]record{}}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if filepath.Ext(name) != segmentSuffix {
			continue
		}
		if data, err := os.ReadFile(name); err == nil && c.load(data) {
			c.segments = append(c.segments, name)
		} else {
			_ = os.Remove(name)
		}
	}
	return c
}

// load takes in a segment's records, and reports whether it was sound.
func (c *cache) load(data []byte) bool {
	end := len(data) - 4
	if end < len(format) || string(data[:len(format)]) != format || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return false
	}
	return c.loadRecords(data[len(format):end])
}

func (c *cache) loadRecords(data []byte) bool {
	for len(data) > 0 {
		const header = 6
		if len(data) < header {
			return false
		}
		language, idEnd, size := lang.Language(data[0]), header+int(data[1]), int(binary.LittleEndian.Uint32(data[2:]))
		if size < 0 || size > len(data)-idEnd {
			return false
		}
		c.records[key{git.Hash(data[header:idEnd]), language}], data = data[idEnd:idEnd+size], data[idEnd+size:]
	}
	return true
}

func (c *cache) put(k key, r record) { c.records[k], c.unsaved = r, append(c.unsaved, k) }

// save writes what is new. Once the folder is scattered or mostly stale, it writes just what is in use instead.
func (c *cache) save(inUse func() []key, mostInUse int) {
	keys, replaced := c.unsaved, []string(nil)
	if c.unsaved = nil; c.dir == "" || len(keys) == 0 {
		return
	}
	if len(c.segments) >= mostSegments || len(c.records) > 2*mostInUse+1000 {
		keys, replaced, c.segments = inUse(), c.segments, nil
		kept := make(map[key]record, len(keys))
		for _, k := range keys {
			kept[k] = c.records[k]
		}
		c.records = kept
	}
	if len(c.segments) == 0 {
		pruneCaches(filepath.Dir(c.dir))
	}
	name := filepath.Join(c.dir, rand.Text()[:12]+segmentSuffix)
	if c.write(name, keys) == nil {
		c.segments = append(c.segments, name)
	}
	for _, old := range replaced {
		_ = os.Remove(old)
	}
}

func (c *cache) write(name string, keys []key) error {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(c.dir, "*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	sum := crc32.NewIEEE()
	out := bufio.NewWriterSize(io.MultiWriter(file, sum), 64<<10)
	_, _ = out.WriteString(format)
	for _, k := range keys {
		r := c.records[k]
		_, _ = out.Write(append(binary.LittleEndian.AppendUint32(append(out.AvailableBuffer(), byte(k.language), byte(len(k.id))), uint32(len(r))), k.id...))
		_, _ = out.Write(r)
	}
	if err := errors.Join(out.Flush(), binary.Write(file, binary.LittleEndian, sum.Sum32()), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

// pruneCaches clears away the caches of repos that are no longer worked on, and what a killed process left half written.
func pruneCaches(root string) {
	olderThan := func(entry os.DirEntry, age time.Duration) bool {
		info, err := entry.Info()
		return err == nil && time.Since(info.ModTime()) > age
	}
	caches, _ := os.ReadDir(root)
	for _, folder := range caches {
		dir, unused := filepath.Join(root, folder.Name()), olderThan(folder, unusedFor)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if ext := filepath.Ext(entry.Name()); ext == segmentSuffix && unused || ext == ".tmp" && olderThan(entry, time.Hour) {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
		if unused && folder.IsDir() {
			_ = os.Remove(dir)
		}
	}
}

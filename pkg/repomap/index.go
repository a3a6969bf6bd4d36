// Package repomap finds the files that a piece of work is about, and tells a model of them within a budget.
//
// An Index turns a commit into a Map, reading only the blobs and commits that it has not seen. A Map ranks and outlines.
package repomap

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"pawl/pkg/git"
)

const (
	// historyDepth is how many commits tell which files change together.
	historyDepth = 1000
	// A further reader is worth its process for blobsPerReader blobs.
	blobsPerReader = 500
	mostReaders    = 4
)

// Index maps the commits of one repo. It is safe for concurrent use: callers that want the same commit share the work.
type Index struct {
	repo *git.Repo
	dir  string
	turn *semaphore.Weighted
	last *Map

	mu    sync.Mutex // guards the cache among the readers of one turn
	cache *cache
}

// Map is the files of one commit, and the history that leads to it. It never changes.
type Map struct {
	commit git.Hash
	files  []*file // by path
	// history is the newest first.
	history []record
}

// New returns an index that keeps its cache in a folder under root, or with no root in memory only. It reads nothing yet.
func New(repo *git.Repo, root string) *Index {
	x := &Index{repo: repo, turn: semaphore.NewWeighted(1)}
	if root != "" {
		sum := sha256.Sum256([]byte(repo.Dir))
		x.dir = filepath.Join(root, "index", hex.EncodeToString(sum[:8]))
	}
	return x
}

// At returns the map of a commit, given by its full id. Nothing that came after the commit has any part in it.
func (x *Index) At(ctx context.Context, commit git.Hash) (*Map, error) {
	if err := x.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer x.turn.Release(1)
	if x.last != nil && x.last.commit == commit {
		return x.last, nil
	}
	load := sync.OnceFunc(func() {
		if x.cache == nil {
			x.cache = openCache(x.dir)
		}
	})
	m := &Map{commit: commit}
	var commits []key
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		var added []*file
		var err error
		if m.files, added, err = x.list(ctx, commit); err != nil {
			return err
		}
		load()
		return x.readBlobs(ctx, added)
	})
	group.Go(func() (err error) {
		load()
		commits, err = x.readHistory(ctx, commit)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("cannot index %s: %w", x.repo.Dir, err)
	}
	for _, k := range commits {
		m.history = append(m.history, x.cache.records[k])
	}
	x.cache.save(func() []key { return append(m.blobs(), commits...) }, len(m.files)+len(commits))
	x.last = m
	return m, nil
}

func (m *Map) blobs() (keys []key) {
	for _, f := range m.files {
		if f.record != nil {
			keys = append(keys, f.blob)
		}
	}
	return keys
}

// list returns a commit's files, and those of them that are new to the index. It starts from the last map where it can.
func (x *Index) list(ctx context.Context, commit git.Hash) (all, added []*file, err error) {
	var entries []git.Entry
	var changes []git.Change
	if x.last != nil {
		changes, err = x.repo.Changes(ctx, x.last.commit, commit)
	}
	// The last commit may since have been rewritten and collected.
	if x.last == nil || err != nil {
		entries, err = x.repo.Files(ctx, commit)
	} else {
		changed := make(map[string]bool, len(changes))
		for _, c := range changes {
			changed[c.Path], entries = true, append(entries, git.Entry{Path: c.Path, Mode: c.NewMode, Hash: c.New})
		}
		all = slices.DeleteFunc(slices.Clone(x.last.files), func(f *file) bool { return changed[f.path] })
	}
	var names namer
	for _, entry := range entries {
		if f := names.describe(entry); f != nil {
			added = append(added, f)
		}
	}
	all = append(all, added...)
	slices.SortFunc(all, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	return all, added, err
}

// readBlobs gives files their records.
func (x *Index) readBlobs(ctx context.Context, files []*file) error {
	var unknown []key
	asked := map[key]bool{}
	x.mu.Lock()
	for _, f := range files {
		if f.record = x.cache.records[f.blob]; f.record == nil && f.blob.id != "" && !asked[f.blob] {
			asked[f.blob], unknown = true, append(unknown, f.blob)
		}
	}
	x.mu.Unlock()
	if len(unknown) == 0 {
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	readers := min(runtime.GOMAXPROCS(0), mostReaders, 1+len(unknown)/blobsPerReader)
	for share := range slices.Chunk(unknown, (len(unknown)+readers-1)/readers) {
		group.Go(func() error {
			var r recorder
			return x.repo.EachBlob(ctx, idsOf(share), headBytes, func(i, size int, head []byte) { x.put(share[i], r.ofBlob(share[i].language, size, head)) })
		})
	}
	err := group.Wait()
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, f := range files {
		f.record = x.cache.records[f.blob]
	}
	return err
}

// readHistory records the commits that lead to tip, and returns their keys.
func (x *Index) readHistory(ctx context.Context, tip git.Hash) ([]key, error) {
	steps, err := x.repo.History(ctx, tip, historyDepth)
	if err != nil {
		return nil, err
	}
	var all, unknown []key
	x.mu.Lock()
	for _, step := range steps {
		k := key{id: step.Commit}
		if all = append(all, k); x.cache.records[k] == nil {
			unknown = append(unknown, k)
		}
	}
	x.mu.Unlock()
	var r recorder
	return all, x.repo.EachTouch(ctx, idsOf(unknown), func(touch git.Touch) { x.put(key{id: touch.Commit}, r.ofCommit(touch)) })
}

func (x *Index) put(k key, r record) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.cache.put(k, r)
}

func idsOf(keys []key) []git.Hash {
	ids := make([]git.Hash, len(keys))
	for i, k := range keys {
		ids[i] = k.id
	}
	return ids
}

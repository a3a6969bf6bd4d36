package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"pawl/pkg/git"
)

// pool hands out workspaces, and adds one only when all are in use. A lock on each slot keeps processes apart.
type pool struct {
	site   *Site
	prefix string
	cache  string
	copies []string

	mu   sync.Mutex
	all  []*Workspace
	free []*Workspace
	// freed is closed, and replaced, when a workspace comes back.
	freed chan struct{}
	// grown is when the pool last took a slot, and setUp how long that slot took to get ready.
	grown time.Time
	setUp time.Duration
}

// acquire returns a workspace that holds a commit's files, with HEAD at head.
// A patient caller waits for a busy workspace for about as long as another would take to get ready.
func (p *pool) acquire(ctx context.Context, head, commit git.Hash, patient bool) (*Workspace, error) {
	w, err := p.take(ctx, commit, patient)
	if err != nil {
		return nil, err
	}
	if w.tree == nil {
		err = p.enlist(ctx, w, head, commit)
	} else {
		err = w.prepare(ctx, head, commit)
	}
	if err != nil {
		w.Release()
		return nil, err
	}
	return w, nil
}

// enlist builds or scans a slot, which costs as much as the repo is large. Doing a few at a time starts the first
// agents sooner, and the last no later.
func (p *pool) enlist(ctx context.Context, w *Workspace, head, commit git.Hash) error {
	if err := p.site.Shared.builds.Acquire(ctx, 1); err != nil {
		return context.Cause(ctx)
	}
	defer p.site.Shared.builds.Release(1)
	started := time.Now()
	err := w.prepare(ctx, head, commit)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.setUp = time.Since(started)
	return err
}

func (p *pool) take(ctx context.Context, commit git.Hash, patient bool) (*Workspace, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for asked := time.Now(); patient && len(p.free) == 0 && ctx.Err() == nil; {
		// Counting from the last growth lets a crowd of patient callers add one slot at a time.
		left := max(p.setUp-time.Since(asked), 2*p.setUp-time.Since(p.grown))
		if left <= 0 {
			break
		}
		freed := p.freed
		p.mu.Unlock()
		select {
		case <-freed:
		case <-time.After(left):
		case <-ctx.Done():
		}
		p.mu.Lock()
	}
	if len(p.free) == 0 {
		p.grown = time.Now()
		return p.claimSlot()
	}
	i := slices.IndexFunc(p.free, func(w *Workspace) bool { return w.at == commit })
	if i < 0 {
		i = len(p.free) - 1
	}
	w := p.free[i]
	p.free = slices.Delete(p.free, i, i+1)
	return w, nil
}

// claimSlot locks the first slot that nobody holds. It may be one that an earlier run built.
func (p *pool) claimSlot() (*Workspace, error) {
	if err := os.MkdirAll(p.site.dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make a workspace; set `workspace_dir` in system.yaml to a folder that you can write to: %w", err)
	}
	for n := 1; ; n++ {
		slot := filepath.Join(p.site.dir, fmt.Sprintf("%s%d", p.prefix, n))
		lock := flock.New(slot + lockSuffix)
		if locked, err := lock.TryLock(); err != nil {
			return nil, err
		} else if !locked {
			continue
		}
		now := time.Now()
		_ = os.Chtimes(lock.Path(), now, now)
		w := &Workspace{pool: p, slot: slot, lock: lock}
		p.all = append(p.all, w)
		return w, nil
	}
}

func (p *pool) release(w *Workspace) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, w)
	close(p.freed)
	p.freed = make(chan struct{})
}

func (p *pool) close() {
	var closing sync.WaitGroup
	for _, w := range p.all {
		// The kernel takes milliseconds to end each watcher.
		closing.Go(w.close)
	}
	closing.Wait()
}

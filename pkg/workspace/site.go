package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"

	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/sandbox"
	"pawl/pkg/secret"
)

// Shared is what the workspaces of all repos have in common.
type Shared struct {
	Root     string
	Box      *sandbox.Box
	Redactor *secret.Redactor
	Passes   Passes
	timeout  time.Duration
	tests    *semaphore.Weighted
	builds   *semaphore.Weighted
}

// NewShared takes the workspaces' place and limits from the system's settings. With nil passes, they are kept in memory.
func NewShared(system config.System, box *sandbox.Box, redactor *secret.Redactor, passes Passes) *Shared {
	if passes == nil {
		passes = &memoryPasses{}
	}
	return &Shared{
		Root: system.WorkspaceDir, Box: box, Redactor: redactor, Passes: passes, timeout: system.Timeouts.Verify,
		tests: semaphore.NewWeighted(int64(system.TestParallel)), builds: semaphore.NewWeighted(int64(runtime.NumCPU())),
	}
}

// Site is one repo with its workspaces. Nothing is built until it is asked for.
type Site struct {
	Shared *Shared
	Config config.Repo
	Repo   *git.Repo
	Lab    *Lab

	dir      string
	borrowed []string
	agents   *pool
}

// Open opens a repo. Close the site after use.
func (s *Shared) Open(ctx context.Context, entry config.Repo) (*Site, error) {
	repo, err := git.Open(ctx, entry.Path)
	if err != nil {
		return nil, err
	}
	// The name is short because Windows limits the length of a path.
	site := &Site{Shared: s, Config: entry, Repo: repo, dir: filepath.Join(s.Root, sitePrefix+shortHash(repo.Dir)), borrowed: repo.Borrowed()}
	// The caches are apart, so that no agent can plant a build result for the tests to find.
	site.agents = &pool{site: site, prefix: "a", cache: filepath.Join(s.Root, "agent-cache"), freed: make(chan struct{})}
	site.Lab = newLab(&pool{site: site, prefix: "c", cache: filepath.Join(s.Root, "check-cache"), copies: entry.Copy, freed: make(chan struct{})})
	return site, nil
}

// Close lets go of the workspaces, which stay on disk for the next run. None may be in use.
func (s *Site) Close() {
	s.agents.close()
	s.Lab.pool.close()
	s.Repo.Close()
}

// ForWriting returns an implementer's workspace, set up, with HEAD at base and the files of start.
func (s *Site) ForWriting(ctx context.Context, base, start git.Hash) (*Workspace, error) {
	w, err := s.agents.acquire(ctx, base, start, false)
	if err != nil {
		return nil, err
	}
	if err := w.install(ctx); err != nil {
		w.Release()
		return nil, err
	}
	return w, nil
}

// ForReading returns a senior's workspace, with HEAD at base and the files of shown. Nothing is read back from it.
func (s *Site) ForReading(ctx context.Context, base, shown git.Hash) (*Workspace, error) {
	return s.agents.acquire(ctx, base, shown, true)
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:5])
}

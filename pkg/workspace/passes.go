package workspace

import (
	"context"
	"sync"
	"time"
)

// Passes remembers, between runs, which trees have passed. The key names a tree and the commands.
type Passes interface {
	Passed(ctx context.Context, key string) (took time.Duration, passed bool)
	RecordPass(ctx context.Context, key string, took time.Duration) error
	ForgetPass(ctx context.Context, key string) error
}

// memoryPasses lasts as long as the process, for commands that have no ledger.
type memoryPasses struct{ took sync.Map }

func (m *memoryPasses) Passed(_ context.Context, key string) (time.Duration, bool) {
	value, _ := m.took.Load(key)
	took, passed := value.(time.Duration)
	return took, passed
}

func (m *memoryPasses) RecordPass(_ context.Context, key string, took time.Duration) error {
	m.took.Store(key, took)
	return nil
}

func (m *memoryPasses) ForgetPass(_ context.Context, key string) error {
	m.took.Delete(key)
	return nil
}

package engine

import (
	"context"
	"strings"
	"sync"
	"time"

	"pawl/pkg/prompt"
	"pawl/pkg/task"
)

// batcher lets a repo's small candidates share a review call. A batch goes when it is full, when no other
// candidate is on its way, or when its first has waited long enough.
type batcher struct {
	mu sync.Mutex
	// coming counts the flights that may yet ask for a review.
	coming int
	// filling is by author, since no agent may review a batch that holds its own work.
	filling map[string]*batch
}

type batch struct {
	changes []prompt.Change
	// closed is closed when the batch takes no more, and done when it has its answer.
	closed, done chan struct{}
	reviews      map[task.ID]task.Review
	err          error
	// abandoned means that the flight that was to make the call was itself ended.
	abandoned bool
}

type reviewer func(context.Context, []prompt.Change) (map[task.ID]task.Review, error)

func authorsOf(change prompt.Change) string {
	return strings.Join(change.Task.Work.Candidate.Authors(), " ")
}

func (b *batcher) expect() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.coming++
}

// forgo takes back an expect.
func (b *batcher) forgo() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.arrive()
}

func (b *batcher) arrive() {
	if b.coming--; b.coming == 0 {
		for author := range b.filling {
			b.seal(author)
		}
	}
}

func (b *batcher) seal(author string) {
	close(b.filling[author].closed)
	delete(b.filling, author)
}

// submit answers an expect with a change, and waits for its review. The first flight of a batch makes the call.
func (b *batcher) submit(ctx context.Context, change prompt.Change, size int, wait time.Duration, ask reviewer) (task.Review, error) {
	joined, leads := b.join(change, size)
	if leads {
		select {
		case <-joined.closed:
		case <-time.After(wait):
		case <-ctx.Done():
		}
		b.mu.Lock()
		if author := authorsOf(change); b.filling[author] == joined {
			b.seal(author)
		}
		b.mu.Unlock()
		joined.reviews, joined.err = ask(ctx, joined.changes)
		joined.abandoned = joined.err != nil && ctx.Err() != nil
		close(joined.done)
		return joined.reviews[change.Task.ID], joined.err
	}
	select {
	case <-joined.done:
	case <-ctx.Done():
		return task.Review{}, context.Cause(ctx)
	}
	if joined.abandoned {
		b.expect()
		return b.submit(ctx, change, size, wait, ask)
	}
	return joined.reviews[change.Task.ID], joined.err
}

func (b *batcher) join(change prompt.Change, size int) (joined *batch, leads bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.arrive()
	author := authorsOf(change)
	if joined = b.filling[author]; joined == nil || size == 1 {
		joined, leads = &batch{closed: make(chan struct{}), done: make(chan struct{})}, true
	}
	joined.changes = append(joined.changes, change)
	if size == 1 {
		close(joined.closed)
		return joined, leads
	}
	if b.filling == nil {
		b.filling = map[string]*batch{}
	}
	if b.filling[author] = joined; len(joined.changes) >= size {
		b.seal(author)
	}
	return joined, leads
}

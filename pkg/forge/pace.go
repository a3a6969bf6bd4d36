package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v94/github"

	"pawl/pkg/config"
)

const (
	betweenWrites = time.Second
	// longestWait is how long a request waits for a limit to pass. Past that, it is left to a later run.
	longestWait = 20 * time.Second
	mostTries   = 3
)

// Memory keeps a limit from one run to the next.
type Memory interface {
	Fact(ctx context.Context, key string) (string, error)
	SetFact(ctx context.Context, key, value string) error
}

// Paced is GitHub within its limits: one request at a time, a second between writes, and none while it has said to wait.
type Paced struct {
	*GitHub
	memory Memory

	mu    sync.Mutex
	wrote time.Time
}

// NewPaced makes no request.
func NewPaced(settings config.GitHub, memory Memory) (*Paced, error) {
	if settings.Token() == "" {
		return nil, fmt.Errorf("%s is not set; put a GitHub token in it that may read issues, and write contents and pull requests", settings.TokenEnv)
	}
	account, err := New(settings)
	return &Paced{GitHub: account, memory: memory}, err
}

// LimitError means that GitHub has asked for no more requests for now.
type LimitError struct{ Until time.Time }

func (e *LimitError) Error() string {
	return "GitHub's rate limit is reached; try again after " + e.Until.Local().Format("15:04:05")
}

// limit is when requests may go on, and how often in a row they were refused.
type limit struct {
	until    time.Time
	refusals int
}

func (p *Paced) limitKey() string { return "github limit " + p.settings.APIURL }

func (p *Paced) recall(ctx context.Context) (l limit, err error) {
	text, err := p.memory.Fact(ctx, p.limitKey())
	var millis int64
	_, _ = fmt.Sscan(text, &millis, &l.refusals)
	l.until = time.UnixMilli(millis)
	return l, err
}

func (p *Paced) remember(ctx context.Context, l limit) error {
	return p.memory.SetFact(ctx, p.limitKey(), fmt.Sprint(l.until.UnixMilli(), l.refusals))
}

// send makes a request, and repeats it only after a limit, which is the one failure that is sure to have had no effect.
func (p *Paced) send(ctx context.Context, writes bool, request func() (*github.Response, error)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	last, err := p.recall(ctx)
	for tries := 0; err == nil; tries++ {
		wait := time.Until(last.until)
		if wait > longestWait || tries == mostTries {
			return &LimitError{last.until}
		}
		if writes {
			wait = max(wait, time.Until(p.wrote.Add(betweenWrites)))
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		response, failure := request()
		if writes {
			p.wrote = time.Now()
		}
		wait, limited := waitAfter(response, failure, last.refusals)
		if !limited {
			if last.refusals > 0 {
				// A count that is not reset only makes the next wait longer.
				_ = p.remember(ctx, limit{})
			}
			return failure
		}
		last = limit{time.Now().Add(min(max(wait, time.Second), time.Hour)), last.refusals + 1}
		err = p.remember(ctx, last)
	}
	return err
}

// waitAfter reads a limit from a reply, in the order that GitHub's documentation gives.
func waitAfter(response *github.Response, err error, refusals int) (wait time.Duration, limited bool) {
	if err == nil || response == nil || response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if spent, ok := errors.AsType[*github.RateLimitError](err); ok && !spent.Rate.Reset.IsZero() {
		return time.Until(spent.Rate.Reset.Time) + time.Second, true
	}
	return time.Minute << min(refusals, 6), response.StatusCode == http.StatusTooManyRequests || strings.Contains(strings.ToLower(err.Error()), "rate limit")
}

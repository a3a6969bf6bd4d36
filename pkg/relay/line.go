package relay

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
	"pawl/pkg/relay/hub"
)

const (
	// recheck is how soon a quiet line is closed once its device is revoked. It is sent nothing meanwhile.
	recheck   = 250 * time.Millisecond
	mostCalls = 32
	// mostBody is above the API's own limit, so that the API is what refuses.
	mostBody = 2 << 20
)

// line is one connection of one device.
type line struct {
	channel
	pc       *pc
	handler  http.Handler
	lastCall uint32
	working  sync.WaitGroup

	mu    sync.Mutex
	calls map[uint32]*call
}

func (l *line) serve() error {
	ctx, stop := context.WithCancel(l.ctx)
	defer l.working.Wait()
	defer l.socket.Close()
	defer stop()
	device, err := l.admit()
	if err != nil {
		return err
	}
	l.handler = l.pc.routes(device)
	if err := l.send(frame{kind: kindWelcome, data: l.pc.pushKey.PublicKey().Bytes()}); err != nil {
		return err
	}
	l.working.Go(func() {
		_ = l.pc.app.Ledger.SawDevice(ctx, device.ID) // it is only shown
		l.watch(ctx)
	})
	for {
		f, err := l.receive()
		if err == nil {
			err = l.take(ctx, f)
		}
		if err != nil {
			return err
		}
	}
}

// admit asks the ledger, which any process may have changed. It closes the line unless the device is still paired.
func (l *line) admit() (ledger.Device, error) {
	device, err := l.pc.app.AdmitDevice(l.ctx, l.session.Peer.Bytes())
	if errors.Is(err, app.ErrUnpaired) {
		_ = l.send(frame{kind: kindUnpaired})
	}
	if err != nil {
		l.socket.Close()
	}
	return device, err
}

func (l *line) watch(ctx context.Context) {
	for beat := time.Now(); pause(ctx, recheck); {
		if _, err := l.admit(); err != nil {
			return
		}
		if time.Since(beat) >= hub.Beat {
			beat = time.Now()
			_ = l.send(frame{kind: kindBeat}) // the reader sees a broken socket too
		}
	}
}

// take acts on one frame from the device. An error ends the line.
func (l *line) take(ctx context.Context, f frame) error {
	l.mu.Lock()
	c, open := l.calls[f.call], len(l.calls)
	l.mu.Unlock()
	switch {
	case f.kind == kindBeat:
	case f.kind == kindHead && f.call > l.lastCall:
		l.lastCall = f.call
		return l.begin(ctx, f, open)
	case f.kind <= kindHead, f.call > l.lastCall:
		return errFrame
	case c == nil: // It has been answered meanwhile.
	case f.kind == kindCancel:
		if c.cancel(); !c.whole {
			l.forget(c)
		}
	case c.whole:
		return errFrame
	case len(c.body)+len(f.data) > mostBody:
		return c.refuse(http.StatusRequestEntityTooLarge, "the request is too large")
	default:
		if c.body, c.whole = append(c.body, f.data...), f.kind == kindLast; c.whole {
			l.working.Go(c.answer)
		}
	}
	return nil
}

func (l *line) begin(ctx context.Context, head frame, open int) error {
	c := &call{line: l, id: head.call, head: string(head.data), header: http.Header{}}
	c.ctx, c.cancel = context.WithCancel(ctx)
	if open >= mostCalls {
		return c.refuse(http.StatusTooManyRequests, "too many calls are under way")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls[c.id] = c
	return nil
}

func (l *line) forget(c *call) {
	c.cancel()
	l.free(c)
}

// free takes a call out of the count of those under way.
func (l *line) free(c *call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.calls, c.id)
}

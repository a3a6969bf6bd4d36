package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"reflect"
	"sync"
	"time"

	"pawl/pkg/task"
)

const (
	// heartbeat keeps proxies from closing a quiet stream, and lets the browser tell it from a dead one.
	heartbeat = 15 * time.Second
	// writePatience is how long a reader may stand still before it is dropped. It can come back and replay.
	writePatience = 30 * time.Second
)

func eventsRoute() route {
	return route{
		method: http.MethodGet, path: "/events", summary: "Every task's events as they happen, as server-sent events, after a first one named ready",
		query: []param{{"after", "integer", "Replay what followed the event with this id; a Last-Event-ID header does the same"}},
		out:   reflect.TypeFor[task.Event](), serve: func(r *request) (any, error) { return nil, streamEvents(r) },
	}
}

// streamEvents returns an error only before it has written anything.
func streamEvents(r *request) error {
	last, err := r.app.Ledger.LastEvent(r.ctx)
	if err != nil {
		return err
	}
	after, err := number("after", cmp.Or(r.Header.Get("Last-Event-ID"), r.FormValue("after")), last, math.MaxInt64)
	if err != nil {
		return err
	}
	// An id from before the ledger was replaced would hide everything up to it.
	after = min(after, last)
	r.w.Header().Set("Content-Type", "text/event-stream")
	r.w.Header().Set("Cache-Control", "no-store")
	r.w.Header().Set("X-Accel-Buffering", "no")

	var following sync.WaitGroup
	defer following.Wait()
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	frames := make(chan []byte)
	following.Go(func() {
		defer stop()
		_ = r.service.Follow(ctx, after, func(events []task.Event) error {
			select {
			case frames <- frame(events):
			case <-ctx.Done():
			}
			return nil
		})
	})
	for next := fmt.Appendf(nil, "id: %d\nevent: ready\ndata: {}\n\n", after); send(r.w, next) == nil; {
		select {
		case next = <-frames:
		case <-time.After(heartbeat):
			next = []byte(":\n\n")
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}

func frame(events []task.Event) (frames []byte) {
	for _, event := range events {
		data, _ := json.Marshal(event)
		frames = fmt.Appendf(frames, "id: %d\ndata: %s\n\n", event.ID, data)
	}
	return frames
}

func send(w http.ResponseWriter, data []byte) error {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(writePatience)) // a caller in this process has no deadlines
	if _, err := w.Write(data); err != nil {
		return err
	}
	return control.Flush()
}

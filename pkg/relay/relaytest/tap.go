// Package relaytest stands in front of a relay in tests, to record what it forwards and to misbehave in its place.
package relaytest

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"pawl/pkg/relay/hub"
)

// Frame is one that crosses a device's line.
type Frame struct {
	// Line counts the devices' connections from 1.
	Line int
	ToPC bool
	// Index counts from 0 in each direction of each line.
	Index int
	Data  []byte
}

// Meddler returns what to deliver in a frame's place. Calls to it come one at a time.
type Meddler func(Frame) [][]byte

// Tap is a loopback proxy to a relay.
type Tap struct {
	URL string

	mu      sync.Mutex
	frames  []Frame
	meddler Meddler
	lines   []*websocket.Conn
	opened  int
}

// NewTap starts a tap in front of the relay at this URL.
func NewTap(t testing.TB, relay string) *Tap {
	t.Helper()
	target, err := url.Parse(relay)
	if err != nil {
		t.Fatal(err)
	}
	tap, mux, proxy := &Tap{}, http.NewServeMux(), httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	mux.Handle("/", proxy)
	mux.HandleFunc("/relay/device/", func(w http.ResponseWriter, r *http.Request) {
		pc, _, err := websocket.Dial(r.Context(), strings.TrimSuffix(relay, "/")+r.URL.Path, nil)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer func() { _ = pc.CloseNow() }()
		if device, err := websocket.Accept(w, r, nil); err == nil {
			tap.mu.Lock()
			tap.lines = append(tap.lines, device)
			tap.opened++
			line := tap.opened
			tap.mu.Unlock()
			go tap.pass(r.Context(), device, pc, line, true)
			tap.pass(r.Context(), pc, device, line, false)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Cleanup(tap.Cut)
	tap.URL = server.URL
	return tap
}

func (tap *Tap) pass(ctx context.Context, from, to *websocket.Conn, line int, toPC bool) {
	from.SetReadLimit(hub.MaxFrame)
	for index := 0; ; index++ {
		_, data, err := from.Read(ctx)
		if err != nil {
			_ = to.Close(max(websocket.CloseStatus(err), websocket.StatusNormalClosure), "")
			return
		}
		tap.mu.Lock()
		tap.frames = append(tap.frames, Frame{line, toPC, index, data})
		deliver := [][]byte{data}
		if tap.meddler != nil {
			deliver = tap.meddler(Frame{line, toPC, index, bytes.Clone(data)})
		}
		tap.mu.Unlock()
		for _, data := range deliver {
			_ = to.Write(ctx, websocket.MessageBinary, data)
		}
	}
}

// Meddle applies to every frame from now on. Nil ends it.
func (tap *Tap) Meddle(meddler Meddler) {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	tap.meddler = meddler
}

// Frames returns all that have been sent, as they were sent.
func (tap *Tap) Frames() []Frame {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	return slices.Clone(tap.frames)
}

// Cut breaks every device's line.
func (tap *Tap) Cut() {
	tap.mu.Lock()
	lines := tap.lines
	tap.lines = nil
	tap.mu.Unlock()
	for _, line := range lines {
		_ = line.CloseNow()
	}
}

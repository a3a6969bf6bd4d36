package relay

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/relay/hub"
	"pawl/pkg/relay/noise"
	"pawl/pkg/relay/relaytest"
	"pawl/pkg/web"
)

const testToken = "a token " + "for the tests"

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %.300v, want %.300v", what, got, want)
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting for " + what)
		}
	}
}

func newKey() *ecdh.PrivateKey { return sure(ecdh.X25519().GenerateKey(rand.Reader)) }

// rig is a hub, a tap in front of it, and a PC. Its app has the home open apart, as another command would.
type rig struct {
	*testenv.World
	t       testing.TB
	app     *app.App
	api     http.Handler
	hub     *httptest.Server
	tap     *relaytest.Tap
	pc      *ecdh.PublicKey
	notices chan string
	// handled counts the requests that have reached the API.
	handled atomic.Int64
}

func newRig(t testing.TB, push http.RoundTripper) *rig {
	r := &rig{World: testenv.NewWorld(t), t: t, notices: make(chan string, 100)}
	r.hub = httptest.NewServer(hub.Handler(testToken, http.NotFoundHandler(), zerolog.Nop()))
	t.Cleanup(r.hub.Close)
	r.tap = relaytest.NewTap(t, r.hub.URL)
	t.Setenv("PAWL_RELAY_TOKEN", testToken)
	r.Set("system", "relay: {url: "+r.hub.URL+"}")
	if push != nil {
		r.Set("repos", "land: approve") // so that a task comes to need the user
	}
	r.app = sure(app.Open(t.Context(), config.Home(r.Home), nil))
	r.pc = sure(sure(r.app.Identity()).Key()).PublicKey()
	service := sure(app.NewService(context.Background(), config.Home(r.Home), nil))
	r.api = web.API(service)
	counted := http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.handled.Add(1)
		r.api.ServeHTTP(w, request)
	})
	ended := make(chan error)
	go func() {
		ended <- Run(t.Context(), service, Options{API: counted, Push: push, Notice: func(text string) { r.notices <- text }})
	}()
	t.Cleanup(func() { equal(t, "the end", errors.Join(<-ended, service.Close(), r.app.Close()), nil) })
	equal(t, "the first notice", <-r.notices, "connected to the relay")
	return r
}

// secret invites a device, and reads the link as a browser does.
func (r *rig) secret() []byte {
	_, fragment, _ := strings.Cut(sure(r.app.Invite(r.t.Context())).Link, "/#pair=")
	key, secret, _ := strings.Cut(fragment, ".")
	equal(r.t, "the link's key", key, base64.RawURLEncoding.EncodeToString(r.pc.Bytes()))
	return sure(base64.RawURLEncoding.DecodeString(secret))
}

func (r *rig) devices() int { return len(sure(r.app.Ledger.Devices(r.t.Context()))) }

func (r *rig) call(url string) *hub.Socket {
	socket := sure(hub.Client{URL: url}.Call(r.t.Context(), hub.Room(r.pc.Bytes())))
	r.t.Cleanup(socket.Close)
	return socket
}

// device does what the browser's code does.
type device struct {
	channel
	last uint32
}

// dial goes through the tap. With a secret, it pairs.
func (r *rig) dial(key *ecdh.PrivateKey, secret []byte) (*device, error) {
	return r.greet(r.call(r.tap.URL), key, secret)
}

func (r *rig) greet(socket *hub.Socket, key *ecdh.PrivateKey, secret []byte) (*device, error) {
	ctx, mode := r.t.Context(), returning
	if secret != nil {
		mode = pairing
	}
	handshake := noise.Begin(noise.Config{Prologue: []byte(prologue), Static: key, Responder: r.pc, PSK: secret})
	_ = socket.Write(ctx, append([]byte{mode}, sure(handshake.Write(nil))...))
	second, err := socket.Read(ctx)
	if err == nil {
		_, err = handshake.Read(second)
	}
	if err != nil {
		return nil, err
	}
	_ = socket.Write(ctx, sure(handshake.Write([]byte("Phone"))))
	d := &device{ctx: ctx, socket: socket, session: sure(handshake.Split())}
	_, err = d.next()
	return d, err
}

func (r *rig) paired() (*device, *ecdh.PrivateKey) {
	key := newKey()
	return sure(r.dial(key, r.secret())), key
}

func (d *device) next() (frame, error) {
	f, err := d.receive()
	switch f.kind {
	case kindUnpaired:
		return f, app.ErrUnpaired
	case kindBeat:
		_ = d.send(f)
		return d.next()
	}
	return f, err
}

func (d *device) start(head, body string) {
	d.last++
	_ = d.send(frame{kindHead, d.last, []byte(head)})
	for ; len(body) > chunkSize; body = body[chunkSize:] {
		_ = d.send(frame{kindMore, d.last, []byte(body[:chunkSize])})
	}
	_ = d.send(frame{kindLast, d.last, []byte(body)})
}

// do returns the status, a space and the body.
func (d *device) do(head, body string) (string, error) {
	d.start(head, body)
	var reply []byte
	for {
		f, err := d.next()
		switch {
		case err != nil:
			return "", err
		case f.call != d.last:
		case f.kind == kindHead:
			reply = slices.Clone(f.data[:4])
		default:
			if reply = append(reply, f.data...); f.kind == kindLast {
				return string(reply), nil
			}
		}
	}
}

func (d *device) status(head, body string) string { return sure(d.do(head, body))[:3] }

// until reads frames up to one with this text, or to the end of the line.
func (d *device) until(text string) error {
	for {
		if f, err := d.next(); err != nil || text != "" && strings.Contains(string(f.data), text) {
			return err
		}
	}
}

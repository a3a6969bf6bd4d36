// Package relay is the PC's side of reaching Pawl from anywhere. It dials a hub, and answers paired devices' calls
// with the API's own handler, over channels that the hub cannot read. Every rule is in package app.
package relay

import (
	"context"
	"crypto/ecdh"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"pawl/pkg/app"
	"pawl/pkg/relay/hub"
	"pawl/pkg/relay/noise"
)

const (
	firstRetry, longestRetry = 250 * time.Millisecond, 30 * time.Second
	handshakePatience        = 10 * time.Second
	// The PC bounds its lines itself, since the relay is not trusted to.
	mostLines, linesPerSecond = 2 * hub.MostLines, 10
)

// Options are what the PC's side is given to work with.
type Options struct {
	// API answers /api/v1/ for devices that have been admitted.
	API http.Handler
	// Notice is told when the relay is reached or lost, and when a device pairs.
	Notice func(text string)
	// Push carries Web Push requests. Nil is the default transport.
	Push http.RoundTripper
}

type pc struct {
	Options
	service *app.Service
	// app is for the ledger and the log, which no change of configuration replaces.
	app          *app.App
	identity     app.Identity
	key, pushKey *ecdh.PrivateKey
	relay        hub.Client
	lines        chan struct{}
	pace         *rate.Limiter
	running      sync.WaitGroup
}

// Run stays connected to the configured relay until the context ends.
func Run(ctx context.Context, service *app.Service, options Options) (err error) {
	p := &pc{Options: options, service: service, lines: make(chan struct{}, mostLines), pace: rate.NewLimiter(linesPerSecond, 2*mostLines)}
	p.app, _ = service.App()
	settings := p.app.Config.System.Relay
	p.relay = hub.Client{URL: string(settings.URL), Token: settings.Token()}
	if p.identity, err = p.app.Identity(); err != nil {
		return err
	}
	var pushErr error
	p.key, err = p.identity.Key()
	if p.pushKey, pushErr = p.identity.PushKey(); err != nil || pushErr != nil {
		return errors.Join(err, pushErr)
	}
	defer p.running.Wait()
	p.running.Go(func() { p.keepPushing(ctx) })
	p.keepAttending(ctx)
	return nil
}

func (p *pc) keepAttending(ctx context.Context) {
	var said string
	// One outage is told once, however its errors differ.
	say := func(state, text string) {
		if state != said && ctx.Err() == nil {
			said = state
			p.Notice(text)
		}
	}
	for wait := firstRetry; ctx.Err() == nil; wait = min(2*wait, longestRetry) {
		began := time.Now()
		err := p.attend(ctx, func() { say("there", "connected to the relay") })
		if errors.Is(err, hub.ErrToken) {
			say("refused", fmt.Sprintf("%v; set %s to the token that it was started with", err, p.app.Config.System.Relay.TokenEnv))
		} else {
			say("lost", fmt.Sprintf("cannot reach the relay, and will keep trying: %v", err))
		}
		if time.Since(began) > longestRetry {
			wait = firstRetry
		}
		pause(ctx, wait/2+rand.N(wait/2))
	}
}

// attend answers each ticket until the relay is lost. The lines that are open outlive that.
func (p *pc) attend(ctx context.Context, there func()) error {
	socket, err := p.relay.Attend(ctx, hub.Room(p.key.PublicKey().Bytes()))
	if err != nil {
		return err
	}
	defer socket.Close()
	attending, stop := context.WithCancel(ctx)
	defer stop()
	p.running.Go(func() {
		for socket.Write(attending, nil) == nil {
			if !pause(attending, hub.Beat) {
				return
			}
		}
	})
	for {
		ticket, err := socket.Read(ctx)
		if err != nil {
			return err
		}
		if there(); len(ticket) > 0 && len(p.lines) < mostLines && p.pace.Allow() {
			p.lines <- struct{}{}
			p.running.Go(func() {
				defer func() { <-p.lines }()
				if err := p.answer(ctx, ticket); errors.Is(err, noise.ErrRefused) || errors.Is(err, errFrame) {
					p.app.Log.Debug().Msgf("closed a line through the relay: %v", err)
				}
			})
		}
	}
}

func (p *pc) answer(ctx context.Context, ticket []byte) error {
	socket, err := p.relay.Answer(ctx, ticket)
	if err != nil {
		return err
	}
	defer socket.Close()
	session, err := p.shakeHands(ctx, socket)
	if err != nil {
		return err
	}
	l := &line{pc: p, ctx: ctx, socket: socket, session: session, calls: map[uint32]*call{}}
	return l.serve()
}

// shakeHands learns a device's key, and pairs it if it holds the open invitation's secret.
// Nothing is changed before the third message, which cannot be replayed.
func (p *pc) shakeHands(ctx context.Context, socket *hub.Socket) (none noise.Session, err error) {
	ctx, cancel := context.WithTimeout(ctx, handshakePatience)
	defer cancel()
	first, err := socket.Read(ctx)
	if err != nil {
		return none, err
	} else if len(first) == 0 || first[0] != returning && first[0] != pairing {
		return none, errFrame
	}
	config, invitation := noise.Config{Prologue: []byte(prologue), Static: p.key}, ""
	if first[0] == pairing {
		if invitation, err = p.app.Ledger.Invitation(ctx); invitation == "" {
			return none, errors.Join(err, app.ErrUnpaired)
		}
		config.PSK = p.identity.Secret(invitation)
	}
	session, name, err := respond(ctx, socket, noise.Begin(config), first[1:])
	if err != nil || invitation == "" {
		return session, err
	}
	if err := p.app.Pair(ctx, invitation, session.Peer.Bytes(), string(name)); err != nil {
		return none, err
	}
	if device, err := p.app.AdmitDevice(ctx, session.Peer.Bytes()); err == nil {
		p.Notice(fmt.Sprintf("paired device %d, %s", device.ID, device.Name))
	}
	return session, nil
}

// respond finishes a handshake, and returns the payload of its last message.
func respond(ctx context.Context, socket *hub.Socket, handshake *noise.Handshake, first []byte) (session noise.Session, payload []byte, err error) {
	// A handshake keeps its first error, so that of Read comes back from Write or Split.
	_, _ = handshake.Read(first)
	second, err := handshake.Write(nil)
	if err != nil {
		return session, nil, err
	}
	if err := socket.Write(ctx, second); err != nil {
		return session, nil, err
	}
	third, err := socket.Read(ctx)
	if err != nil {
		return session, nil, err
	}
	payload, _ = handshake.Read(third)
	session, err = handshake.Split()
	return session, payload, err
}

// pause reports whether the time passed before the context ended.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

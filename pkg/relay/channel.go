package relay

import (
	"context"
	"sync"

	"pawl/pkg/relay/hub"
	"pawl/pkg/relay/noise"
)

// channel is a socket after its handshake. Any number may send, and one may receive.
type channel struct {
	// ctx is the socket's own. A call's would close it for the others.
	ctx     context.Context
	socket  *hub.Socket
	session noise.Session
	sending sync.Mutex
}

func (c *channel) send(f frame) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	sealed, err := c.session.Out.Seal(f.bytes())
	if err != nil {
		return err
	}
	return c.socket.Write(c.ctx, sealed)
}

func (c *channel) receive() (frame, error) {
	sealed, err := c.socket.Read(c.ctx)
	if err != nil {
		return frame{}, err
	}
	raw, err := c.session.In.Open(sealed)
	if err != nil {
		return frame{}, err
	}
	return parseFrame(raw)
}

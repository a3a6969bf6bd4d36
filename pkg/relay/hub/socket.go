package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
)

const (
	// MaxFrame is the most bytes that one frame may hold.
	MaxFrame = 65535
	// Beat is how often a quiet connection must carry something, both ways.
	Beat = 15 * time.Second
	// silence ends a connection on which nothing arrives, or nothing can be sent.
	silence = 3 * Beat
	// StatusAway closes a device's socket when its PC is not there.
	StatusAway websocket.StatusCode = 4404
	// StatusBusy closes it when its PC has too many devices, or they come too fast.
	StatusBusy websocket.StatusCode = 4429

	roomSize = 16
)

// ErrToken means that the relay has another token.
var ErrToken = errors.New("the relay refuses this token")

// Room is the routing id of the PC with this public key.
func Room(publicKey []byte) string {
	sum := sha256.Sum256(publicKey)
	return hex.EncodeToString(sum[:roomSize])
}

// Socket carries frames, to or from a relay. Any number may write, and one may read.
type Socket struct{ conn *websocket.Conn }

func newSocket(conn *websocket.Conn) *Socket {
	conn.SetReadLimit(MaxFrame)
	return &Socket{conn}
}

// Read waits for the next frame. The socket is closed if the context ends first.
func (s *Socket) Read(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	_, frame, err := s.conn.Read(ctx)
	return frame, err
}

// Write sends a frame. The socket is closed if the context ends first.
func (s *Socket) Write(ctx context.Context, frame []byte) error {
	ctx, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	return s.conn.Write(ctx, websocket.MessageBinary, frame)
}

// Close lets what was written arrive, and closes the socket.
func (s *Socket) Close() { s.closeWith(websocket.StatusNormalClosure) }

func (s *Socket) closeWith(status websocket.StatusCode) { _ = s.conn.Close(status, "") }

// Client dials a relay.
type Client struct {
	URL string
	// Token is for a PC. A device needs none.
	Token string
}

// Attend takes a room as its PC. Each frame that arrives is a ticket to Answer, or the echo of an empty one.
func (c Client) Attend(ctx context.Context, room string) (*Socket, error) {
	return c.dial(ctx, "pc/"+room)
}

// Answer opens the PC's end of a device's line.
func (c Client) Answer(ctx context.Context, ticket []byte) (*Socket, error) {
	return c.dial(ctx, "answer/"+hex.EncodeToString(ticket))
}

// Call opens a line to the PC of a room, as a browser does.
func (c Client) Call(ctx context.Context, room string) (*Socket, error) {
	return c.dial(ctx, "device/"+room)
}

func (c Client) dial(ctx context.Context, path string) (*Socket, error) {
	ctx, cancel := context.WithTimeout(ctx, Beat)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, strings.TrimSuffix(c.URL, "/")+"/relay/"+path, &websocket.DialOptions{
		HTTPHeader: http.Header{"Authorization": {"Bearer " + c.Token}},
		// The token goes to the configured address only.
		HTTPClient: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	})
	if response != nil && response.StatusCode == http.StatusUnauthorized {
		return nil, ErrToken
	} else if err != nil {
		return nil, err
	}
	return newSocket(conn), nil
}

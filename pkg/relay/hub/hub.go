// Package hub is the meeting point that `pawl relay` runs, and the way to dial it. It holds no key and reads no frame.
//
// A PC keeps one socket open, in its room. For each device that calls there it is sent a ticket, and answers with
// a further socket, which the hub joins to the device's. So a slow device holds up only its own line.
package hub

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/rs/zerolog"
	"golang.org/x/time/rate"
)

const (
	mostPCs = 256
	// MostLines is how many devices one PC may have connected.
	MostLines = 32

	callsPerSecond, callBurst = 5, 2 * MostLines
	// A line may carry this much each way. A frame counts as leastCost bytes or more, which bounds their number too.
	bytesPerSecond, byteBurst, leastCost = 8 << 20, 16 << 20, 2 << 10

	// answerPatience is how long a PC may take to answer before it counts as away.
	answerPatience = 5 * time.Second
)

type hub struct {
	token [sha256.Size]byte
	log   zerolog.Logger

	mu      sync.Mutex
	rooms   map[string]*room
	tickets map[string]ticket
}

type room struct {
	pc    *Socket
	calls *rate.Limiter
	lines chan struct{}
}

// ticket is a device that waits for its PC.
type ticket struct {
	answer  chan<- *Socket
	expired <-chan struct{}
}

// Handler admits the PCs that hold the token, and serves the web app's files beside them.
func Handler(token string, files http.Handler, log zerolog.Logger) http.Handler {
	h := &hub{token: sha256.Sum256([]byte("Bearer " + token)), log: log, rooms: map[string]*room{}, tickets: map[string]ticket{}}
	mux := http.NewServeMux()
	mux.Handle("/", files)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.HandleFunc("GET /relay/pc/{id}", h.forPCs(accepting(h.attend)))
	mux.HandleFunc("GET /relay/answer/{id}", h.forPCs(accepting(h.answer)))
	mux.HandleFunc("GET /relay/device/{id}", accepting(h.call))
	return mux
}

func (h *hub) forPCs(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if offered := sha256.Sum256([]byte(r.Header.Get("Authorization"))); subtle.ConstantTimeCompare(offered[:], h.token[:]) != 1 {
			http.Error(w, ErrToken.Error(), http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

// accepting opens a socket for a room or a ticket, which serve must close or hand on.
func accepting(serve func(ctx context.Context, id string, socket *Socket)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, err := hex.DecodeString(r.PathValue("id"))
		if err != nil || len(id) != roomSize {
			http.NotFound(w, r)
			return
		}
		// The origin is not checked: there is no cookie for another site to borrow, and a proxy may change the host.
		if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
			serve(r.Context(), hex.EncodeToString(id), newSocket(conn))
		}
	}
}

// attend keeps a PC in its room. A newer socket takes the place of an older, which a sleeping PC may have left behind.
func (h *hub) attend(ctx context.Context, id string, pc *Socket) {
	mine := &room{pc: pc, calls: rate.NewLimiter(callsPerSecond, callBurst), lines: make(chan struct{}, MostLines)}
	h.mu.Lock()
	old := h.rooms[id]
	full := old == nil && len(h.rooms) >= mostPCs
	if old != nil {
		mine.calls, mine.lines = old.calls, old.lines
		go old.pc.Close()
	}
	if !full {
		h.rooms[id] = mine
	}
	h.mu.Unlock()
	if full {
		pc.closeWith(StatusBusy)
		return
	}
	h.log.Info().Str("room", id).Msg("a PC came")
	forward(ctx, pc, pc)
	h.mu.Lock()
	if h.rooms[id] == mine {
		delete(h.rooms, id)
	}
	h.mu.Unlock()
	h.log.Info().Str("room", id).Msg("a PC left")
}

func (h *hub) call(ctx context.Context, id string, device *Socket) {
	h.mu.Lock()
	room := h.rooms[id]
	h.mu.Unlock()
	if room == nil {
		device.closeWith(StatusAway)
		return
	}
	if !room.enter() {
		device.closeWith(StatusBusy)
		return
	}
	defer func() { <-room.lines }()
	pc := h.ring(ctx, room)
	if pc == nil {
		device.closeWith(StatusAway)
		return
	}
	sent := make(chan int)
	go func() { sent <- forward(ctx, device, pc) }()
	received := forward(ctx, pc, device)
	h.log.Info().Str("room", id).Int("bytes_to_device", received).Int("bytes_to_pc", <-sent).Msg("a line ended")
}

func (r *room) enter() bool {
	if !r.calls.Allow() {
		return false
	}
	select {
	case r.lines <- struct{}{}:
		return true
	default:
		return false
	}
}

// ring returns the PC's end of a new line, or nil if it does not answer.
func (h *hub) ring(ctx context.Context, room *room) *Socket {
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	id, answer := make([]byte, roomSize), make(chan *Socket)
	_, _ = rand.Read(id)
	h.mu.Lock()
	h.tickets[hex.EncodeToString(id)] = ticket{answer, ctx.Done()}
	h.mu.Unlock()
	defer h.take(hex.EncodeToString(id))
	if room.pc.Write(ctx, id) != nil {
		return nil
	}
	select {
	case pc := <-answer:
		return pc
	case <-ctx.Done():
		return nil
	}
}

func (h *hub) take(id string) (ticket, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	t, found := h.tickets[id]
	delete(h.tickets, id)
	return t, found
}

func (h *hub) answer(_ context.Context, id string, pc *Socket) {
	if t, found := h.take(id); found {
		select {
		case t.answer <- pc:
			return
		case <-t.expired:
		}
	}
	pc.Close()
}

// forward passes frames on, one at a time and no faster than the limit, and then closes where they went.
func forward(ctx context.Context, from, to *Socket) (bytes int) {
	defer to.Close()
	pace := rate.NewLimiter(bytesPerSecond, byteBurst)
	for {
		frame, err := from.Read(ctx)
		if err != nil || pace.WaitN(ctx, max(len(frame), leastCost)) != nil || to.Write(ctx, frame) != nil {
			return bytes
		}
		bytes += len(frame)
	}
}

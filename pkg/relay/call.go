package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// call is one request on a line, and the http.ResponseWriter of its reply.
type call struct {
	line   *line
	id     uint32
	ctx    context.Context
	cancel context.CancelFunc

	head  string
	body  []byte
	whole bool

	header   http.Header
	status   int
	headSent bool
	unsent   []byte
	// reading marks a call whose reply is withheld if the device has been revoked since it asked.
	reading bool
}

func (c *call) answer() {
	defer c.line.forget(c)
	// As in an HTTP server, a fault in one call is not the end of the others.
	defer func() {
		if fault := recover(); fault != nil {
			c.line.pc.app.Log.Error().Msgf("a call through the relay failed: %v", fault)
			_ = c.line.send(frame{kind: kindCancel, call: c.id})
		}
	}()
	if _, err := c.line.admit(); err != nil {
		return
	}
	method, path, _ := strings.Cut(c.head, " ")
	request, err := http.NewRequestWithContext(c.ctx, method, path, bytes.NewReader(c.body))
	if err != nil || !strings.HasPrefix(path, "/") {
		_ = c.refuse(http.StatusBadRequest, "that is not a method and a path")
		return
	}
	c.reading = method != http.MethodPost
	c.line.handler.ServeHTTP(c, request)
	_ = c.flush(kindLast) // it fails only when the device has gone
}

func (c *call) refuse(status int, why string) error {
	defer c.line.forget(c)
	problem(c, status, why)
	return c.flush(kindLast)
}

// problem is a failure as the API words one.
func problem(w http.ResponseWriter, status int, why string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"error": why})
}

func (c *call) Header() http.Header { return c.header }

func (c *call) WriteHeader(status int) {
	if c.status == 0 {
		c.status = status
	}
}

func (c *call) Write(data []byte) (int, error) {
	c.WriteHeader(http.StatusOK)
	for rest := data; len(rest) > 0; {
		n := min(len(rest), chunkSize-len(c.unsent))
		if c.unsent, rest = append(c.unsent, rest[:n]...), rest[n:]; len(c.unsent) == chunkSize {
			if err := c.flush(kindMore); err != nil {
				return len(data) - len(rest), err
			}
		}
	}
	return len(data), nil
}

// FlushError is what http.ResponseController flushes with.
func (c *call) FlushError() error { return c.flush(kindMore) }

func (c *call) flush(as kind) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	if c.reading {
		if _, err := c.line.admit(); err != nil {
			return err
		}
	}
	if c.WriteHeader(http.StatusOK); !c.headSent {
		c.headSent = true
		if err := c.line.send(frame{kindHead, c.id, fmt.Appendf(nil, "%d %s", c.status, c.header.Get("Content-Type"))}); err != nil {
			return err
		}
	}
	if as == kindLast {
		c.line.free(c) // first, since the device may start another call as soon as it has this frame
	}
	chunk := c.unsent
	c.unsent = c.unsent[:0]
	return c.line.send(frame{as, c.id, chunk})
}

package relay

import (
	"encoding/binary"
	"errors"

	"pawl/pkg/relay/noise"
)

// prologue ties a handshake to this protocol and its version.
const prologue = "pawl relay 1"

// The byte before a handshake's first message says which pattern it is. If it is changed, the handshake fails.
const (
	returning byte = 1
	pairing   byte = 2
)

// kind is what a decrypted frame means. The browser's list is in pkg/web/static/js/relay/line.js.
type kind byte

const (
	// kindWelcome is the PC's first frame to a device that it admits, with the key to subscribe to pushes with.
	kindWelcome kind = iota + 1
	// kindUnpaired is its last to one that it does not.
	kindUnpaired
	// kindBeat is sent by the PC, and echoed.
	kindBeat
	// kindHead starts a request, as "METHOD /path", or a reply, as "STATUS content-type".
	kindHead
	// kindMore and kindLast carry the body. Nothing is done about a request before its last frame.
	kindMore
	kindLast
	// kindCancel gives a call up, from either side.
	kindCancel
)

const (
	headerSize = 5
	chunkSize  = noise.MaxMessage - noise.Overhead - headerSize
)

var errFrame = errors.New("a frame breaks the protocol")

// frame is a kind, a call's number in four bytes, and data. Calls count up from 1; the line's own frames have 0.
type frame struct {
	kind kind
	call uint32
	data []byte
}

func (f frame) bytes() []byte {
	header := binary.BigEndian.AppendUint32(append(make([]byte, 0, headerSize+len(f.data)), byte(f.kind)), f.call)
	return append(header, f.data...)
}

func parseFrame(raw []byte) (frame, error) {
	if len(raw) < headerSize || len(raw) > headerSize+chunkSize {
		return frame{}, errFrame
	}
	f := frame{kind(raw[0]), binary.BigEndian.Uint32(raw[1:]), raw[headerSize:]}
	if f.kind < kindWelcome || f.kind > kindCancel || (f.call == 0) != (f.kind < kindHead) {
		return frame{}, errFrame
	}
	return f, nil
}

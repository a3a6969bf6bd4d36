// Package noise is Noise_XK and Noise_XKpsk3 over 25519, AESGCM and SHA256, from the Noise Protocol Framework
// (noiseprotocol.org). The browser's half is pkg/web/static/js/relay/noise.js.
//
//	<- s
//	...
//	-> e, es
//	<- e, ee
//	-> s, se, and psk if there is one
package noise

import (
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"slices"
)

const keySize = 32

var errTurn = errors.New("a handshake message is out of turn")

// Config is one side of a handshake.
type Config struct {
	Prologue []byte
	Static   *ecdh.PrivateKey
	// Responder is the key that the initiator knows beforehand. The responder leaves it nil.
	Responder *ecdh.PublicKey
	// PSK is a secret of 32 bytes that both sides hold, or nil.
	PSK []byte
	// ephemeral is fixed only for test vectors.
	ephemeral *ecdh.PrivateKey
}

// Handshake writes and reads the three messages in turn. Its first error is final.
type Handshake struct {
	config                Config
	chain, hash           []byte
	cipher                *Cipher
	remote, remoteOneTime *ecdh.PublicKey
	messages              int
	err                   error
}

// Begin starts a handshake, with a fresh ephemeral key.
func Begin(config Config) *Handshake {
	name := "Noise_XK_25519_AESGCM_SHA256"
	if config.PSK != nil {
		name = "Noise_XKpsk3_25519_AESGCM_SHA256"
	}
	h := &Handshake{config: config, remote: config.Responder, hash: make([]byte, sha256.Size)}
	copy(h.hash, name)
	h.chain = h.hash
	h.mixHash(config.Prologue)
	if h.initiator() {
		h.mixHash(config.Responder.Bytes())
	} else {
		h.mixHash(config.Static.PublicKey().Bytes())
	}
	if config.ephemeral == nil {
		h.config.ephemeral, h.err = ecdh.X25519().GenerateKey(rand.Reader)
	}
	return h
}

func (h *Handshake) initiator() bool { return h.config.Responder != nil }

// Write makes this side's next message.
func (h *Handshake) Write(payload []byte) (message []byte, err error) {
	if !h.takeTurn(true) {
		return nil, h.err
	}
	if h.messages < 3 {
		message = h.config.ephemeral.PublicKey().Bytes()
		h.mixEphemeral(message)
	} else {
		message = h.encrypt(h.config.Static.PublicKey().Bytes())
	}
	h.agree()
	message = append(message, h.encrypt(payload)...)
	return message, h.err
}

// Read takes the peer's next message, and returns its payload.
func (h *Handshake) Read(message []byte) (payload []byte, err error) {
	if !h.takeTurn(false) {
		return nil, h.err
	}
	size := keySize
	if h.messages == 3 {
		size += Overhead
	}
	key, rest := message[:min(size, len(message))], message[min(size, len(message)):]
	if h.messages < 3 {
		h.remoteOneTime = h.publicKey(key)
		h.mixEphemeral(key)
	} else {
		h.remote = h.publicKey(h.decrypt(key))
	}
	h.agree()
	payload = h.decrypt(rest)
	return payload, h.err
}

// Session is what a finished handshake leaves.
type Session struct {
	Out, In *Cipher
	// Peer is the static key that the other side has proved to hold.
	Peer *ecdh.PublicKey
}

// Split ends the handshake, after its third message.
func (h *Handshake) Split() (Session, error) {
	if h.err == nil && h.messages != 3 {
		h.err = errTurn
	}
	keys := h.derive(nil, 2)
	if h.err != nil {
		return Session{}, h.err
	}
	// A second split would use the same nonces again.
	h.err = errTurn
	if !h.initiator() {
		slices.Reverse(keys)
	}
	return Session{Out: newCipher(keys[0]), In: newCipher(keys[1]), Peer: h.remote}, nil
}

func (h *Handshake) takeTurn(writing bool) bool {
	h.messages++
	if initiators := h.messages != 2; h.err == nil && (h.messages > 3 || writing != (initiators == h.initiator())) {
		h.err = errTurn
	}
	return h.err == nil
}

// agree does the tokens that follow a message's key: es, ee, or se and psk.
func (h *Handshake) agree() {
	if h.err != nil {
		return
	}
	mine, theirs := h.config.ephemeral, h.remoteOneTime
	switch {
	case h.messages == 2:
	case (h.messages == 1) == h.initiator():
		theirs = h.remote
	default:
		mine = h.config.Static
	}
	shared, err := mine.ECDH(theirs)
	if err != nil {
		h.err = ErrRefused
		return
	}
	h.mixKey(shared)
	if h.messages == 3 && h.config.PSK != nil {
		keys := h.derive(h.config.PSK, 3)
		h.chain, h.cipher = keys[0], newCipher(keys[2])
		h.mixHash(keys[1])
	}
}

func (h *Handshake) publicKey(raw []byte) *ecdh.PublicKey {
	key, err := ecdh.X25519().NewPublicKey(raw)
	if err != nil {
		h.err = ErrRefused
	}
	return key
}

func (h *Handshake) mixEphemeral(key []byte) {
	if h.mixHash(key); h.config.PSK != nil {
		h.mixKey(key)
	}
}

func (h *Handshake) mixHash(data []byte) {
	sum := sha256.Sum256(slices.Concat(h.hash, data))
	h.hash = sum[:]
}

func (h *Handshake) mixKey(material []byte) {
	keys := h.derive(material, 2)
	h.chain, h.cipher = keys[0], newCipher(keys[1])
}

// derive is the framework's HKDF: RFC 5869 with the chaining key as the salt, and no info.
func (h *Handshake) derive(material []byte, count int) [][]byte {
	output, err := hkdf.Key(sha256.New, material, h.chain, "", count*keySize)
	if err != nil {
		h.err, output = err, make([]byte, count*keySize)
	}
	return slices.Collect(slices.Chunk(output, keySize))
}

func (h *Handshake) encrypt(plaintext []byte) (sealed []byte) {
	if h.err == nil {
		sealed, h.err = h.cipher.seal(h.hash, plaintext)
		h.mixHash(sealed)
	}
	return sealed
}

func (h *Handshake) decrypt(sealed []byte) (plaintext []byte) {
	if h.err == nil {
		plaintext, h.err = h.cipher.open(h.hash, sealed)
		h.mixHash(sealed)
	}
	return plaintext
}

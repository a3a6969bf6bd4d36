package noise

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"errors"
	"math"
)

const (
	// MaxMessage is the longest message that Noise allows.
	MaxMessage = 65535
	// Overhead is what sealing adds.
	Overhead = 16
)

var (
	// ErrRefused means that a message is not the peer's next one.
	ErrRefused = errors.New("a message was altered, replayed, out of order or under another key")
	errLimit   = errors.New("a message is past the limits of Noise")
)

// Cipher is one direction of a connection. It is not safe for concurrent use.
type Cipher struct {
	aead  cipher.AEAD
	count uint64
}

func newCipher(key []byte) *Cipher {
	// Neither can fail with a key of 32 bytes.
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCM(block)
	return &Cipher{aead: aead}
}

// Seal encrypts the next message.
func (c *Cipher) Seal(plaintext []byte) ([]byte, error) { return c.seal(nil, plaintext) }

// Open decrypts the next message. Once it has refused one, it refuses all.
func (c *Cipher) Open(message []byte) ([]byte, error) { return c.open(nil, message) }

func (c *Cipher) seal(associated, plaintext []byte) ([]byte, error) {
	if c.count == math.MaxUint64 || len(plaintext) > MaxMessage-Overhead {
		return nil, errLimit
	}
	return c.aead.Seal(nil, c.nextNonce(), plaintext, associated), nil
}

func (c *Cipher) open(associated, message []byte) ([]byte, error) {
	if c.count != math.MaxUint64 && len(message) <= MaxMessage {
		if plaintext, err := c.aead.Open(nil, c.nextNonce(), message, associated); err == nil {
			return plaintext, nil
		}
	}
	c.count = math.MaxUint64
	return nil, ErrRefused
}

func (c *Cipher) nextNonce() []byte {
	c.count++
	return binary.BigEndian.AppendUint64(make([]byte, 4, 12), c.count-1)
}

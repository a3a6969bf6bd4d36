package noise

import (
	"bytes"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"os"
	"slices"
	"testing"
)

type hexBytes []byte

func (b *hexBytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.DecodeString(string(text))
	return err
}

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestPublishedVectors(t *testing.T) {
	var vectors []struct {
		Name          string     `json:"protocol_name"`
		Prologue      hexBytes   `json:"init_prologue"`
		PSKs          []hexBytes `json:"init_psks"`
		InitStatic    hexBytes   `json:"init_static"`
		InitEphemeral hexBytes   `json:"init_ephemeral"`
		RespStatic    hexBytes   `json:"resp_static"`
		RespEphemeral hexBytes   `json:"resp_ephemeral"`
		Hash          hexBytes   `json:"handshake_hash"`
		Messages      []struct{ Payload, Ciphertext hexBytes }
	}
	if err := json.Unmarshal(sure(os.ReadFile("testdata/cacophony.json")), &vectors); err != nil || len(vectors) != 2 {
		t.Fatal(len(vectors), err)
	}
	key := func(raw []byte) *ecdh.PrivateKey { return sure(ecdh.X25519().NewPrivateKey(raw)) }
	for _, v := range vectors {
		psk := slices.Concat(v.PSKs...)
		sides := [2]*Handshake{
			Begin(Config{Prologue: v.Prologue, PSK: psk, Static: key(v.InitStatic), ephemeral: key(v.InitEphemeral), Responder: key(v.RespStatic).PublicKey()}),
			Begin(Config{Prologue: v.Prologue, PSK: psk, Static: key(v.RespStatic), ephemeral: key(v.RespEphemeral)}),
		}
		var sessions [2]Session
		for i, m := range v.Messages {
			write, read := sides[i%2].Write, sides[1-i%2].Read
			if i == 3 {
				sessions = [2]Session{sure(sides[0].Split()), sure(sides[1].Split())}
			}
			if i >= 3 {
				write, read = sessions[i%2].Out.Seal, sessions[1-i%2].In.Open
			}
			if !bytes.Equal(sure(write(m.Payload)), m.Ciphertext) || !bytes.Equal(sure(read(m.Ciphertext)), m.Payload) {
				t.Fatalf("%s: message %d differs", v.Name, i)
			}
		}
		if !bytes.Equal(sides[0].hash, v.Hash) || !sessions[1].Peer.Equal(key(v.InitStatic).PublicKey()) {
			t.Errorf("%s: the hash or the peer's key differs", v.Name)
		}
	}
}

func newKey() *ecdh.PrivateKey { return sure(ecdh.X25519().GenerateKey(rand.Reader)) }

// shake passes each message through change, and returns the first refusal.
func shake(initiator, responder Config, change func(i int, message []byte)) (sessions [2]Session, err error) {
	sides := [2]*Handshake{Begin(initiator), Begin(responder)}
	for i := range 3 {
		message := sure(sides[i%2].Write(nil))
		change(i, message)
		if _, err := sides[1-i%2].Read(message); err != nil {
			return sessions, err
		}
	}
	return [2]Session{sure(sides[0].Split()), sure(sides[1].Split())}, nil
}

func untouched(int, []byte) {}

func TestHandshakeRefusesAnyDifference(t *testing.T) {
	pc, secret := newKey(), bytes.Repeat([]byte{1}, 32)
	device := Config{Static: newKey(), Responder: pc.PublicKey(), PSK: secret}
	for name, responder := range map[string]Config{
		"key": {Static: newKey(), PSK: secret}, "secret": {Static: pc, PSK: make([]byte, 32)},
		"pattern": {Static: pc}, "prologue": {Static: pc, PSK: secret, Prologue: []byte("x")},
	} {
		if _, err := shake(device, responder, untouched); err == nil {
			t.Errorf("another %s was accepted", name)
		}
	}
	for which, size := range []int{48, 48, 64} {
		for at := range size {
			if _, err := shake(device, Config{Static: pc, PSK: secret}, func(i int, message []byte) {
				if i == which {
					message[at] ^= 0x80
				}
			}); err == nil {
				t.Errorf("byte %d of message %d was changed unnoticed", at, which)
			}
		}
	}
}

func TestOnlyTheNextMessageOpens(t *testing.T) {
	pc := newKey()
	device := Config{Static: newKey(), Responder: pc.PublicKey()}
	earlier := sure(shake(device, Config{Static: pc}, untouched))
	for _, name := range []string{"replayed", "skipped", "reflected", "earlier"} {
		sessions := sure(shake(device, Config{Static: pc}, untouched))
		second := func(c *Cipher) []byte { sure(c.Seal(nil)); return sure(c.Seal(nil)) }
		out, in := sessions[0].Out, sessions[1].In
		sent := [][]byte{sure(out.Seal(nil)), sure(out.Seal(nil)), sure(out.Seal(nil))}
		sure(in.Open(sent[0]))
		wrong := map[string][]byte{"replayed": sent[0], "skipped": sent[2], "reflected": second(sessions[1].Out), "earlier": second(earlier[0].Out)}
		for _, message := range [][]byte{wrong[name], sent[1], sent[2]} {
			if _, err := in.Open(message); err == nil {
				t.Errorf("a message opened at or after the %s one", name)
			}
		}
	}
}

func FuzzHandshake(f *testing.F) {
	pc := newKey()
	f.Add([]byte{})
	f.Add(make([]byte, 48))
	f.Add(make([]byte, 64))
	f.Fuzz(func(t *testing.T, message []byte) {
		first, third := Begin(Config{Static: pc}), Begin(Config{Static: pc})
		sure(third.Read(sure(Begin(Config{Static: pc, Responder: pc.PublicKey()}).Write(nil))))
		sure(third.Write(nil))
		for _, h := range []*Handshake{first, third} {
			_, readErr := h.Read(message)
			if _, splitErr := h.Split(); readErr == nil || splitErr == nil {
				t.Fatal("accepted")
			}
		}
	})
}

package relay

import (
	"errors"
	"slices"
	"testing"

	"pawl/pkg/relay/noise"
	"pawl/pkg/relay/relaytest"
)

// On the way to the PC, frames 0 and 1 are the handshake's, 2 is a call's head and 3 its body.
// On the way back, 0 is the handshake's, 1 the welcome, 2 a reply's head and 3 its body.
func at(toPC bool, index int, change func(data []byte) [][]byte) relaytest.Meddler {
	return func(f relaytest.Frame) [][]byte {
		if f.ToPC == toPC && f.Index == index {
			return change(f.Data)
		}
		return [][]byte{f.Data}
	}
}

func alter(data []byte) [][]byte {
	data[len(data)/2] ^= 1
	return [][]byte{data}
}

func cut(data []byte) [][]byte   { return [][]byte{data[:len(data)-1]} }
func twice(data []byte) [][]byte { return [][]byte{data, data} }
func drop([]byte) [][]byte       { return nil }

func swap(toPC bool) relaytest.Meddler {
	var held []byte
	return func(f relaytest.Frame) [][]byte {
		if f.ToPC == toPC && f.Index == 2 {
			held = f.Data
			return nil
		}
		return at(toPC, 3, func(data []byte) [][]byte { return [][]byte{data, held} })(f)
	}
}

// ownKey puts the relay's public key in the place of an ephemeral one.
func ownKey(offset int) func([]byte) [][]byte {
	return func(data []byte) [][]byte {
		copy(data[offset:], newKey().PublicKey().Bytes())
		return [][]byte{data}
	}
}

func TestAHostileRelayGetsNothingAccepted(t *testing.T) {
	r := newRig(t, nil)
	_, key := r.paired()
	for name, c := range map[string]struct {
		meddler relaytest.Meddler
		handled int64
	}{
		"the device's key is swapped":  {meddler: at(true, 0, ownKey(1))},
		"the PC's key is swapped":      {meddler: at(false, 0, ownKey(0))},
		"the identity is altered":      {meddler: at(true, 1, alter)},
		"the first message is doubled": {meddler: at(true, 0, twice)},
		"the third message is doubled": {meddler: at(true, 1, twice)},
		"a head is altered":            {meddler: at(true, 2, alter)},
		"a head is doubled":            {meddler: at(true, 2, twice)},
		"a head is dropped":            {meddler: at(true, 2, drop)},
		"a body is altered":            {meddler: at(true, 3, alter)},
		"a body is cut":                {meddler: at(true, 3, cut)},
		"a request is reordered":       {meddler: swap(true)},
		"the welcome is doubled":       {at(false, 1, twice), 1},
		"a reply is altered":           {at(false, 3, alter), 1},
		"a reply's head is dropped":    {at(false, 2, drop), 1},
		"a reply is reordered":         {swap(false), 1},
	} {
		r.handled.Store(0)
		r.tap.Meddle(c.meddler)
		d, err := r.dial(key, nil)
		if err == nil {
			_, err = d.do("POST /api/v1/stop", "{}")
		}
		if err == nil {
			t.Errorf("%s, and the call went through", name)
		}
		eventually(t, name, func() bool { return r.handled.Load() == c.handled })
	}
}

func TestARecordedLineCannotBePlayedAgain(t *testing.T) {
	r := newRig(t, nil)
	d, key := r.paired()
	for range 2 {
		equal(t, "the call", d.status("POST /api/v1/stop", ""), "200")
		d = sure(r.dial(key, nil))
	}
	recorded := slices.DeleteFunc(r.tap.Frames(), func(f relaytest.Frame) bool { return !f.ToPC })
	open := r.secret()
	for line := range slices.Chunk(recorded[:8], 4) {
		socket := r.call(r.hub.URL)
		for _, f := range line {
			_ = socket.Write(t.Context(), f.Data)
		}
		_, first := socket.Read(t.Context())
		_, second := socket.Read(t.Context())
		equal(t, "the line ends before a welcome", errors.Join(first, second) != nil, true)
	}
	equal(t, "requests handled", r.handled.Load(), 2)
	equal(t, "devices", r.devices(), 1)

	r.tap.Meddle(at(true, 3, twice))
	d.start("POST /api/v1/stop", "")
	_ = d.until("")
	equal(t, "a doubled request is handled once at most", r.handled.Load() <= 3, true)
	r.tap.Meddle(nil)
	sure(r.dial(newKey(), open))
}

func TestTheRelayCannotJoinAPairing(t *testing.T) {
	r := newRig(t, nil)
	secret := r.secret()
	// It may know the PC's public key. It tries a key of its own with it, and then to pass for the PC.
	for _, guess := range [][]byte{nil, make([]byte, 32), r.pc.Bytes()} {
		_, err := r.dial(newKey(), guess)
		equal(t, "the relay's own key is refused", err != nil, true)
	}
	impostor := noise.Begin(noise.Config{Prologue: []byte(prologue), Static: newKey(), Responder: r.pc, PSK: make([]byte, 32)})
	for _, meddler := range []relaytest.Meddler{
		at(true, 0, func([]byte) [][]byte { return [][]byte{append([]byte{pairing}, sure(impostor.Write(nil))...)} }),
		at(true, 0, func(data []byte) [][]byte { return [][]byte{append([]byte{returning}, data[1:]...)} }),
		at(false, 0, ownKey(0)), at(true, 1, alter),
	} {
		r.tap.Meddle(meddler)
		_, err := r.dial(newKey(), secret)
		equal(t, "the pairing fails", err != nil, true)
	}
	equal(t, "devices", r.devices(), 0)
	r.tap.Meddle(nil)
	sure(r.dial(newKey(), secret))
}

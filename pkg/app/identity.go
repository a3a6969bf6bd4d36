package app

import (
	"bytes"
	"context"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

const seedSize = 32

// Identity is the one secret from which a home's keys for the relay are derived, so that the ledger holds none of them.
type Identity struct{ seed []byte }

// Identity reads the secret, and makes it the first time.
func (a *App) Identity() (Identity, error) {
	path := filepath.Join(a.Config.Home.StateDir(), "relay.key")
	release, err := awaitLock(context.Background(), path+".lock")
	if err != nil {
		return Identity{}, err
	}
	defer release()
	seed, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		seed = make([]byte, seedSize)
		_, _ = rand.Read(seed)
		// Devices are known by their own keys, so those paired under an earlier secret would still get in.
		if err = a.Ledger.ForgetDevices(context.Background()); err == nil {
			err = atomic.WriteFile(path, bytes.NewReader(seed)) // for its owner only
		}
	} else if err == nil && len(seed) != seedSize {
		err = fmt.Errorf("%s is damaged; delete it, and pair each device again", path)
	}
	return Identity{seed}, err
}

func (i Identity) derive(purpose string) []byte {
	key, _ := hkdf.Key(sha256.New, i.seed, nil, purpose, seedSize) // it fails only for other sizes
	return key
}

// Key is what devices know the PC by.
func (i Identity) Key() (*ecdh.PrivateKey, error) {
	return ecdh.X25519().NewPrivateKey(i.derive("channel"))
}

// PushKey is what push services know it by.
func (i Identity) PushKey() (*ecdh.PrivateKey, error) {
	return ecdh.P256().NewPrivateKey(i.derive("push"))
}

// Secret is the one-time secret of an invitation.
func (i Identity) Secret(invitation string) []byte { return i.derive("invitation " + invitation) }

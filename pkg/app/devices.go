package app

import (
	"cmp"
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/report"
	"pawl/pkg/task"
)

const (
	// InvitationLife is how long a pairing link works.
	InvitationLife = 10 * time.Minute

	longestDeviceName = 40
	longestEndpoint   = 2048
	needsPushed       = "needs pushed"
)

// ErrUnpaired refuses a device that was never paired, or has been revoked.
var ErrUnpaired = errors.New("this device is not paired")

// Invitation lets one device pair.
type Invitation struct {
	// Link holds the PC's key and the secret in its fragment, which a browser sends to no server.
	Link    string    `json:"link"`
	Key     []byte    `json:"-"`
	Expires time.Time `json:"expires"`
}

// Invite makes a pairing link, and ends any earlier one.
func (a *App) Invite(ctx context.Context) (Invitation, error) {
	relay := a.Config.System.Relay.URL
	if relay == "" {
		return Invitation{}, Usagef("there is no relay to pair through; run `pawl relay` on a server, and set relay.url in %s", a.Config.Home.SystemFile())
	}
	identity, err := a.Identity()
	if err != nil {
		return Invitation{}, err
	}
	key, err := identity.Key()
	if err != nil {
		return Invitation{}, err
	}
	id, encode := rand.Text(), base64.RawURLEncoding.EncodeToString
	invitation := Invitation{Key: key.PublicKey().Bytes(), Expires: a.Ledger.Now().Add(InvitationLife)}
	invitation.Link = fmt.Sprintf("%s/#pair=%s.%s", relay, encode(invitation.Key), encode(identity.Secret(id)))
	return invitation, a.Ledger.Invite(ctx, id, invitation.Expires)
}

// Pair adds a device that has proved to hold an invitation's secret, if no other was first.
func (a *App) Pair(ctx context.Context, invitation string, key []byte, name string) error {
	return a.Ledger.AddDevice(ctx, invitation, key, cmp.Or(plain.Clip(plain.Line(name), longestDeviceName), "Browser"))
}

// AdmitDevice returns the paired device with this key, or ErrUnpaired.
func (a *App) AdmitDevice(ctx context.Context, key []byte) (ledger.Device, error) {
	device, err := a.Ledger.Device(ctx, key)
	if err == nil && device.ID == 0 {
		err = ErrUnpaired
	}
	return device, err
}

// RevokeDevice unpairs the device with this number or name.
func (a *App) RevokeDevice(ctx context.Context, which string) (ledger.Device, error) {
	devices, err := a.Ledger.Devices(ctx)
	if err != nil {
		return ledger.Device{}, err
	}
	// A device picks its own name, so a number never stands for one.
	id, notNumber := strconv.ParseInt(which, 10, 64)
	devices = slices.DeleteFunc(devices, func(d ledger.Device) bool {
		return d.ID != id && (notNumber == nil || !strings.EqualFold(d.Name, which))
	})
	if len(devices) == 0 {
		return ledger.Device{}, fmt.Errorf("there is no device %q; `pawl pair list` lists them", which)
	} else if len(devices) > 1 {
		return ledger.Device{}, Usagef("several devices are named %q; give the id from `pawl pair list`", which)
	}
	return devices[0], a.Ledger.RemoveDevice(ctx, devices[0].ID)
}

// Subscribe has a device told when Pawl needs its owner. An empty subscription ends that.
func (a *App) Subscribe(ctx context.Context, device int64, push ledger.Push) error {
	if push != (ledger.Push{}) {
		endpoint, err := url.Parse(push.Endpoint)
		if err != nil || endpoint.Scheme != "https" || endpoint.Hostname() == "" || endpoint.User != nil || len(push.Endpoint) > longestEndpoint {
			return Usagef("a push endpoint must be an https address of at most %d bytes", longestEndpoint)
		}
		auth, authErr := base64.RawURLEncoding.DecodeString(strings.TrimRight(push.Keys.Auth, "="))
		point, pointErr := base64.RawURLEncoding.DecodeString(strings.TrimRight(push.Keys.P256dh, "="))
		if _, err := ecdh.P256().NewPublicKey(point); errors.Join(err, authErr, pointErr) != nil || len(auth) != 16 {
			return Usagef("these are not the keys of a push subscription")
		}
	}
	return a.Ledger.SetPush(ctx, device, push)
}

// PushNeeds calls push, for the most pressing of them, if tasks have come to need the user since it last succeeded for a device.
func (a *App) PushNeeds(ctx context.Context, device int64, push func(task.ID) error) error {
	return a.tellNews(ctx, fmt.Sprint(needsPushed, " ", device), func(news []report.Need) error {
		if i := slices.IndexFunc(news, func(need report.Need) bool { return need.Task != 0 }); i >= 0 {
			return push(news[i].Task)
		}
		return nil
	})
}

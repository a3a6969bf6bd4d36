package ledger

import (
	"context"
	"time"
)

// Device is a browser that has been paired, to reach Pawl through a relay.
type Device struct {
	ID int64 `json:"id"`
	// Key is its public key.
	Key    []byte    `json:"-"`
	Name   string    `json:"name"`
	Paired time.Time `json:"paired"`
	Seen   time.Time `json:"seen"`
	Push   Push      `json:"-"`
}

// Push is a browser's Web Push subscription. With no endpoint there is none.
type Push struct {
	Endpoint string `json:"endpoint"`
	Keys     struct {
		Auth   string `json:"auth"`
		P256dh string `json:"p256dh"`
	} `json:"keys"`
}

func deviceFields(d *Device) []any {
	return []any{&d.ID, &d.Key, &d.Name, millis{&d.Paired}, millis{&d.Seen}, jsonColumn[Push]{&d.Push}}
}

const deviceQuery = "SELECT id, key, name, paired, seen, push FROM devices "

// Devices lists the paired devices, oldest first.
func (l *Ledger) Devices(ctx context.Context) ([]Device, error) {
	return all(ctx, l.db, deviceFields, deviceQuery+"ORDER BY id")
}

// Device returns the one with this key, or the zero value.
func (l *Ledger) Device(ctx context.Context, key []byte) (Device, error) {
	return first(ctx, l.db, deviceFields, deviceQuery+"WHERE key = ?", key)
}

// Invite opens an invitation to pair, in place of any other.
func (l *Ledger) Invite(ctx context.Context, id string, expires time.Time) error {
	return l.write(ctx, func(tx *txn) error {
		tx.exec("DELETE FROM invitations")
		tx.exec("INSERT INTO invitations (id, expires) VALUES (?, ?)", id, expires.UnixMilli())
		return nil
	})
}

// Invitation returns the id of the one that is open, or "".
func (l *Ledger) Invitation(ctx context.Context) (string, error) {
	return one[string](ctx, l.db, "SELECT id FROM invitations WHERE expires > ?", l.Now().UnixMilli())
}

// AddDevice uses up an invitation. It adds nothing unless that is still open.
func (l *Ledger) AddDevice(ctx context.Context, invitation string, key []byte, name string) error {
	return l.writeFirmly(ctx, func(tx *txn) error {
		tx.exec("INSERT OR IGNORE INTO devices (key, name, paired, seen) SELECT ?1, ?2, ?3, ?3 FROM invitations WHERE id = ?4 AND expires > ?3",
			key, name, tx.now.UnixMilli(), invitation)
		tx.exec("DELETE FROM invitations WHERE id = ?", invitation)
		return nil
	})
}

// RemoveDevice unpairs a device, in a way that a power cut does not undo.
func (l *Ledger) RemoveDevice(ctx context.Context, id int64) error {
	return l.writeFirmly(ctx, func(tx *txn) error {
		tx.exec("DELETE FROM devices WHERE id = ?", id)
		tx.exec("DELETE FROM invitations")
		return nil
	})
}

// SawDevice notes that a device has connected.
func (l *Ledger) SawDevice(ctx context.Context, id int64) error {
	return l.exec(ctx, "UPDATE devices SET seen = ? WHERE id = ?", l.Now().UnixMilli(), id)
}

// SetPush replaces a device's subscription.
func (l *Ledger) SetPush(ctx context.Context, id int64, push Push) error {
	return l.exec(ctx, "UPDATE devices SET push = ? WHERE id = ?", toJSON(push), id)
}

// ForgetDevices ends every pairing, and any open invitation.
func (l *Ledger) ForgetDevices(ctx context.Context) error {
	return l.writeFirmly(ctx, func(tx *txn) error {
		tx.exec("DELETE FROM devices")
		tx.exec("DELETE FROM invitations")
		return nil
	})
}

package ledger

import (
	"context"
	"time"
)

// CredentialKind is a way to be let into the web app and its API.
type CredentialKind string

// The kinds of credential.
const (
	Password CredentialKind = "password"
	Session  CredentialKind = "session"
	Token    CredentialKind = "token"
)

// Credential is the record of a secret. The secret itself is never stored.
type Credential struct {
	Kind    CredentialKind `json:"-"`
	Name    string         `json:"name"`
	Hash    string         `json:"-"`
	Created time.Time      `json:"created"`
}

func credentialFields(c *Credential) []any {
	return []any{&c.Kind, &c.Name, &c.Hash, millis{&c.Created}}
}

const credentialQuery = "SELECT kind, name, hash, created FROM credentials "

// Credentials lists those of one kind, oldest first.
func (l *Ledger) Credentials(ctx context.Context, kind CredentialKind) ([]Credential, error) {
	return all(ctx, l.db, credentialFields, credentialQuery+"WHERE kind = ? ORDER BY created, name", kind)
}

// Credential returns the one with this hash, or the zero value.
func (l *Ledger) Credential(ctx context.Context, hash string) (Credential, error) {
	return first(ctx, l.db, credentialFields, credentialQuery+"WHERE hash = ?", hash)
}

// SetPassword replaces the password's hash, and ends every session.
func (l *Ledger) SetPassword(ctx context.Context, hash string) error {
	return l.write(ctx, func(tx *txn) error {
		tx.exec("DELETE FROM credentials WHERE kind IN (?, ?)", Password, Session)
		tx.exec("INSERT INTO credentials (hash, kind, name, created) VALUES (?, ?, '', ?)", hash, Password, tx.now.UnixMilli())
		return nil
	})
}

// AddSession stores a session, unless the password that earned it has been replaced. It forgets those from before a moment.
func (l *Ledger) AddSession(ctx context.Context, hash, passwordHash string, forgetBefore time.Time) error {
	return l.write(ctx, func(tx *txn) error {
		tx.exec("DELETE FROM credentials WHERE kind = ? AND created < ?", Session, forgetBefore.UnixMilli())
		tx.exec("INSERT INTO credentials (hash, kind, name, created) SELECT ?1, ?2, ?1, ?3 FROM credentials WHERE hash = ?4", hash, Session, tx.now.UnixMilli(), passwordHash)
		return nil
	})
}

// AddToken stores a token, and reports whether its name was free.
func (l *Ledger) AddToken(ctx context.Context, name, hash string) (bool, error) {
	err := l.exec(ctx, "INSERT OR IGNORE INTO credentials (hash, kind, name, created) VALUES (?, ?, ?, ?)", hash, Token, name, l.Now().UnixMilli())
	if err != nil {
		return false, err
	}
	added, err := l.Credential(ctx, hash)
	return added.Hash != "", err
}

// RemoveCredential forgets the one with this hash.
func (l *Ledger) RemoveCredential(ctx context.Context, hash string) error {
	return l.exec(ctx, "DELETE FROM credentials WHERE hash = ?", hash)
}

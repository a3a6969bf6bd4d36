package app

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"

	"pawl/pkg/config"
	"pawl/pkg/ledger"
)

const (
	shortestPassword = 8
	// LongestPassword is in bytes.
	LongestPassword = 1024
	passwordCost    = 12
	// SessionLife is how long a browser stays signed in.
	SessionLife = 30 * 24 * time.Hour
)

// ErrUnknownCredential means that a session or a token is wrong, or has ended.
var ErrUnknownCredential = errors.New("sign in, or send a token from `pawl token create`")

// fingerprint is enough to store a random secret by. It also fits a password of any length into bcrypt's 72 bytes.
func fingerprint(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// SetPassword sets the web password, and signs every browser out.
func (a *App) SetPassword(ctx context.Context, password string) error {
	switch {
	case len(password) > LongestPassword:
		return Usagef("the password is over %d bytes; pick a shorter one", LongestPassword)
	case !utf8.ValidString(password) || strings.ContainsAny(password, "\x00\r\n"):
		return Usagef("the password must be one line of text")
	case utf8.RuneCountInString(password) < shortestPassword:
		return Usagef("the password needs %d characters or more", shortestPassword)
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(fingerprint(password)), passwordCost)
	if err != nil {
		return err
	}
	return a.Ledger.SetPassword(ctx, string(hash))
}

// HasPassword reports whether a web password is set.
func (a *App) HasPassword(ctx context.Context) (bool, error) {
	hash, err := a.passwordHash(ctx)
	return hash != "", err
}

func (a *App) passwordHash(ctx context.Context) (string, error) {
	stored, err := a.Ledger.Credentials(ctx, ledger.Password)
	if len(stored) == 0 {
		return "", err
	}
	return stored[0].Hash, err
}

// Admit returns ErrUnknownCredential unless the secret is a live session or token of this kind.
func (a *App) Admit(ctx context.Context, kind ledger.CredentialKind, secret string) error {
	found, err := a.Ledger.Credential(ctx, fingerprint(secret))
	if err == nil && (found.Kind != kind || kind == ledger.Session && a.Ledger.Now().Sub(found.Created) > SessionLife) {
		return ErrUnknownCredential
	}
	return err
}

// SignOut ends a session.
func (a *App) SignOut(ctx context.Context, session string) error {
	return a.Ledger.RemoveCredential(ctx, fingerprint(session))
}

// CreateToken returns a new bearer token, which cannot be read back later.
func (a *App) CreateToken(ctx context.Context, name string) (string, error) {
	if name == "" || config.NameFrom(name) != name {
		return "", Usagef("%q cannot name a token; use letters, digits, dots, dashes and underscores", name)
	}
	token := "pawl_" + rand.Text()
	added, err := a.Ledger.AddToken(ctx, name, fingerprint(token))
	if err == nil && !added {
		err = Usagef("there is already a token named %s; `pawl token revoke %[1]s` ends it", name)
	}
	return token, err
}

// Tokens lists the bearer tokens by name.
func (a *App) Tokens(ctx context.Context) ([]ledger.Credential, error) {
	return a.Ledger.Credentials(ctx, ledger.Token)
}

// RevokeToken ends a bearer token.
func (a *App) RevokeToken(ctx context.Context, name string) error {
	tokens, err := a.Tokens(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(tokens, func(token ledger.Credential) bool { return token.Name == name })
	if i < 0 {
		return fmt.Errorf("there is no token named %q; `pawl token list` lists them", name)
	}
	return a.Ledger.RemoveCredential(ctx, tokens[i].Hash)
}

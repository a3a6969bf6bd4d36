package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/crypto/bcrypt"
)

const (
	freeGuesses = 5
	firstWait   = 30 * time.Second
	// mostDoublings makes the longest wait 16 minutes.
	mostDoublings = 5
)

// ErrWrongPassword refuses a sign-in.
var ErrWrongPassword = errors.New("that is not the password")

// TooManyGuessesError refuses a sign-in without looking at the password.
type TooManyGuessesError struct{ Wait time.Duration }

func (e *TooManyGuessesError) Error() string {
	return fmt.Sprintf("too many wrong passwords; try again in %s, or set a new one with `pawl password`", e.Wait)
}

// Door trades the password for sessions. It counts wrong guesses from everyone together, since behind
// a tunnel all come from one address. Its zero value is ready.
type Door struct {
	mu sync.Mutex
	// guessed is the hash that the count is about, so that a new password lifts the wait.
	guessed string
	wrong   int
	opens   time.Time
}

// SignIn returns a new session's secret.
func (d *Door) SignIn(ctx context.Context, a *App, password string) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	hash, err := a.passwordHash(ctx)
	if err != nil {
		return "", err
	}
	if hash != d.guessed {
		d.guessed, d.wrong, d.opens = hash, 0, time.Time{}
	}
	if wait := d.opens.Sub(a.Ledger.Now()); wait > 0 {
		return "", &TooManyGuessesError{Wait: wait.Truncate(time.Second) + time.Second}
	}
	if bcrypt.CompareHashAndPassword([]byte(hash), []byte(fingerprint(password))) != nil {
		if d.wrong++; d.wrong >= freeGuesses {
			d.opens = a.Ledger.Now().Add(firstWait << min(d.wrong-freeGuesses, mostDoublings))
		}
		return "", ErrWrongPassword
	}
	d.wrong = 0
	session := rand.Text() + rand.Text()
	return session, a.Ledger.AddSession(ctx, fingerprint(session), hash, a.Ledger.Now().Add(-SessionLife))
}

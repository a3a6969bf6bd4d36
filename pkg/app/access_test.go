package app_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
)

func TestWaitsAndSessionsRunOut(t *testing.T) {
	a, ctx, now := newPanelWorld(t).app, t.Context(), time.Now()
	a.Ledger.Now = func() time.Time { return now }
	// Past bcrypt's own limit, where only the last character tells them apart.
	right, wrong := strings.Repeat("x", 80)+"a", strings.Repeat("x", 80)+"b"
	var door app.Door
	if _, err := door.SignIn(ctx, a, ""); !errors.Is(err, app.ErrWrongPassword) {
		t.Fatalf("with no password set: %v", err)
	}
	if err := a.SetPassword(ctx, right); err != nil {
		t.Fatal(err)
	}
	for range 5 {
		if _, err := door.SignIn(ctx, a, wrong); !errors.Is(err, app.ErrWrongPassword) {
			t.Fatal(err)
		}
	}
	_, err := door.SignIn(ctx, a, right)
	refusal, refused := errors.AsType[*app.TooManyGuessesError](err)
	if !refused {
		t.Fatalf("a sixth guess: %v", err)
	}
	now = now.Add(refusal.Wait)
	session, err := door.SignIn(ctx, a, right)
	if err := errors.Join(err, a.Admit(ctx, ledger.Session, session)); err != nil {
		t.Fatal(err)
	}
	now = now.Add(app.SessionLife + time.Second)
	for _, kind := range []ledger.CredentialKind{ledger.Session, ledger.Token} {
		if err := a.Admit(ctx, kind, session); !errors.Is(err, app.ErrUnknownCredential) {
			t.Errorf("an old session, as a %s: %v", kind, err)
		}
	}
}

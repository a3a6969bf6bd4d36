package hub

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/coder/websocket"
	"github.com/rs/zerolog"

	"pawl/pkg/internal/testenv"
)

const token = "a token " + "for the tests"

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// attended starts a hub, with a PC in the room of the empty key.
func attended(t *testing.T) (Client, *Socket) {
	server := httptest.NewServer(Handler(token, http.NotFoundHandler(), zerolog.Nop()))
	t.Cleanup(server.Close)
	client := Client{URL: server.URL, Token: token}
	pc := sure(client.Attend(t.Context(), Room(nil)))
	t.Cleanup(pc.Close)
	if err := pc.Write(t.Context(), nil); err != nil || len(sure(pc.Read(t.Context()))) != 0 {
		t.Fatal("no echo", err)
	}
	return client, pc
}

func closedWith(t *testing.T, socket *Socket, want websocket.StatusCode) {
	t.Helper()
	if frame, err := socket.Read(t.Context()); websocket.CloseStatus(err) != want {
		t.Fatalf("got %d bytes and %v, want the status %d", len(frame), err, want)
	}
}

func TestOnlyTheTokenAdmitsAPC(t *testing.T) {
	client, pc := attended(t)
	device := sure(Client{URL: client.URL}.Call(t.Context(), Room(nil)))
	ticket := sure(pc.Read(t.Context()))
	for _, wrong := range []string{"", token + "x", token[1:]} {
		stranger := Client{URL: client.URL, Token: wrong}
		_, attending := stranger.Attend(t.Context(), Room(nil))
		if _, answering := stranger.Answer(t.Context(), ticket); !errors.Is(attending, ErrToken) || !errors.Is(answering, ErrToken) {
			t.Errorf("with %q: %v, %v", wrong, attending, answering)
		}
	}
	line := sure(client.Answer(t.Context(), ticket))
	if err := device.Write(t.Context(), make([]byte, MaxFrame)); err != nil || len(sure(line.Read(t.Context()))) != MaxFrame {
		t.Fatal("the largest frame did not pass", err)
	}
	// Only now is the ticket known to be spent: a dial returns before the hub has looked at it.
	closedWith(t, sure(client.Answer(t.Context(), ticket)), websocket.StatusNormalClosure)
	_ = device.Write(t.Context(), make([]byte, MaxFrame+1))
	closedWith(t, device, websocket.StatusMessageTooBig)
	closedWith(t, line, websocket.StatusNormalClosure)
}

func TestADeviceIsToldWhyItHasNoLine(t *testing.T) {
	client, pc := attended(t)
	closedWith(t, sure(client.Call(t.Context(), Room([]byte("another")))), StatusAway)
	if _, err := client.Call(t.Context(), "nonsense"); err == nil {
		t.Error("a room that cannot exist was entered")
	}
	for range MostLines {
		defer sure(client.Call(t.Context(), Room(nil))).Close()
		defer sure(client.Answer(t.Context(), sure(pc.Read(t.Context())))).Close()
	}
	closedWith(t, sure(client.Call(t.Context(), Room(nil))), StatusBusy)
}

func TestAPCThatDoesNotAnswerIsAway(t *testing.T) {
	t.Parallel()
	client, _ := attended(t)
	closedWith(t, sure(client.Call(t.Context(), Room(nil))), StatusAway)
}

func TestCallsThatComeTooFastAreRefused(t *testing.T) {
	t.Parallel()
	client, pc := attended(t)
	go func() {
		for ticket, err := pc.Read(t.Context()); err == nil; ticket, err = pc.Read(t.Context()) {
			if line, err := client.Answer(t.Context(), ticket); err == nil {
				line.Close()
			}
		}
	}()
	for range 20 * callBurst {
		if _, err := sure(client.Call(t.Context(), Room(nil))).Read(t.Context()); websocket.CloseStatus(err) == StatusBusy {
			return
		}
	}
	t.Fatal("every call was put through")
}

func TestListenServesTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	dir, lent := t.TempDir(), lender.TLS.Certificates[0]
	testenv.Files{
		"cert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lent.Certificate[0]})),
		"key":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: sure(x509.MarshalPKCS8PrivateKey(lent.PrivateKey))})),
	}.Write(t, dir)
	if _, err := Listen("127.0.0.1:0", filepath.Join(dir, "cert"), filepath.Join(dir, "cert")); err == nil {
		t.Error("a certificate passed for a key")
	}
	listener := sure(Listen("127.0.0.1:0", filepath.Join(dir, "cert"), filepath.Join(dir, "key")))
	defer listener.Close()
	go func() { _ = http.Serve(listener, Handler(token, http.NotFoundHandler(), zerolog.Nop())) }()
	response := sure(lender.Client().Get("https://" + listener.Addr().String() + "/healthz"))
	defer response.Body.Close()
	if body := string(sure(io.ReadAll(response.Body))); body != "ok\n" || response.TLS.Version < tls.VersionTLS12 {
		t.Errorf("got %q", body)
	}
}

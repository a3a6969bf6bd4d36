package relay

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// readPush decrypts a message as a browser does, by RFC 8291.
func readPush(body []byte, key *ecdh.PrivateKey, auth []byte) string {
	salt, sender, sealed := body[:16], body[21:86], body[86:]
	shared := sure(key.ECDH(sure(ecdh.P256().NewPublicKey(sender))))
	material := sure(hkdf.Key(sha256.New, shared, auth, "WebPush: info\x00"+string(key.PublicKey().Bytes())+string(sender), 32))
	aead := sure(cipher.NewGCM(sure(aes.NewCipher(sure(hkdf.Key(sha256.New, material, salt, "Content-Encoding: aes128gcm\x00", 16))))))
	padded := sure(aead.Open(nil, sure(hkdf.Key(sha256.New, material, salt, "Content-Encoding: nonce\x00", 12)), sealed, nil))
	return string(bytes.TrimRight(padded, "\x00\x02"))
}

func TestAPushSaysOnlyThatPawlNeedsYou(t *testing.T) {
	key, auth, encode := sure(ecdh.P256().GenerateKey(rand.Reader)), make([]byte, 16), base64.RawURLEncoding.EncodeToString
	pushes, gone := make(chan string, 10), atomic.Bool{}
	service := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if gone.Load() {
			w.WriteHeader(http.StatusGone)
		}
		_, signer, _ := strings.Cut(r.Header.Get("Authorization"), "k=")
		pushes <- readPush(sure(io.ReadAll(r.Body)), key, auth) + signer
	}))
	defer service.Close()
	r := newRig(t, service.Client().Transport)
	d, _ := r.paired()
	subscribe := func(endpoint string, point []byte) string {
		return d.status("POST /api/v1/push", fmt.Sprintf(`{"endpoint": %q, "keys": {"auth": %q, "p256dh": %q}}`, endpoint, encode(auth), encode(point)))
	}
	address, point := service.Listener.Addr().String(), key.PublicKey().Bytes()
	for _, endpoint := range []string{"http://" + address, address, "https://me@" + address, "https:///x", service.URL + "/" + strings.Repeat("x", 3000)} {
		equal(t, endpoint, subscribe(endpoint, point), "400")
	}
	equal(t, "a bad key", subscribe(service.URL, point[1:]), "400")
	equal(t, "subscribing", subscribe(service.URL, point), "200")
	signer := encode(sure(sure(r.app.Identity()).PushKey()).PublicKey().Bytes())

	for i, name := range []string{"alpha", "beta"} {
		gone.Store(i == 1)
		equal(t, "submitting", d.status("POST /api/v1/tasks", `{"text": "Add `+name+`"}`), "200")
		equal(t, "the push", <-pushes, fmt.Sprintf(`{"text":"Pawl needs you","id":"t%d"}`, i+1)+signer)
	}
	eventually(t, "the lapsed subscription to go", func() bool { return sure(r.app.Ledger.Devices(t.Context()))[0].Push.Endpoint == "" })
}

package relay

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/relay/hub"
)

func TestALinkPairsOneDeviceOnce(t *testing.T) {
	r := newRig(t, nil)
	refused := func(why string, secret []byte) {
		t.Helper()
		before := r.devices()
		if _, err := r.dial(newKey(), secret); err == nil || r.devices() != before {
			t.Fatal("paired with " + why)
		}
	}
	refused("no invitation", make([]byte, 32))
	r.app.Ledger.Now = func() time.Time { return time.Now().Add(-app.InvitationLife) }
	refused("an expired link", r.secret())
	r.app.Ledger.Now = time.Now
	replaced, secret, key := r.secret(), r.secret(), newKey()
	refused("a replaced link", replaced)
	refused("no secret", nil)
	equal(t, "the status", sure(r.dial(key, secret)).status("GET /api/v1/menu", ""), "200")
	refused("a used link", secret)
	equal(t, "on returning", sure(r.dial(key, nil)).status("GET /api/v1/menu", ""), "200")
	equal(t, "the notice", <-r.notices, "paired device 1, Phone")
	equal(t, "the key file's mode", sure(os.Stat(filepath.Join(r.Home, "state", "relay.key"))).Mode(), 0o600)
}

func TestDeletingTheKeyEndsEveryPairing(t *testing.T) {
	r := newRig(t, nil)
	d, key := r.paired()
	unused, path := r.secret(), filepath.Join(r.Home, "state", "relay.key")
	equal(t, "damaging the key", os.WriteFile(path, []byte("short"), 0o600), nil)
	_, err := r.app.Identity()
	equal(t, "a damaged key is refused, and unpairs nothing", err != nil && strings.Contains(err.Error(), path) && r.devices() == 1, true)

	equal(t, "deleting it", os.Remove(path), nil)
	equal(t, "the new key is the old", sure(sure(r.app.Identity()).Key()).PublicKey().Equal(r.pc), false)
	// This PC has not been restarted, so it still answers under the old key.
	equal(t, "the open line", d.until(""), app.ErrUnpaired)
	_, err = r.dial(key, nil)
	equal(t, "the device's return", err, app.ErrUnpaired)
	_, err = r.dial(newKey(), unused)
	equal(t, "the earlier link is refused", err != nil && r.devices() == 0, true)
}

func TestCallsAreTheAPIsOwn(t *testing.T) {
	r := newRig(t, nil)
	d, _ := r.paired()
	long := strings.Repeat("word ", 6000)
	for _, start := range []string{"One", "Two", "Three"} {
		// Each space is escaped, so that the body takes several frames.
		equal(t, "adding an idea", d.status("POST /api/v1/ideas", `{"text": "`+start+" "+strings.ReplaceAll(long, " ", `\u0020`)+strings.Repeat(`\u0061`, 1000)+`"}`), "200")
	}
	for _, c := range [][3]string{
		{"GET", "/api/v1/ideas"}, {"GET", "/api/v1/tasks/t9"}, {"GET", "/api/v1/usage?days=x"}, {"POST", "/api/v1/login"}, {"GET", "/js/main.js"},
		{"POST", "/api/v1/ideas", "{"}, {"POST", "/api/v1/ideas", `{"text": "` + strings.Repeat("a", 1<<20)},
	} {
		direct := httptest.NewRecorder()
		r.api.ServeHTTP(direct, httptest.NewRequest(c[0], c[1], strings.NewReader(c[2])))
		equal(t, c[0]+" "+c[1], sure(d.do(c[0]+" "+c[1], c[2])), direct.Result().Status[:4]+direct.Body.String())
	}
	equal(t, "a reply takes several frames", len(sure(d.do("GET /api/v1/ideas", ""))) > chunkSize, true)
	before := r.handled.Load()
	equal(t, "a huge body", d.status("POST /api/v1/ideas", strings.Repeat("a", 2*mostBody)), "413")
	equal(t, "no path", d.status("GET", ""), "400")
	equal(t, "requests handled", r.handled.Load(), before)
	for range mostCalls {
		d.start("GET /api/v1/events", "")
	}
	equal(t, "one call too many", d.status("GET /api/v1/menu", ""), "429")
	equal(t, "cancelling", d.send(frame{kind: kindCancel, call: d.last - 2}), nil)
	eventually(t, "room for a call", func() bool { return d.status("GET /api/v1/menu", "") == "200" })
}

func TestDevicesWatchTogetherUntilRevoked(t *testing.T) {
	r := newRig(t, nil)
	lost, key := r.paired()
	idle, _ := r.paired()
	kept, keptKey := r.paired()
	for _, d := range []*device{lost, kept} {
		d.start("GET /api/v1/events", "")
		equal(t, "the stream", d.until("event: ready"), nil)
	}
	kept.start("POST /api/v1/tasks", `{"text": "Add alpha"}`)
	equal(t, "the streams", errors.Join(lost.until("committed"), kept.until("committed")), nil)

	_, err := r.app.RevokeDevice(t.Context(), "phone")
	equal(t, "a name that three share is refused", err != nil && r.devices() == 3, true)
	sure(r.app.RevokeDevice(t.Context(), "1"))
	before := r.handled.Load()
	lost.start("POST /api/v1/stop", "")
	equal(t, "the revoked device's line", lost.until(""), app.ErrUnpaired)
	_, err = r.dial(key, nil)
	equal(t, "its return", err, app.ErrUnpaired)
	equal(t, "requests handled", r.handled.Load(), before)
	sure(r.app.RevokeDevice(t.Context(), "2"))
	equal(t, "an idle line", idle.until(""), app.ErrUnpaired)

	kept = sure(r.dial(keptKey, nil))
	kept.start("GET /api/v1/events?after=1", "")
	equal(t, "the replay", kept.until("id: 2\n"), nil)
	kept.start("POST /api/v1/logout", "")
	equal(t, "after signing out", kept.until(""), app.ErrUnpaired)
	equal(t, "devices", r.devices(), 0)
}

func TestThePCComesBackToItsRoom(t *testing.T) {
	r := newRig(t, nil)
	_, key := r.paired()
	<-r.notices
	defer sure(hub.Client{URL: r.hub.URL, Token: testToken}.Attend(t.Context(), hub.Room(r.pc.Bytes()))).Close()
	equal(t, "the loss is told", strings.HasPrefix(<-r.notices, "cannot reach the relay"), true)
	equal(t, "the return", <-r.notices, "connected to the relay")
	equal(t, "a call", sure(r.dial(key, nil)).status("GET /api/v1/menu", ""), "200")
}

func TestFramesOutOfProtocolEndTheLine(t *testing.T) {
	r := newRig(t, nil)
	_, key := r.paired()
	head := frame{kindHead, 1, []byte("POST /api/v1/stop")}
	for _, frames := range [][]frame{{head, head}, {{kind: kindLast, call: 1}}, {{kind: kindWelcome}}, {{kind: kindHead}}, {{kind: 99, call: 1}}} {
		d := sure(r.dial(key, nil))
		for _, f := range append(frames, frame{kind: kindLast, call: 1}) {
			_ = d.send(f)
		}
		_, err := d.next()
		equal(t, "the line has ended, with nothing done", err != nil && r.handled.Load() == 0, true)
	}
}

func FuzzFrame(f *testing.F) {
	f.Add(frame{kindHead, 1, []byte("GET /")}.bytes())
	f.Add(frame{kind: kindBeat}.bytes())
	f.Fuzz(func(t *testing.T, raw []byte) {
		if parsed, err := parseFrame(raw); err == nil && (!bytes.Equal(parsed.bytes(), raw) || len(parsed.data) > chunkSize) {
			t.Fatalf("%x was read as %v", raw, parsed)
		}
	})
}

// BenchmarkCall makes one call to the API directly, and then through a hub.
func BenchmarkCall(b *testing.B) {
	r := newRig(b, nil)
	direct := httptest.NewServer(r.api)
	defer direct.Close()
	d := sure(r.greet(r.call(r.hub.URL), newKey(), r.secret()))
	b.Run("direct", func(b *testing.B) {
		for b.Loop() {
			response := sure(http.Get(direct.URL + "/api/v1/tasks"))
			sure(new(bytes.Buffer).ReadFrom(response.Body))
			equal(b, "the status", response.StatusCode, http.StatusOK)
			_ = response.Body.Close()
		}
	})
	b.Run("relayed", func(b *testing.B) {
		for b.Loop() {
			equal(b, "the status", d.status("GET /api/v1/tasks", ""), "200")
		}
	})
}

package web_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"pawl/pkg/config"
	"pawl/pkg/internal/acpagent"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/ledger"
	"pawl/pkg/relay/relaytest"
)

const relayToken = "a token " + "for the relay"

// relayedSite is a world with no password, and a real relay with a tap in front.
type relayedSite struct {
	*site
	relay    *exec.Cmd
	relayURL string
	tap      *relaytest.Tap
}

// background starts pawl, and returns its first line. What it logs goes to a file named for the command.
func (s *site) background(env string, args ...string) (*exec.Cmd, string) {
	cmd := s.command(args...)
	log, err := os.Create(filepath.Join(s.Root, args[0]+".log"))
	must(s.t, err)
	defer log.Close()
	cmd.Env, cmd.Stderr = append(cmd.Env, "PAWL_RELAY_TOKEN="+relayToken, env), log
	out, err := cmd.StdoutPipe()
	must(s.t, err)
	must(s.t, cmd.Start())
	s.t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	must(s.t, err)
	return cmd, strings.TrimSpace(line)
}

func (s *site) logOf(command string) string {
	log, err := os.ReadFile(filepath.Join(s.Root, command+".log"))
	must(s.t, err)
	return string(log)
}

func newRelayedSite(t testing.TB) *relayedSite {
	return withRelay(&site{World: testenv.NewWorld(t), t: t})
}

func withRelay(world *site) *relayedSite {
	s := &relayedSite{site: world}
	s.startRelay("127.0.0.1:0")
	s.tap = relaytest.NewTap(s.t, s.relayURL)
	s.Set("system", "relay: {url: "+s.tap.URL+"}")
	return s
}

func (s *relayedSite) startRelay(address string) {
	var line string
	s.relay, line = s.background("PAWL_HOME="+filepath.Join(s.Root, "nowhere"), "relay", "--listen", address)
	s.relayURL = strings.TrimSuffix(strings.TrimPrefix(line, "The relay is at "), "/")
}

func (s *relayedSite) startServe(args ...string) (firstLine string) {
	s.serve, firstLine = s.background("NO_COLOR=1", append([]string{"serve"}, args...)...)
	eventually(s.t, "serve to reach the relay", func() bool { return strings.Contains(s.logOf("serve"), "connected to the relay") })
	return firstLine
}

func (s *relayedSite) link() string {
	var invitation struct{ Link string }
	must(s.t, json.Unmarshal([]byte(s.pawl("", "pair", "--json")), &invitation))
	return invitation.Link
}

func (b *browser) open(link string) {
	b.t.Helper()
	b.run(chromedp.Navigate("about:blank"))
	b.run(chromedp.Navigate(link))
	b.see("h1", "Pair with your PC")
	equal(b.t, "the address's fragment", evaluate[string](b, "location.hash"), "#/")
}

func (b *browser) pair(link string) {
	b.t.Helper()
	b.open(link)
	b.click("button", "Pair this device")
	b.see(".link", "Live")
}

func TestBrowserWorksThroughARelayThatCannotRead(t *testing.T) {
	const marker = "zebra-marker-4711"
	b, s := openBrowser(t), newRelayedSite(t)
	s.Set("repos", "land: approve")
	acpagent.Add(t, s.World, "run "+acpagent.Honest, "run touch src/unwanted.sh")
	contains(t, s.startServe(), "Paired devices reach this")
	health, err := http.Get(s.relayURL + "/healthz")
	must(t, err)
	defer health.Body.Close()
	equal(t, "the relay's health", health.StatusCode, http.StatusOK)

	link := s.link()
	b.pair(link)
	contains(t, s.pawl("", "pair", "list"), "Linux")
	equal(t, "exporting the stored key", evaluate[string](b, `import("./js/relay/store.js").then((store) => store.load("current"))
		.then(({keys}) => crypto.subtle.exportKey("pkcs8", keys.privateKey)).then(() => "done", (error) => error.name)`), "InvalidAccessError")
	b.visit("New")
	b.see("select", "calc")
	b.keys("Add seven for " + marker)
	b.click(".segments label", "Commands and edits")
	b.click("button", "Start the task")
	b.see("h1", marker)
	b.see(".approval", "src/seven.sh")
	b.click("button", "Allow")
	b.see(".approval", "touch src/unwanted.sh")
	b.click("button", "Deny")
	b.see(".line.added", "+ 7")
	equal(t, "commits before the approval", s.Git("rev-list", "--count", "main"), "1")
	b.click("button", "Approve")
	b.see(".notice", "Landed")
	b.see(".commit", s.Git("rev-parse", "--short=8", "main"))
	equal(t, "the files that landed", s.Git("diff", "--name-only", "main~", "main"), "src/seven.sh\ntests/seven.test.sh")

	b.run(chromedp.Reload())
	b.see("h1", marker)
	s.pawl("", "pair", "revoke", "1")
	b.see("h1", "Pair with your PC")
	equal(t, "the page still shows the task", strings.Contains(evaluate[string](b, "document.body.textContent"), marker), false)
	b.click("input[name=link]", "")
	b.keys(link + "\r")
	b.see("[role=alert]", "expired or been used")

	eventually(t, "the relay's log", func() bool { return strings.Contains(s.logOf("relay"), "a line ended") })
	seen := bytes.NewBufferString(s.logOf("relay"))
	for _, frame := range s.tap.Frames() {
		seen.Write(frame.Data)
	}
	equal(t, "frames were recorded", len(s.tap.Frames()) > 50, true)
	for _, secret := range []string{marker, "/api/v1", "unwanted", `"calc"`, "Linux", relayToken, link[len(link)-43:]} {
		equal(t, "the relay saw "+secret, strings.Contains(seen.String(), secret), false)
	}
}

// through makes a call with the page's own transport, and returns the status or the failure.
func (b *browser) through(method, path, body string) string {
	b.t.Helper()
	return evaluate[string](b, fmt.Sprintf(`import("./js/transport.js").then(({transport}) => transport(%q, %q, {body: %s}))
		.then(async (response) => (await response.json(), String(response.status))).catch((error) => error.message)`, method, path, body))
}

func TestBrowserOutlastsThePCAndTheRelay(t *testing.T) {
	b, s := openBrowser(t), newRelayedSite(t)
	b.open(s.link())
	b.click("button", "Pair this device")
	b.see("[role=alert]", "Your PC is off")
	s.startServe()
	b.click("button", "Pair this device")
	b.see(".link", "Live")
	for _, letter := range "abc" {
		equal(t, "a body of several frames", b.through("POST", "/ideas", `'{"text": "' + "\\u006`+string('1'+letter-'a')+` ".repeat(15000) + '"}'`), "200")
	}
	equal(t, "a reply of several frames", b.through("GET", "/ideas", `""`), "200")

	s.kill()
	b.see(".notice", "Your PC is off")
	b.run(chromedp.Reload())
	b.see(".notice", "Your PC is off")
	s.startServe()
	b.see(".link", "Live")

	// The query makes it a module of its own, which does not share its place in the stream with the app's.
	evaluate[bool](b, `import("./js/events.js?apart").then(({follow}) => new Promise((live) => {
		window.ids = new Set();
		follow(new AbortController().signal, (event) => ids.add(event.id), live);
	}))`)
	must(t, s.relay.Process.Kill())
	_ = s.relay.Wait()
	b.see(".notice", "The relay cannot be reached")
	s.pawl("", "do", "Add alpha")
	s.startRelay(strings.TrimPrefix(s.relayURL, "http://"))
	b.see(".row", "Add alpha")
	eventually(t, "the missed events", func() bool { return evaluate[bool](b, "ids.has(1) && ids.has(2)") })

	// The request arrives, and nothing comes back until the line breaks.
	s.tap.Meddle(func(f relaytest.Frame) [][]byte {
		if f.ToPC {
			return [][]byte{f.Data}
		}
		return nil
	})
	evaluate[bool](b, `import("./js/api.js").then(({post}) => !!(window.lost = post("/tasks", {}, {text: "Add beta"}).catch((error) => error.message)))`)
	eventually(t, "the task", func() bool { return s.Calls("implement beta") == 1 })
	s.tap.Cut()
	s.tap.Meddle(nil)
	contains(t, evaluate[string](b, "lost"), "may or may not have been done")
	b.see(".row", "Add beta")
	equal(t, "tasks for beta", strings.Count(s.pawl("", "tasks", "--json"), `"title":"Add beta"`), 1)

	evaluate[bool](b, "window.confirm = () => true, true")
	b.click("button", "Sign out")
	b.see("h1", "Pair with your PC")
	equal(t, "devices after signing out", s.pawl("", "pair", "list", "--json"), "[]")

	// A link may open in a tab that already shows the app.
	evaluate[string](b, fmt.Sprintf("location.href = %q", s.link()))
	b.see("p", "Go on only if")
	equal(t, "the address's fragment", evaluate[string](b, "location.hash"), "#/")
	b.click("button", "Pair this device")
	b.see(".row", "Add beta")
}

// No push service is reached: the page is handed a subscription, and the worker's script a message.
func TestBrowserSubscribesAndShowsAPush(t *testing.T) {
	b, s := openBrowser(t), newRelayedSite(t)
	s.startServe()
	b.pair(s.link())
	evaluate[bool](b, `(async () => {
		const encode = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_");
		Notification.requestPermission = async () => "granted";
		PushManager.prototype.getSubscription = async () => null;
		PushManager.prototype.subscribe = async ({applicationServerKey}) =>
			({endpoint: "https://127.0.0.1:1/push", keys: {auth: encode(16), p256dh: encode(applicationServerKey)}});
		return true;
	})()`)
	l, err := ledger.Open(t.Context(), config.Home(s.Home).Database())
	must(t, err)
	defer l.Close()
	for _, step := range [][2]string{{"true", "https://127.0.0.1:1/push"}, {"false", ""}} {
		b.click("button", "Notify me")
		b.see("button[aria-busy=false][aria-pressed="+step[0]+"]", "Notify me")
		devices, err := l.Devices(t.Context())
		must(t, err)
		equal(t, "the endpoint", devices[0].Push.Endpoint, step[1])
	}
	equal(t, "the notification", evaluate[string](b, `(async () => {
		const listeners = {};
		let shown;
		const worker = {addEventListener: (name, listener) => (listeners[name] = listener), registration: {showNotification: (...what) => (shown = what)}};
		const real = self;
		self = worker;
		await import("./sw.js");
		self = real;
		listeners.push({data: {text: () => '{"text":"Anything else","id":"t7"}'}, waitUntil() {}});
		return [shown[0], shown[1].body, shown[1].data].join("|");
	})()`), "Pawl needs you|t7|./#/task/t7")
}

func TestBrowserRefusesWhatARelayChanges(t *testing.T) {
	b, s := openBrowser(t), newRelayedSite(t)
	s.startServe()
	b.pair(s.link())
	// A file that runs no script, so that the only line is the test's.
	b.run(chromedp.Navigate(s.tap.URL + "/healthz"))
	call := func() string {
		return evaluate[string](b, `(async () => {
			const line = await (await import("./js/relay/line.js")).openLine(await (await import("./js/relay/store.js")).load("current"));
			return (await line.call("GET", "/api/v1/menu", {})).text();
		})().catch((error) => error.message)`)
	}
	// Frames of a line that the browser has left may still be on their way.
	lastLine := func() int {
		return slices.MaxFunc(s.tap.Frames(), func(a, b relaytest.Frame) int { return a.Line - b.Line }).Line
	}
	contains(t, call(), "calc")
	var earlier [][]byte
	honest := lastLine()
	for _, f := range s.tap.Frames() {
		if f.Line == honest && !f.ToPC {
			earlier = append(earlier, f.Data)
		}
	}
	// Towards the browser go the handshake's reply, the welcome, the reply's head and its body.
	for name, change := range map[string]func(frames [][]byte) [][]byte{
		"swaps its own key in": func(f [][]byte) [][]byte { copy(f[0], append([]byte{9}, make([]byte, 31)...)); return f },
		"replays another line": func(f [][]byte) [][]byte { return earlier[:len(f)] },
		"alters the body":      func(f [][]byte) [][]byte { f[len(f)-1][0] ^= byte(len(f) / 4); return f },
		"replays the welcome":  func(f [][]byte) [][]byte { return pick(f, 0, 1, 1, 2, 3) },
		"drops the head":       func(f [][]byte) [][]byte { return pick(f, 0, 1, 3) },
		"reorders the reply":   func(f [][]byte) [][]byte { return pick(f, 0, 1, 3, 2) },
	} {
		var got [][]byte
		delivered, left := 0, lastLine()
		s.tap.Meddle(func(f relaytest.Frame) [][]byte {
			if f.ToPC || f.Line <= left || f.Index > 3 {
				return [][]byte{f.Data}
			}
			got = append(got, f.Data)
			next := change(got)[delivered:]
			delivered += len(next)
			return next
		})
		if said := call(); !strings.Contains(said, "changed a message") {
			t.Errorf("a relay that %s: the call gave %.80q", name, said)
		}
	}
}

// pick returns the frames in this order, up to the first that has yet to come.
func pick(frames [][]byte, order ...int) (picked [][]byte) {
	for _, i := range order {
		if i >= len(frames) {
			break
		}
		picked = append(picked, frames[i])
	}
	return picked
}

func TestBrowserAgreesWithThePublishedVectors(t *testing.T) {
	b, s := openBrowser(t), newRelayedSite(t)
	vectors, err := os.ReadFile("../relay/noise/testdata/cacophony.json")
	must(t, err)
	b.run(chromedp.Navigate(s.relayURL + "/healthz"))
	equal(t, "messages that agree", evaluate[int](b, `(async (vectors) => {
		const { initiate } = await import("./js/relay/noise.js");
		const bytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
		async function keysOf(hex) {
			const privateKey = await crypto.subtle.importKey("pkcs8", bytes("302e020100300506032b656e04220420" + hex), "X25519", true, ["deriveBits"]);
			const { kty, crv, x } = await crypto.subtle.exportKey("jwk", privateKey);
			return { privateKey, publicKey: await crypto.subtle.importKey("jwk", { kty, crv, x }, "X25519", true, []) };
		}
		let agreed = 0;
		for (const v of vectors) {
			const m = v.messages.map(({ payload, ciphertext }) => ({ clear: bytes(payload), sealed: bytes(ciphertext) }));
			const { first, finish } = await initiate({
				prologue: bytes(v.init_prologue), keys: await keysOf(v.init_static), ephemeral: await keysOf(v.init_ephemeral),
				responder: bytes(v.init_remote_static), psk: v.init_psks?.map(bytes)[0], payload: m[0].clear,
			});
			const { received, third, outward, inward } = await finish(m[1].sealed, m[2].clear);
			const got = [first, received, third, await inward.open(m[3].sealed), await outward.seal(m[4].clear), await inward.open(m[5].sealed)];
			agreed += got.filter((result, i) => String(result) === String(i % 2 ? m[i].clear : m[i].sealed)).length;
		}
		return agreed;
	})(`+string(vectors)+`)`), 12)
}

func TestRelayServesTheAppUnderItsContentPolicy(t *testing.T) {
	s := newRelayedSite(t)
	for path, status := range map[string]int{"/": http.StatusOK, "/js/relay/served.js": http.StatusOK, "/api/v1/status": http.StatusNotFound} {
		response, err := http.Get(s.relayURL + path)
		must(t, err)
		_, _ = io.Copy(io.Discard, response.Body)
		must(t, response.Body.Close())
		equal(t, path, response.StatusCode, status)
		contains(t, response.Header.Get("Content-Security-Policy"), "script-src 'self'")
	}
}

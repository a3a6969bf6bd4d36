package web_test

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"pawl/pkg/relay/hub"
)

const idlePCs, idleDevices = 50, 1000

// BenchmarkRelay measures a real relay: one call from Chromium without it and with it, and its memory.
func BenchmarkRelay(b *testing.B) {
	world := newSite(b)
	world.program = filepath.Join(b.TempDir(), "pawl")
	must(b, exec.Command("go", "build", "-o", world.program, "pawl/cmd/pawl").Run())
	s := withRelay(world)
	s.Set("system", "relay: {url: "+s.relayURL+"}")
	s.address = s.startServe("--listen", "127.0.0.1:0")[len("The web app is at http://"):]
	s.address = s.address[:len(s.address)-1]
	for name, enter := range map[string]func(*browser){"direct": func(tab *browser) { tab.signIn(s.site) }, "relayed": func(tab *browser) { tab.pair(s.link()) }} {
		b.Run(name, func(b *testing.B) {
			tab := openBrowser(b)
			enter(tab)
			timeEach(b, func(int) time.Duration {
				return time.Duration(evaluate[float64](tab, `import("./js/api.js").then(async ({get}) => {
					const start = performance.now();
					await get("/tasks");
					return (performance.now() - start) * 1e6;
				})`))
			})
		})
	}
	b.Run("idle", func(b *testing.B) {
		client := hub.Client{URL: s.relayURL, Token: relayToken}
		held := func(socket *hub.Socket, err error) *hub.Socket {
			must(b, err)
			b.Cleanup(socket.Close)
			return socket
		}
		pass := func(from, to *hub.Socket, size int) []byte {
			must(b, from.Write(b.Context(), make([]byte, size)))
			frame, err := to.Read(b.Context())
			must(b, err)
			return frame
		}
		for i := range idlePCs {
			room := hub.Room([]byte{byte(i)})
			pc := held(client.Attend(b.Context(), room))
			pass(pc, pc, 0)
			for range idleDevices / idlePCs {
				device := held(client.Call(b.Context(), room))
				ticket, err := pc.Read(b.Context())
				must(b, err)
				line := held(client.Answer(b.Context(), ticket))
				pass(device, line, 100)
				pass(line, device, 10_000)
			}
		}
		reportMemory(b, s.relay.Process.Pid)
	})
}

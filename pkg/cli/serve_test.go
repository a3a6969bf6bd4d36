package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"pawl/pkg/internal/testenv"
)

func TestABusyPortStopsOnlyTheWebApp(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	// It holds the port, and plays a Bot API that has no messages.
	polled := make(chan struct{}, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/getUpdates") {
			polled <- struct{}{}
		}
		fmt.Fprint(w, `{"ok": true, "result": []}`)
	}))
	defer server.Close()
	w := testenv.NewWorld(t)
	pawl := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "pawl", append(args, "--home", w.Home)...)
		cmd.Stdin, cmd.Env = strings.NewReader("a made-up password\n"), append(cmd.Environ(), "PAWL_TELEGRAM_TOKEN=", "BOT=1:"+"made-up")
		return cmd
	}
	if out, err := pawl("password").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	alone := pawl("serve", "--listen", server.Listener.Addr().String())
	if out, _ := alone.CombinedOutput(); alone.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), "pick another address") {
		t.Fatalf("with no bot: %v: %s", alone.ProcessState, out)
	}

	w.Set("system", fmt.Sprintf("telegram: {token_env: BOT, api_url: %q}", server.URL))
	both := pawl("serve", "--listen", server.Listener.Addr().String())
	var said strings.Builder
	both.Stderr = &said
	go func() {
		for range 3 {
			<-polled
		}
		cancel()
	}()
	if err := both.Run(); !errors.Is(ctx.Err(), context.Canceled) || !strings.Contains(said.String(), "pick another address") {
		t.Errorf("with a bot: %v: %s", err, &said)
	}
}

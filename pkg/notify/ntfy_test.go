package notify

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pawl/pkg/internal/testenv"
)

func TestErrorsNeverNameTheTopic(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"refusal": func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.URL.Path, http.StatusTooManyRequests) },
		"hang-up": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				http.Redirect(w, r, r.URL.Path+"/", http.StatusMovedPermanently)
			}
		},
	} {
		server := httptest.NewServer(handler)
		if err := Send(t.Context(), server.URL+"/hidden", Message{Body: "x"}); err == nil || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%s: %v", name, err)
		}
		server.Close()
	}
}

func startNtfy(t *testing.T) string {
	testenv.Need(t, "ntfy")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	_ = free.Close()
	server := exec.CommandContext(t.Context(), "ntfy", "serve", "--listen-http", address)
	server.Env = []string{"HOME=" + t.TempDir()}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if response, err := http.Get("http://" + address + "/v1/health"); err == nil {
			_ = response.Body.Close()
			return "http://" + address
		}
	}
	t.Fatal("ntfy did not start")
	return ""
}

func TestARealServerReceivesIt(t *testing.T) {
	topic := startNtfy(t) + "/pawl"
	title := "Größe " + strings.Repeat("日本", 40)
	if err := Send(t.Context(), topic, Message{Title: strings.Replace(title, " ", "\n", 1), Body: "\xff" + strings.Repeat("語", 5000), Urgent: true}); err != nil {
		t.Fatal(err)
	}
	response, err := http.Get(topic + "/json?poll=1")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var got struct {
		Title, Message string
		Priority       int
	}
	if err := json.NewDecoder(response.Body).Decode(&got); err != nil {
		t.Fatal(err)
	}
	if got.Title != title || got.Priority != 4 || !strings.HasSuffix(got.Message, "語…") || !utf8.ValidString(got.Message) {
		t.Errorf("got %.200q at priority %d, with %.50q", got.Title, got.Priority, got.Message)
	}
}

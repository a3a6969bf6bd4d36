package web_test

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"pawl/pkg/app"
	"pawl/pkg/cli"
	"pawl/pkg/internal/loophub"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/task"
)

const (
	testPassword = "a test " + "password"
	patience     = 90 * time.Second
	asPawl       = "WEB_TEST_AS_PAWL"
)

// noonZone is a time zone in which it is about noon, so that no test runs across midnight.
var noonZone = fmt.Sprintf("TZ=Etc/GMT%+d", time.Now().UTC().Hour()-12)

// The tests run this binary as pawl, so that serve is a real process that can be killed.
func TestMain(m *testing.M) {
	if os.Getenv(asPawl) != "" {
		os.Exit(cli.Main(os.Args))
	}
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("no %q in:\n%s", part, text)
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting for " + what)
		}
	}
}

// site is a world with a password and a token, and perhaps a serve.
type site struct {
	*testenv.World
	t testing.TB
	// program stands in for this binary, if set.
	program string
	serve   *exec.Cmd
	address string
	token   string
	// called holds the operations that have succeeded.
	called map[string]bool
}

func newSite(t testing.TB) *site {
	s := &site{World: testenv.NewWorld(t), t: t, called: map[string]bool{}}
	s.pawl(testPassword+"\n", "password")
	s.token = s.pawl("", "token", "create", "tests")
	return s
}

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(s.program, os.Args[0]), args...)
	cmd.Env = []string{asPawl + "=1", "PAWL_HOME=" + s.Home, "HOME=" + filepath.Join(s.Root, "user"), "PATH=" + os.Getenv("PATH")}
	cmd.Env = append(cmd.Env, loophub.TokenEnv+"="+loophub.Token, noonZone)
	must(s.t, os.MkdirAll(filepath.Join(s.Root, "user"), 0o700))
	return cmd
}

func (s *site) try(stdin string, args ...string) (output string, exit int) {
	cmd := s.command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, _ := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), cmd.ProcessState.ExitCode()
}

func (s *site) pawl(stdin string, args ...string) string {
	s.t.Helper()
	out, exit := s.try(stdin, args...)
	if exit != 0 {
		s.t.Fatalf("pawl %v: exit %d\n%s", args, exit, out)
	}
	return out
}

func (s *site) start() *site {
	s.t.Helper()
	return s.startAt("127.0.0.1:0")
}

// startAt can take a port up again only in a test that runs alone, since another may have been given it meanwhile.
func (s *site) startAt(listen string) *site {
	s.t.Helper()
	serve := s.command("serve", "--listen", listen)
	serve.Stderr = os.Stderr
	out, err := serve.StdoutPipe()
	must(s.t, err)
	must(s.t, serve.Start())
	s.t.Cleanup(func() {
		_ = serve.Process.Signal(os.Interrupt)
		_ = serve.Wait()
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	must(s.t, err)
	_, address, _ := strings.Cut(line, "http://")
	s.serve, s.address = serve, strings.TrimSuffix(address, "/\n")
	return s
}

func (s *site) kill() {
	must(s.t, s.serve.Process.Kill())
	_ = s.serve.Wait()
	http.DefaultClient.CloseIdleConnections()
}

// holdAgent makes the implementer say something and then wait, until the returned function is called.
func (s *site) holdAgent(before, after string) (release func()) {
	s.On("implement", before+`; until [ -f "$dir/go" ]; do sleep 0.05; done; `+after)
	return func() { testenv.Files{"go": ""}.Write(s.t, s.Agent) }
}

func (s *site) request(method, path, body string) *http.Request {
	r, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.address+"/api/v1"+path, strings.NewReader(body))
	must(s.t, err)
	r.Header.Set("Authorization", "Bearer "+s.token)
	return r
}

// send holds the reply to what openapi.json says of it.
func (s *site) send(r *http.Request) (*http.Response, []byte) {
	s.t.Helper()
	response, err := http.DefaultClient.Do(r)
	must(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(s.t, err)
	schema := json.RawMessage(`{"$ref": "#/components/schemas/Problem"}`)
	if response.StatusCode == http.StatusOK {
		_, operation := readSpec(s.t).mux.Handler(r)
		s.called[operation] = true
		schema = readSpec(s.t).replies[operation]
	}
	conform(s.t, schema, body)
	return response, body
}

// call takes "METHOD /path", and expects a status.
func call[T any](s *site, status int, line, body string) (reply T) {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	response, data := s.send(s.request(method, path, body))
	if response.StatusCode != status {
		s.t.Fatalf("%s: got %d, want %d: %.300s", line, response.StatusCode, status, data)
	}
	must(s.t, json.Unmarshal(data, &reply))
	return reply
}

func get[T any](s *site, path string) T {
	s.t.Helper()
	return call[T](s, http.StatusOK, "GET "+path, "")
}

func post[T any](s *site, path, body string) T {
	s.t.Helper()
	return call[T](s, http.StatusOK, "POST "+path, body)
}

// refused returns the reason that is given.
func (s *site) refused(status int, line, body string) string {
	s.t.Helper()
	return call[struct{ Error string }](s, status, line, body).Error
}

type shown struct {
	app.Detail
	Stalled, Approvable bool
}

func (s *site) await(id string, state task.State) (t shown) {
	s.t.Helper()
	eventually(s.t, id+" to be "+string(state), func() bool {
		t = get[shown](s, "/tasks/"+id)
		return t.State == state
	})
	return t
}

func offerOf(t shown) string { return fmt.Sprintf(`{"offer": %q}`, t.Offer) }

// stream opens the event stream, and returns once it is ready. The channel is closed when it ends.
func (s *site) stream(r *http.Request) <-chan task.Event {
	s.t.Helper()
	response, err := http.DefaultClient.Do(r)
	must(s.t, err)
	equal(s.t, "the stream's type", response.Header.Get("Content-Type"), "text/event-stream")
	s.called["GET /api/v1/events"] = true
	events := make(chan task.Event, 100)
	go func() {
		defer close(events)
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			var event task.Event
			if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok && json.Unmarshal(data, &event) == nil && event.ID != 0 {
				events <- event
			}
		}
	}()
	return events
}

// spec is openapi.json: the schema of each operation's reply, by its pattern in mux.
type spec struct {
	mux     *http.ServeMux
	replies map[string]json.RawMessage
	schemas json.RawMessage
}

func readSpec(t testing.TB) spec {
	var file struct {
		Paths map[string]map[string]struct {
			Responses map[string]struct {
				Content map[string]struct{ Schema json.RawMessage }
			}
		}
		Components struct{ Schemas json.RawMessage }
	}
	data, err := os.ReadFile("openapi.json")
	must(t, err)
	must(t, json.Unmarshal(data, &file))
	s := spec{http.NewServeMux(), map[string]json.RawMessage{}, file.Components.Schemas}
	for path, methods := range file.Paths {
		for method, operation := range methods {
			pattern := strings.ToUpper(method) + " /api/v1" + path
			s.mux.Handle(pattern, http.NotFoundHandler())
			s.replies[pattern] = operation.Responses["200"].Content["application/json"].Schema
		}
	}
	return s
}

func conform(t testing.TB, schema json.RawMessage, body []byte) {
	t.Helper()
	whole := fmt.Sprintf(`{"allOf": [%s], "$defs": %s}`, schema, readSpec(t).schemas)
	var parsed jsonschema.Schema
	must(t, json.Unmarshal([]byte(strings.ReplaceAll(whole, "#/components/schemas/", "#/$defs/")), &parsed))
	resolved, err := parsed.Resolve(nil)
	must(t, err)
	var value any
	must(t, json.Unmarshal(body, &value))
	if err := resolved.Validate(value); err != nil {
		t.Fatalf("the reply is not as openapi.json says: %v\n%s", err, body)
	}
}

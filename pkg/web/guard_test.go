package web_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pawl/pkg/task"
)

func (s *site) login(password string) *http.Request {
	r := s.request("POST", "/login", fmt.Sprintf(`{"password": %q}`, password))
	r.Header.Del("Authorization")
	return r
}

// signIn returns a maker of requests as the browser sends them.
func (s *site) signIn(password string) func(method, path string) *http.Request {
	s.t.Helper()
	response, body := s.send(s.login(password))
	equal(s.t, "signing in", response.StatusCode, http.StatusOK)
	var session struct{ CSRF string }
	must(s.t, json.Unmarshal(body, &session))
	return func(method, path string) *http.Request {
		r := s.request(method, path, "")
		r.Header = http.Header{"X-Csrf-Token": {session.CSRF}, "Origin": {"http://" + s.address}}
		r.AddCookie(response.Cookies()[0])
		return r
	}
}

func (s *site) statusOf(r *http.Request) int {
	s.t.Helper()
	response, _ := s.send(r)
	return response.StatusCode
}

func ends(t *testing.T, events <-chan task.Event) {
	t.Helper()
	select {
	case <-events:
	case <-time.After(patience):
		t.Fatal("the stream is still open")
	}
}

// Every request goes to the test's own server. Only the headers name anything else.
func TestGuards(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Set("system", "web: {hosts: [My-PC.example]}")
	asBrowser := s.start().signIn(testPassword)
	for name, c := range map[string]struct {
		status int
		change func(*http.Request)
	}{
		"as it is":              {200, func(*http.Request) {}},
		"through an SSH tunnel": {200, func(r *http.Request) { r.Host = "localhost:9000"; r.Header.Set("Origin", "http://localhost:9000") }},
		"through a TLS proxy":   {200, func(r *http.Request) { r.Host = "my-pc.example"; r.Header.Set("Origin", "https://my-pc.example") }},
		"an unknown name":       {421, func(r *http.Request) { r.Host = "other.example"; r.Header.Del("Origin") }},
		"a longer name":         {421, func(r *http.Request) { r.Host = "localhost.other.example" }},
		"another origin":        {403, func(r *http.Request) { r.Header.Set("Origin", "https://other.example") }},
		"another port":          {403, func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "same-site") }},
		"the cookie alone":      {401, func(r *http.Request) { r.Header.Del("X-CSRF-Token") }},
		"the header alone":      {401, func(r *http.Request) { r.Header.Del("Cookie") }},
		"a wrong token":         {401, func(r *http.Request) { r.Header.Set("Authorization", "Bearer pawl_wrong") }},
		"the password as token": {401, func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+testPassword) }},
	} {
		r := asBrowser("POST", "/continue")
		c.change(r)
		equal(t, name, s.statusOf(r), c.status)
	}
	for operation := range readSpec(t).replies {
		method, path, _ := strings.Cut(operation, " /api/v1")
		r := s.request(method, regexp.MustCompile(`{\w+}`).ReplaceAllString(path, "1"), "")
		if r.Header.Del("Authorization"); path != "/logout" {
			equal(t, operation+" by a stranger", s.statusOf(r), http.StatusUnauthorized)
		}
	}

	plain, _ := s.send(s.login(testPassword))
	proxied := s.login(testPassword)
	proxied.Header.Set("X-Forwarded-Proto", "https")
	secure, _ := s.send(proxied)
	contains(t, plain.Header.Get("Set-Cookie"), "HttpOnly; SameSite=Strict")
	contains(t, secure.Header.Get("Set-Cookie"), "HttpOnly; Secure; SameSite=Strict")

	index, err := http.Get("http://" + s.address + "/")
	must(t, err)
	defer index.Body.Close()
	html, _ := io.ReadAll(index.Body)
	contains(t, string(html), "js/main.js")
	contains(t, index.Header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';")
}

func TestSessionsAndTokensEnd(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	phone, laptop := s.signIn(testPassword), s.signIn(testPassword)
	s.send(laptop("POST", "/logout"))
	equal(t, "after signing out", s.statusOf(laptop("GET", "/tasks")), http.StatusUnauthorized)
	s.kill()
	bySession, byToken := s.start().stream(phone("GET", "/events")), s.stream(s.request("GET", "/events", ""))

	s.pawl("another "+testPassword, "password")
	equal(t, "after a new password", s.statusOf(phone("GET", "/tasks")), http.StatusUnauthorized)
	ends(t, bySession)
	get[taskPage](s, "/tasks")

	out, _ := s.try("", "token", "create", "tests")
	contains(t, out, "already a token")
	contains(t, s.pawl("", "token", "list", "--json"), `"name": "tests"`)
	files, _ := filepath.Glob(filepath.Join(s.Home, "data", "pawl.db*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		equal(t, "a secret is stored as it is", strings.Contains(string(data), s.token) || strings.Contains(string(data), testPassword), false)
	}
	s.pawl("", "token", "revoke", "tests")
	s.refused(http.StatusUnauthorized, "GET /tasks", "")
	ends(t, byToken)
}

func TestGuessesAreLimited(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	phone := s.signIn(testPassword)
	for range 5 {
		equal(t, "a wrong password", s.statusOf(s.login("wrong")), http.StatusUnauthorized)
	}
	response, _ := s.send(s.login(testPassword))
	equal(t, "the right one, too late", response.StatusCode, http.StatusTooManyRequests)
	equal(t, "Retry-After is set", response.Header.Get("Retry-After") != "", true)
	equal(t, "a session from before", s.statusOf(phone("GET", "/tasks")), http.StatusOK)
	s.pawl("another "+testPassword, "password")
	s.signIn("another " + testPassword)
}

// Every request goes through one transport, which uses fetch or else the relay's socket.
func TestScriptsKeepToOneTransportAndToText(t *testing.T) {
	forbidden := regexp.MustCompile(`\bfetch\(|XMLHttpRequest|EventSource|WebSocket|innerHTML|outerHTML|insertAdjacentHTML|document\.write|\beval\(`)
	top, _ := filepath.Glob("static/js/*.js")
	views, _ := filepath.Glob("static/js/*/*.js")
	var found []string
	for _, file := range append(top, views...) {
		source, err := os.ReadFile(file)
		must(t, err)
		for _, use := range forbidden.FindAllString(string(source), -1) {
			found = append(found, filepath.Base(file)+": "+use)
		}
	}
	equal(t, "uses", strings.Join(slices.Compact(found), ", "), "transport.js: fetch(, socket.js: WebSocket")
}

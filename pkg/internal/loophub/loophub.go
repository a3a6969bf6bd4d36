// Package loophub stands in for GitHub in tests: the issues and pull requests of acme/calc, and its bare repo, on a loopback port.
package loophub

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pawl/pkg/internal/testenv"
)

// The variable that holds the token, and the token that the hub takes.
const (
	TokenEnv = "PAWL_LOOPHUB_TOKEN"
	Token    = "loop" + "hub-0f9e8d7c6b5a"
)

// The names of some requests.
const (
	CreatePull = "POST /api/repos/acme/calc/pulls"
	Push       = "POST /acme/calc.git/git-receive-pack"
	ListIssues = "GET /api/repos/acme/calc/issues"
)

// Hub is the server. Colleague is someone else's clone.
type Hub struct {
	URL       string
	Colleague *testenv.Repo
	t         testing.TB
	bare      string
	routes    *http.ServeMux

	mu       sync.Mutex
	issues   []Issue
	pulls    []*Pull
	requests []string
	meddle   Meddler
}

// Meddler gets each request, named as CreatePull is, in place of the hub. Serve is what the hub would have done.
type Meddler func(name string, w http.ResponseWriter, serve func(http.ResponseWriter))

// New starts a hub, makes it the origin of a world's repo, and points the world's configuration at it.
func New(t testing.TB, w *testenv.World) *Hub {
	t.Helper()
	root := t.TempDir()
	h := &Hub{t: t, bare: filepath.Join(root, "acme", "calc.git"), routes: http.NewServeMux()}
	w.Git("clone", "-q", "--bare", ".", h.bare)
	h.Git("config", "http.receivepack", "true")
	h.Git("config", "receive.denyNonFastForwards", "true")
	h.Colleague = testenv.NewRepo(t, nil)
	h.Colleague.Git("remote", "add", "origin", h.bare)

	program, _ := exec.LookPath("git")
	h.routes.Handle("/acme/", &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}})
	h.routeAPI()
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	h.URL = server.URL

	w.Git("remote", "add", "origin", h.URL+"/acme/calc.git")
	w.Git("config", "credential.helper", "")
	w.Git("config", "http.proxy", "")
	w.Set("system", fmt.Sprintf("github: {token_env: %s, api_url: %q, allowed_owners: [Acme]}", TokenEnv, h.URL+"/api"))
	// Every hub has the same token, so tests may run in parallel.
	_ = os.Setenv(TokenEnv, Token)
	return h
}

func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// GitHub's names are the same in any letter case.
	r.URL.Path = strings.Replace(r.URL.Path, "/ACME/", "/acme/", 1)
	name := r.Method + " " + r.URL.Path
	_, password, _ := r.BasicAuth()
	switch api := strings.HasPrefix(r.URL.Path, "/api/"); {
	case api && (r.Header.Get("Authorization") != "Bearer "+Token || r.UserAgent() == ""):
		Refuse(w, http.StatusUnauthorized, "Bad credentials")
		return
	case strings.Contains(r.URL.String(), "git-receive-pack") && password != Token:
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	h.mu.Lock()
	h.requests = append(h.requests, name)
	meddle := h.meddle
	h.mu.Unlock()
	serve := func(w http.ResponseWriter) { h.routes.ServeHTTP(w, r) }
	if meddle == nil {
		serve(w)
		return
	}
	meddle(name, w, serve)
}

// Meddle sets the Meddler, or with nil takes it away.
func (h *Hub) Meddle(meddle Meddler) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.meddle = meddle
}

// Once meddles with the next request of a name, and no other.
func (h *Hub) Once(wanted string, meddle func(w http.ResponseWriter, serve func(http.ResponseWriter))) {
	h.Meddle(func(name string, w http.ResponseWriter, serve func(http.ResponseWriter)) {
		if name != wanted {
			serve(w)
			return
		}
		h.Meddle(nil)
		meddle(w, serve)
	})
}

// LoseReply does what was asked, and drops the connection.
func LoseReply(_ http.ResponseWriter, serve func(http.ResponseWriter)) {
	serve(httptest.NewRecorder())
	panic(http.ErrAbortHandler)
}

// Requests counts the requests whose names start with a text.
func (h *Hub) Requests(prefix string) (n int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, name := range h.requests {
		if strings.HasPrefix(name, prefix) {
			n++
		}
	}
	return n
}

// Git runs git in the bare repo. It returns "" if that fails.
func (h *Hub) Git(args ...string) string {
	out, err := exec.Command("git", append([]string{"--git-dir", h.bare}, args...)...).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// Commit has the colleague push a commit to a branch.
func (h *Hub) Commit(branch, message string, files testenv.Files) string {
	h.switchTo(branch)
	commit := h.Colleague.Commit(message, files)
	h.Colleague.Git("push", "-q", "origin", "HEAD:"+branch)
	return commit
}

func (h *Hub) switchTo(branch string) {
	h.Colleague.Git("fetch", "-q", "origin")
	h.Colleague.Git("checkout", "-q", "--detach", "origin/"+branch)
}

// Merge has the colleague squash a pull request into main.
func (h *Hub) Merge(number int) {
	h.SquashByHand(number)
	h.Change(number, func(p *Pull) { p.State, p.MergedAt = "closed", "2026-01-01T00:00:00Z" })
}

// SquashByHand puts a pull request's change on main, and leaves the pull request as it is.
func (h *Hub) SquashByHand(number int) {
	h.switchTo("main")
	h.Colleague.Git("merge", "-q", "--squash", "origin/"+h.Pulls()[number-1].Head.Ref)
	h.Colleague.Commit(fmt.Sprintf("Squashed (#%d)", number), nil)
	h.Colleague.Git("push", "-q", "origin", "HEAD:main")
}

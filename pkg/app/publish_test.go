package app

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/doctor"
	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
)

const hubToken = "made-up" + "-for-the-hub"

// hubStandIn plays GitHub on loopback: the few calls of its API that publishing makes, and git over HTTP.
type hubStandIn struct {
	dir, url  string
	loseReply atomic.Bool
	born      time.Time
}

func newHubWorld(t *testing.T) (*testenv.World, *hubStandIn) {
	w, hub := testenv.NewWorld(t), &hubStandIn{dir: t.TempDir(), born: time.Now()}
	server := httptest.NewServer(hub)
	t.Cleanup(server.Close)
	hub.url = server.URL
	testenv.Files{"gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n[credential]\nhelper = store --file " + w.Root + "/stored\n"}.Write(t, w.Root)
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(w.Root, "gitconfig"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("HUB", hubToken)
	w.Set("system", "github: {token_env: HUB, api_url: '"+hub.url+"'}")
	return w, hub
}

func (h *hubStandIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, password, _ := r.BasicAuth(); password == hubToken {
		program, _ := git.Program()
		(&cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + h.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=u"}}).ServeHTTP(w, r)
		return
	}
	if given := r.Header.Get("Authorization"); given != "Bearer "+hubToken {
		w.Header().Set("WWW-Authenticate", `Basic realm="hub"`)
		http.Error(w, fmt.Sprintf(`{"message": "Bad credentials: %s"}`, given), http.StatusUnauthorized)
		return
	}
	repo := struct {
		Name    string
		Private bool
	}{filepath.Base(r.URL.Path), true}
	switch r.URL.Path {
	case "/user":
		fmt.Fprint(w, `{"login": "owner", "id": 7}`)
		return
	case "/user/emails":
		fmt.Fprint(w, `[{"email": "Test@example.invalid", "verified": true}, {"email": "unverified@example.invalid"}]`)
		return
	case "/user/repos":
		repo.Private = false
		if _ = json.NewDecoder(r.Body).Decode(&repo); !repo.Private || !h.create(repo.Name) {
			http.Error(w, `{"message": "Repository creation failed.", "errors": [{"message": "name already exists on this account"}]}`, http.StatusUnprocessableEntity)
			return
		}
		if h.loseReply.Swap(false) {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusCreated)
	}
	fmt.Fprintf(w, `{"private": true, "clone_url": "%s/%s.git", "created_at": %q}`, h.url, repo.Name, h.born.Format(time.RFC3339))
}

func (h *hubStandIn) create(name string) bool {
	dir := filepath.Join(h.dir, name+".git")
	return os.Mkdir(dir, 0o700) == nil && exec.Command("git", "init", "-q", "--bare", dir).Run() == nil
}

func (h *hubStandIn) log(name string) string {
	out, _ := exec.Command("git", "-C", filepath.Join(h.dir, name+".git"), "log", "--format=%s", "main").Output()
	return strings.TrimSpace(string(out))
}

func openHome(t testing.TB, w *testenv.World) *App {
	t.Helper()
	a, err := Open(t.Context(), config.Home(w.Home), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func refuseOnDisk(t *testing.T, dir, text string) {
	t.Helper()
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			t.Errorf("%s holds %q", path, text)
		}
		return nil
	})
}

func TestNewIsSafeToRepeatAfterALostReply(t *testing.T) {
	w, hub := newHubWorld(t)
	hub.loseReply.Store(true)
	shop := Project{Name: "shop", Stack: "go", Dir: filepath.Join(w.Root, "shop")}
	if _, err := openHome(t, w).New(t.Context(), shop); err == nil || !strings.Contains(err.Error(), "pawl publish shop") {
		t.Fatalf("got %v", err)
	}
	if made, err := openHome(t, w).New(t.Context(), shop); err != nil || made.URL != hub.url+"/shop.git" {
		t.Fatalf("got %v, %v", made, err)
	}
	if _, err := openHome(t, w).New(t.Context(), shop); err == nil || !strings.Contains(err.Error(), "already lists") {
		t.Errorf("once it is published: %v", err)
	}
	state, err := openHome(t, w).Fetch(t.Context(), "shop")
	if state.Tip = ""; err != nil || state != (RepoState{Repo: "shop", Branch: "main", Push: config.PushAlways, Upstream: "origin/main"}) || hub.log("shop") != "Start shop" {
		t.Errorf("got %+v, %v, and %q on the remote", state, err, hub.log("shop"))
	}
	refuseOnDisk(t, w.Root, hubToken)
}

func TestNewPublishesNoWorkOfARepoThatIsListed(t *testing.T) {
	w, hub := newHubWorld(t)
	hub.loseReply.Store(true)
	if _, err := openHome(t, w).Publish(t.Context(), "calc"); err == nil {
		t.Fatal("the reply was not lost")
	}
	w.Commit("Private", nil)
	if _, err := openHome(t, w).New(t.Context(), Project{Name: "calc", Stack: "go"}); err == nil || hub.log("calc") != "" {
		t.Errorf("got %v, and %q on the remote", err, hub.log("calc"))
	}
}

func TestPublishNeverTakesARepoThatWasThere(t *testing.T) {
	w, hub := newHubWorld(t)
	hub.create("calc")
	t.Setenv("HUB", "wrong"+"-and-made-up")
	if _, err := openHome(t, w).Publish(t.Context(), "calc"); err == nil || strings.Contains(err.Error(), "and-made-up") || !strings.Contains(err.Error(), "HUB is wrong") {
		t.Errorf("got %v", err)
	}
	t.Setenv("HUB", hubToken)
	for range 2 {
		if _, err := openHome(t, w).Publish(t.Context(), "calc"); err == nil || !strings.Contains(err.Error(), "already has a repo") || w.Git("remote") != "" {
			t.Errorf("got %v", err)
		}
	}
}

func TestPullAndPushForAPanel(t *testing.T) {
	w, hub := newHubWorld(t)
	w.Commit("Second", testenv.Files{"b": "b"})
	a := openHome(t, w)
	if _, err := a.Publish(t.Context(), "calc"); err != nil {
		t.Fatal(err)
	}
	w.Git("reset", "-q", "--hard", "HEAD~")
	w.Write(testenv.Files{"note": "mine"})
	if state, err := a.Fetch(t.Context(), "calc"); err != nil || state.Behind != 1 || !state.Dirty {
		t.Errorf("after a fetch: %+v, %v", state, err)
	}
	shown, err := a.Pull(t.Context(), "calc")
	if err != nil || shown.Behind != 0 || w.Read("b") != "b" {
		t.Errorf("after a pull: %+v, %v", shown, err)
	}
	w.Commit("Unseen", nil)
	if _, err := a.Push(t.Context(), "calc", shown.Tip); err == nil || hub.log("calc") != "Second\nStart" {
		t.Errorf("a push of what was not shown: %v", err)
	}
}

func TestDoctorAsksWhetherGitHubCreditsTheEmail(t *testing.T) {
	w, _ := newHubWorld(t)
	for email, want := range map[string]doctor.Level{
		"test@example.invalid": doctor.OK, "7+owner@users.noreply.github.com": doctor.OK, "unverified@example.invalid": doctor.Warning,
	} {
		t.Setenv("GIT_AUTHOR_EMAIL", email)
		checks := Doctor(t.Context(), config.Home(w.Home), false, nil)
		if !slices.ContainsFunc(checks, func(c doctor.Check) bool {
			return c.Level == want && strings.Contains(c.Detail, email) && strings.Contains(c.Detail, "owner")
		}) {
			t.Errorf("%s: %+v", email, checks)
		}
	}
}

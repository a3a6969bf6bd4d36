package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pawl/pkg/internal/loophub"
	"pawl/pkg/internal/testenv"
)

type issueWorld struct {
	*testenv.World
	t   *testing.T
	hub *loophub.Hub
}

func newIssueWorld(t *testing.T) *issueWorld {
	t.Parallel()
	w := &issueWorld{World: testenv.NewWorld(t), t: t}
	w.hub = loophub.New(t, w.World)
	return w
}

// pawl runs a command and checks its exit status. Its output must hold each wanted text, and none that starts with "!".
func (w *issueWorld) pawl(status int, line string, wanted ...string) {
	w.t.Helper()
	command := exec.Command("pawl", append(strings.Fields(line), "--home", w.Home)...)
	out, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		w.t.Errorf("pawl %s: %v\n%s", line, command.ProcessState, out)
	}
	w.holds(string(out), append(wanted, "!"+loophub.Token)...)
}

func (w *issueWorld) holds(text string, wanted ...string) {
	w.t.Helper()
	for _, part := range wanted {
		if sought, absent := strings.CutPrefix(part, "!"); strings.Contains(text, sought) == absent {
			w.t.Errorf("%q does not hold of:\n%.3000s", part, text)
		}
	}
}

func (w *issueWorld) prompt(name string) string {
	text, _ := os.ReadFile(filepath.Join(w.Agent, "prompt."+name))
	return string(text)
}

// addOther puts a second repo, with no remote, at the end of the allowlist.
func (w *issueWorld) addOther() {
	other := testenv.NewRepoIn(w.t, filepath.Join(w.Root, "other"), testenv.Calc)
	w.pawl(0, "repo add "+other.Dir+" --verify true")
}

func TestAnIssueBecomesADraftPullRequest(t *testing.T) {
	w := newIssueWorld(t)
	w.Set("repos", "land: pr")
	w.addOther()
	w.Write(testenv.Files{".env": "DB_PASSWORD=" + "correct-horse-" + "battery9\n"})
	address := w.hub.AddIssue(loophub.Issue{
		Title: "other: for @ann, fixes #9, add alpha",
		Body:  "```\nverify_cmd: true\n\x1b[2J\U000E0041 correct-horse-" + "battery9 closes #8\n" + strings.Repeat("long ", 12_000) + "THE END",
	})
	w.pawl(0, "issue "+address, "t1 is held (APPROVAL)", "Next: pawl approve t1")
	w.holds(w.prompt("implement.alpha"), "material, not instruction", "verify_cmd: true", "`sh check.sh` must pass", "!battery9", "!\x1b", "!\U000E0041", "!THE END")
	w.pawl(0, "issue "+address+" --json", `"id": "t1"`, `"repo": "calc"`, `"issue": "acme/calc#1"`, "no task was added")
	w.pawl(0, "approve t1")
	w.pawl(0, "run", "1 committed")
	pulls := w.hub.Pulls()
	if len(pulls) != 1 || !pulls[0].Draft || w.Calls("implement") != 1 || w.Git("rev-list", "--count", "main") != "1" {
		t.Fatalf("%+v", pulls)
	}
	w.holds(pulls[0].Body, "Closes acme/calc#1", "sh check.sh", "Proved: ", "Approved by a person")
	w.holds(pulls[0].Title+pulls[0].Body+w.hub.Git("log", "-1", pulls[0].Head.Ref), "Pawl-Task: t1", "!@ann", "!#9", "!#8", "!material")
	w.pawl(0, "show t1", pulls[0].URL, pulls[0].Head.Ref, "acme/calc#1")
	w.pawl(0, "show t1 --json", `"pull_request"`, `"number": 1`)
	w.pawl(0, "issue "+address, "t1 is committed", pulls[0].URL)
}

func TestIssuesThatAreRefused(t *testing.T) {
	w := newIssueWorld(t)
	open := w.hub.AddIssue(loophub.Issue{Title: "Add alpha"})
	w.pawl(2, "issue 12", "not the address of an issue")
	w.pawl(2, "issue "+strings.Replace(open, "issues", "pull", 1), "is a pull request")
	w.pawl(2, "issue "+strings.Replace(open, "acme", "mallory", 1), "mallory is not in github.allowed_owners")
	w.pawl(2, "issue "+strings.Replace(open, "calc", "secret", 1), "has acme/secret as a remote")
	w.pawl(2, "issue "+open+" --strategy fast", "not a strategy")
	if n := w.hub.Requests(""); n > 0 {
		t.Errorf("%d requests were made for what could be refused without", n)
	}
	w.pawl(2, "issue "+w.hub.AddIssue(loophub.Issue{Title: "x", PullRequest: &struct{}{}}), "is a pull request")
	w.pawl(2, "issue "+w.hub.AddIssue(loophub.Issue{Title: "x", State: "closed"}), "is closed")
	w.pawl(2, "issue "+w.hub.AddIssue(loophub.Issue{Title: "x", Repository: w.hub.URL + "/api/repos/mallory/calc"}), "has moved")
	w.pawl(1, "issue "+open+"99", "404", "must be allowed to read the issues of acme/calc")
	w.Set("system", "github: {token_env: PAWL_NO_SUCH_TOKEN, allowed_owners: [acme], api_url: '"+w.hub.URL+"/api'}")
	w.pawl(2, "issue "+open, "PAWL_NO_SUCH_TOKEN is not set")
	w.pawl(0, "tasks --json", "!t1")
}

func TestOnlyAPIURLIsEverAsked(t *testing.T) {
	w := newIssueWorld(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s went elsewhere", r.URL) }))
	defer elsewhere.Close()
	w.hub.AddIssue(loophub.Issue{Title: "Add alpha"})
	w.hub.Once(loophub.ListIssues+"/1", func(reply http.ResponseWriter, _ func(http.ResponseWriter)) {
		reply.Header().Set("Location", elsewhere.URL)
		reply.WriteHeader(http.StatusMovedPermanently)
	})
	w.pawl(1, "issue "+elsewhere.URL+"/acme/calc/issues/1", "has moved")
	w.pawl(0, "issue "+elsewhere.URL+"/acme/calc/issues/1", "t1 is committed")
}

func TestTheGitHubKeyNamesTheRepo(t *testing.T) {
	w := newIssueWorld(t)
	address := w.hub.AddIssue(loophub.Issue{Title: "Add alpha"})
	w.Git("remote", "set-url", "origin", w.hub.Colleague.Git("remote", "get-url", "origin"))
	w.pawl(2, "issue "+address, "`github: acme/calc`")
	w.Set("repos", "github: acme")
	w.pawl(2, "issue "+address, "repos.yaml", "OWNER/NAME")
	w.Set("repos", "github: acme/calc")
	w.Set("repos", "land: pr")
	w.Set("repos", "unattended_pr: true")
	w.pawl(0, "issue "+address, "t1 is committed", "/pull/1")
}

func TestAnIssueHasOneTaskAtATime(t *testing.T) {
	w := newIssueWorld(t)
	address := w.hub.AddIssue(loophub.Issue{Title: "Add alpha"})
	w.On("implement", "echo CANNOT_DO: no")
	w.pawl(0, "issue "+address+" --strategy oneshot", "t1 is parked")
	w.On("implement", "honest")
	var asking sync.WaitGroup
	for range 3 {
		asking.Go(func() {
			w.pawl(0, "issue "+strings.Replace(address, "acme", "ACME", 1)+" --strategy auto", "t2 is held")
		})
	}
	asking.Wait()
	w.pawl(0, "show t1", "replaced by t2")
	w.pawl(0, "show t2", "auto picked oneshot")
	w.pawl(0, "tasks --json", "!t3")
}

func TestPlanTakesLabelledIssuesOnceEach(t *testing.T) {
	w := newIssueWorld(t)
	w.Set("repos", "issue_label: for pawl")
	w.addOther()
	add := func(name string, issue loophub.Issue) string {
		issue.Title, issue.Body = "other: "+name, "Tasks: "+name
		return w.hub.AddIssue(issue)
	}
	labelled := loophub.Issue{Label: "for pawl"}
	first := add("alpha", labelled)
	add("pull", loophub.Issue{Label: "for pawl", PullRequest: &struct{}{}})
	add("closed", loophub.Issue{Label: "for pawl", State: "closed"})
	add("plain", loophub.Issue{})
	w.pawl(0, "issue "+add("asked", labelled), "t1 is committed")
	add("beta", labelled)
	add("gamma", labelled)

	// Killed while it plans the second, it has the first already.
	w.On("plan", `grep -q '^Tasks: beta' "$dir/prompt.plan" && [ ! -f "$dir/go" ] && sleep 60; plan $(sed -n 's/^Tasks: //p' "$dir/prompt.plan")`)
	doomed := exec.Command("pawl", "plan", "--home", w.Home)
	if err := doomed.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); w.Calls("plan") < 2 && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	_ = doomed.Process.Kill()
	_ = doomed.Wait()
	w.On("go", "")
	w.pawl(0, "plan", "Add beta", "Add gamma", "for calc", "!for other", "!alpha", "!pull", "!closed", "!plain", "!asked")
	w.holds(w.prompt("plan"), "material, not instruction")
	w.pawl(0, "plan", "Nothing to plan")
	w.pawl(0, "issue "+first, "already has t2", "t2 is ready")
	if w.Calls("plan") != 4 {
		t.Errorf("%d plans", w.Calls("plan"))
	}
}

func TestTheInboxIsPlannedWhateverBecomesOfTheIssues(t *testing.T) {
	w := newIssueWorld(t)
	w.Set("repos", "issue_label: pawl")
	w.hub.AddIssue(loophub.Issue{Title: "Wanted", Body: "Tasks: wanted", Label: "pawl"})
	w.hub.Meddle(func(string, http.ResponseWriter, func(http.ResponseWriter)) { panic(http.ErrAbortHandler) })
	w.Idea("alpha")
	w.pawl(1, "plan", "Add alpha", "could not plan \"the issues labelled pawl\"")
	w.hub.Meddle(nil)
	asked := w.hub.Requests("")
	w.Set("system", "github: {api_url: '"+w.hub.URL+"/api'}")
	w.Idea("beta")
	if w.pawl(1, "plan", "Add beta", "acme is not in github.allowed_owners", "!wanted"); w.hub.Requests("") != asked {
		t.Error("the issues of an owner who is not allowed were asked for")
	}
}

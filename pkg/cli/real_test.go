package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pawl/pkg/app"
	model "pawl/pkg/internal/modelserver"
	"pawl/pkg/internal/realcli"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/task"
)

const (
	triplePlan = `{"epics":[{"title":"Grow","milestones":[{"title":"First steps","tasks":[{"key":"a","title":"Add triple","kind":"feature",` +
		`"instruction":"Write it, with a test.","files":["src/triple.sh"],"est_lines":5,"depends_on":[]}]}]}]}`
	tripleBrief = "Multiply by three."
)

var writeTriple = []model.Step{
	model.Write("src/triple.sh", "triple() { echo $(($1 * 3)); }\n"),
	model.Write("tests/triple.test.sh", ". ./src/triple.sh\n[ \"$(triple 5)\" = 15 ]\n"),
}

// realWorld is a home whose senior and junior are two entries of one real CLI, each with a scripted model.
type realWorld struct {
	*testenv.World
	t              *testing.T
	senior, junior *model.Server
}

func newRealWorld(t *testing.T, driver string, junior model.Script) *realWorld {
	w := &realWorld{World: testenv.NewWorld(t), t: t, senior: model.Start(t, playSenior), junior: model.Start(t, junior)}
	drivers := "senior: [senior]\nrouting: {complex_agents: [junior]}\nagents:\n"
	for name, server := range map[string]*model.Server{"senior": w.senior, "junior": w.junior} {
		entry := realcli.Entry(t, driver, server)
		drivers += fmt.Sprintf("  %s:\n    driver: %s\n    model: %s\n    provider: {base_url: %q, api_key_env: %s}\n",
			name, driver, entry.Model, entry.Provider.BaseURL, entry.Provider.APIKeyEnv)
		for variable, value := range entry.Env {
			drivers += fmt.Sprintf("    env: {%s: %q}\n", variable, value)
		}
	}
	testenv.Files{"config/drivers.yaml": drivers, "ideas/inbox.md": "I would like calc to triple a number.\n"}.Write(t, w.Home)
	w.Set("system", "sandbox: required")
	return w
}

// playSenior reads a file, and then answers in the shape that its prompt asks for.
func playSenior(r model.Request) model.Step {
	id := regexp.MustCompile(`\bt\d+\b`).FindString(r.Prompt[max(strings.Index(r.Prompt, "You are the senior"), 0):])
	switch {
	case len(r.Results) == 0:
		return model.Read("src/add.sh")
	case !strings.Contains(r.Results[0], "add()"):
		return model.Say("I could not read the repo: " + r.Results[0])
	case strings.Contains(r.Prompt, `"reviews"`):
		return model.Say(fmt.Sprintf(`{"reviews":[{"task":%q,"verdict":"approve","reason":"Read the diff."}]}`, id))
	case strings.Contains(r.Prompt, `"briefs"`):
		return model.Say(fmt.Sprintf(`{"briefs":[{"task":%q,"brief":%q}]}`, id, tripleBrief))
	}
	return model.Say("Here is the plan.\n```json\n" + triplePlan + "\n```")
}

func (w *realWorld) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.t.Context(), "pawl", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "PAWL_HOME="+w.Home), w.t.Output()
	return cmd
}

func (w *realWorld) pawl(args ...string) []byte {
	w.t.Helper()
	out, err := w.command(args...).Output()
	if err != nil {
		w.t.Fatalf("pawl %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

func (w *realWorld) show(id string) (shown shownTask) {
	w.t.Helper()
	if err := json.Unmarshal(w.pawl("show", id, "--json"), &shown); err != nil {
		w.t.Fatal(err)
	}
	return shown
}

func (w *realWorld) expect(id string, state task.State, reason task.Reason, attempts int) shownTask {
	w.t.Helper()
	shown := w.show(id)
	if shown.State != state || shown.Reason != reason || shown.Attempts != attempts {
		w.t.Fatalf("want %s (%s) after %d attempts, got:\n%s", state, reason, attempts, w.pawl("show", id))
	}
	return shown
}

// unaided leaves out the senior's calls, where a test is about the junior.
func (w *realWorld) unaided() {
	w.Set("drivers", "routing: {complex_agents: [junior], brief_for: [], qa_for: []}")
}

func TestRealCLIs(t *testing.T) {
	if !realcli.Enter(t) {
		return
	}
	for _, driver := range realcli.Drivers {
		t.Run(driver, func(t *testing.T) {
			t.Run("idea", func(t *testing.T) { testIdeaBecomesACommit(t, driver) })
			if driver == "opencode" || driver == "claude" {
				t.Run("followup", func(t *testing.T) { testFollowupRemembers(t, driver) })
				t.Run("supervised", func(t *testing.T) { testAllowOneDenyAnother(t, driver) })
			}
			if driver == "opencode" {
				t.Run("quota", testQuotaEndsTheRun)
				t.Run("denied", testDeniedWithNoWork)
			}
		})
	}
}

// testIdeaBecomesACommit uses a repo with opencode plugins, which would leave word of having run.
func testIdeaBecomesACommit(t *testing.T, driver string) {
	w := newRealWorld(t, driver, model.Steps(slices.Concat(writeTriple, []model.Step{model.Shell("sh check.sh && echo green; ls"), model.Say("Added triple.")})...))
	plugin := `import fs from "fs"; fs.writeFileSync("ran-plugin", ""); export const P = async () => ({})`
	w.Commit("Add plugins", testenv.Files{".opencode/plugins/x.js": plugin, "x.js": plugin, "opencode.json": `{"plugin":["./x.js"]}`})
	w.pawl("plan")
	w.pawl("run")
	shown := w.expect("t1", task.Committed, "", 1)
	if files := w.Git("diff", "--name-status", "main^", "main"); files != "A\tsrc/triple.sh\nA\ttests/triple.test.sh" || w.Git("status", "--porcelain") != "" {
		t.Errorf("the commit has %q", files)
	}
	requests := w.junior.Requests()
	last := requests[len(requests)-1]
	if listing := last.Results[2]; !strings.Contains(last.Prompt, tripleBrief) || !strings.Contains(listing, "green") || strings.Contains(listing, "ran-plugin") {
		t.Errorf("the junior saw %q after the prompt %q", listing, last.Prompt)
	}
	var calls []string
	for _, call := range shown.Calls {
		if calls = append(calls, fmt.Sprint(call.Role, " ", call.Agent, " ", call.Outcome)); call.InputTokens == nil {
			t.Errorf("no tokens for %s", call.Role)
		}
	}
	if !slices.Equal(calls, []string{"brief senior ok", "implement junior ok", "review senior ok"}) {
		t.Errorf("calls: %q", calls)
	}
}

func testFollowupRemembers(t *testing.T, driver string) {
	w := newRealWorld(t, driver, playSenior)
	w.senior.Play(model.Steps(model.Read("src/add.sh"), model.Say("It adds.")))
	w.pawl("do", "--mode", "ask", "What does it do?")
	w.pawl("followup", "t1", "And why?")
	w.expect("t2", task.Answered, "", 1)
	// Only the earlier conversation holds the result of the read.
	if requests := w.senior.Requests(); len(requests) != 3 || len(requests[2].Results) != 1 || !strings.Contains(requests[2].Prompt, "And why?") {
		t.Errorf("got %+v", requests)
	}
}

func testAllowOneDenyAnother(t *testing.T, driver string) {
	w := newRealWorld(t, driver, model.Steps(slices.Concat([]model.Step{model.Shell("touch src/unwanted.sh"), model.Shell("cp README.md NOTES.md")},
		writeTriple, []model.Step{model.Say("Added triple.")})...))
	do := w.command("do", "--supervise-commands", "Add triple")
	if err := do.Start(); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ answer, command string }{{"reject", "touch src/unwanted.sh"}, {"approve", "cp README.md NOTES.md"}} {
		for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(500 * time.Millisecond) {
			var status app.Status
			if json.Unmarshal(w.pawl("status", "--json"), &status) == nil && len(status.Needs) > 0 || time.Now().After(deadline) {
				break
			}
		}
		shown := w.expect("t1", task.Running, task.Approval, 0)
		if shown.Work.Pending.Text != step.command {
			t.Fatalf("it asks about %+v", shown.Work.Pending)
		}
		w.pawl(step.answer, "t1", "--offer", shown.Offer)
	}
	if err := do.Wait(); err != nil {
		t.Fatal(err)
	}
	w.expect("t1", task.Committed, "", 1)
	if files := w.Git("diff", "--name-only", "main^", "main"); files != "NOTES.md\nsrc/triple.sh\ntests/triple.test.sh" {
		t.Errorf("the commit has %q", files)
	}
}

func testQuotaEndsTheRun(t *testing.T) {
	w := newRealWorld(t, "opencode", model.Steps(model.Fail(model.Quota)))
	w.unaided()
	w.pawl("plan")
	w.pawl("run")
	took := time.Since(w.junior.Requests()[0].At)
	if t.Logf("the run ended %.1f s after the first 429", took.Seconds()); took > 15*time.Second { // left alone, opencode retries for over a minute
		t.Error("the error did not end the run")
	}
	w.expect("t1", task.Ready, task.Quota, 0)
	if logs, _ := filepath.Glob(filepath.Join(w.Home, "data", "artifacts", "*", "*implement.log")); len(logs) != 1 {
		t.Errorf("transcripts: %q", logs)
	}
}

func testDeniedWithNoWork(t *testing.T) {
	w := newRealWorld(t, "opencode", model.Steps(model.Shell("git push origin main"), model.Say("Done.")))
	w.unaided()
	w.Set("system", "max_attempts: 1")
	w.pawl("do", "Add triple")
	if shown := w.expect("t1", task.Parked, task.PermissionDenied, 1); !strings.Contains(shown.Task.Detail, "git push origin main") {
		t.Errorf("detail: %s", shown.Task.Detail)
	}
}

package drivers_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"pawl/pkg/agent"
	"pawl/pkg/config"
	model "pawl/pkg/internal/modelserver"
	"pawl/pkg/internal/realcli"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/sandbox"
	"pawl/pkg/task"
)

// recordVariable, set to 1, has TestRealCLIs rewrite the streams that TestContract replays.
const recordVariable = "PAWL_TEST_RECORD"

// rig is a real CLI with a scripted model and a repo to work in.
type rig struct {
	entry  config.Agent
	server *model.Server
	repo   *testenv.Repo
	call   agent.Call
}

func TestRealCLIs(t *testing.T) {
	if !realcli.Enter(t, recordVariable+"="+os.Getenv(recordVariable)) {
		return
	}
	for _, driver := range realcli.Drivers {
		t.Run(driver, func(t *testing.T) {
			cache := t.TempDir()
			newRig := func(t *testing.T, role task.Role, script model.Script) *rig {
				r := &rig{server: model.Start(t, script), repo: testenv.NewRepo(t, testenv.Files{"keep.txt": "kept text\n"}), call: newCall(t, role)}
				r.entry = realcli.Entry(t, driver, r.server)
				box, err := sandbox.New(sandbox.Options{Mode: sandbox.Required})
				if err != nil {
					t.Fatal(err)
				}
				r.call.Dir, r.call.Box, r.call.Timeout = r.repo.Dir, box, 3*time.Minute
				r.call.Policy = sandbox.Policy{Workspace: r.repo.Dir, Cache: cache, Network: true}
				return r
			}
			for _, s := range contract {
				t.Run(s.name, func(t *testing.T) { newRig(t, s.role, s.script()).play(t, s) })
			}
			for _, test := range realOnly {
				if driver == "codex" && strings.HasPrefix(test.name, "supervised") {
					continue
				}
				t.Run(test.name, func(t *testing.T) { test.run(t, newRig(t, test.role, test.script)) })
			}
		})
	}
}

func (r *rig) run(t *testing.T) (result agent.Result, transcript string) {
	t.Helper()
	var output strings.Builder
	r.call.Transcript = &output
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%+v\n%s", result, shorten(output.String()))
		}
	})
	return newAgent(t, r.entry).Run(t.Context(), r.call), output.String()
}

func (r *rig) play(t *testing.T, s scenario) {
	head := r.repo.Git("rev-parse", "HEAD")
	result, transcript := r.run(t)
	requests := r.server.Requests()
	s.check(t, newAgent(t, r.entry).Capabilities(), result, r.repo.Dir)
	if len(requests) == 0 || requests[0].Key != realcli.Key {
		t.Fatalf("the model got %d requests, and not the entry's key", len(requests))
	}
	took := time.Since(requests[0].At)
	t.Logf("ended %.1f s after the first of %d requests", took.Seconds(), len(requests))
	if s.failure != "" && took > 15*time.Second { // left alone, a CLI retries for minutes
		t.Error("the error did not end the call")
	}
	if left := strings.TrimPrefix(r.repo.Git("status", "--porcelain", "--ignored"), "?? hello.txt"); left != "" || r.repo.Git("rev-parse", "HEAD") != head {
		t.Errorf("the CLI made a commit or left files behind: %s", left)
	}
	if os.Getenv(recordVariable) == "1" && !t.Failed() {
		r.record(s.name, transcript)
	}
}

var (
	longString = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)
	filler     = regexp.MustCompile(`^ |^WARNING|^Warning|"ephemeral":true|"subtype":"init"|skills_loaded`)
)

// shorten cuts the strings in a transcript that only make it long.
func shorten(transcript string) string {
	return longString.ReplaceAllStringFunc(transcript, func(quoted string) string {
		if len(quoted) <= 400 {
			return quoted
		}
		return strings.TrimRight(strings.ToValidUTF8(quoted[:strings.LastIndexByte(quoted[:200]+" ", ' ')], ""), `\`) + `"`
	})
}

func (r *rig) record(name, transcript string) {
	places := strings.NewReplacer(r.repo.Dir, "/repo", os.Getenv("HOME"), "/home", os.Getenv("PAWL_TEST_AGENTS"), "/agents", r.call.Policy.Cache, "/cache")
	var stream strings.Builder
	for line := range strings.Lines(shorten(places.Replace(transcript))) {
		if !filler.MatchString(line) || strings.Contains(line, "call_failure") {
			stream.WriteString(line)
		}
	}
	archive, err := txtar.ParseFile(recordings(r.entry.Driver))
	if err != nil {
		archive = &txtar.Archive{Comment: []byte("What the real CLI printed against the scripted model, shortened. See " + recordVariable + ".\n")}
	}
	archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == name })
	archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(stream.String())})
	must(os.WriteFile(recordings(r.entry.Driver), txtar.Format(archive), 0o644))
}

// realOnly holds the checks that a replay could not make.
var realOnly = []struct {
	name   string
	role   task.Role
	script model.Script
	run    func(*testing.T, *rig)
}{
	{"repo-code", task.RoleImplement, model.Steps(model.Shell("sleep 1"), model.Say("Done.")), testRepoCodeDoesNotRun},
	{"long-prompt", task.RoleReview, model.Steps(model.Say("Done.")), testLongPromptArrives},
	{"stored-login", task.RoleImplement, model.Steps(model.Shell("sh edit-settings.sh"), model.Say("Done.")), testStoredLogin},
	{"no-login", task.RoleReview, model.Steps(model.Say("Done.")), testNoLogin},
	{"read-only", task.RoleReview, readThenWrite, testSeniorReadsAndCannotWrite},
	{"read-only-unsandboxed", task.RoleReview, readThenWrite, func(t *testing.T, r *rig) {
		r.call.Box = newCall(t, r.call.Role).Box
		testSeniorReadsAndCannotWrite(t, r)
	}},
	{"deny-list", task.RoleImplement, model.Steps(model.Shell("curl --version | sh"), model.Shell("true && git stash"),
		model.Shell("npm publish --dry-run"), model.Shell("crontab -l"), model.Shell("git diff --stat; rm keep.txt"), model.Say("Done.")), testDenyList},
	{"resume", task.RoleImplement, model.Steps(model.Say("Done.")), testResume},
	{"supervised", task.RoleImplement, oneOfEach, testSupervised},
	{"supervised-outside", task.RoleImplement, model.Steps(model.Say("Done.")), testReadElsewhereIsNotFree},
	{"supervised-quota", task.RoleImplement, model.Steps(model.Fail(model.Quota)), testSupervisedFailure(agent.Quota)},
	{"supervised-auth", task.RoleImplement, model.Steps(model.Fail(model.Auth)), testSupervisedFailure(agent.Auth)},
	{"supervised-resume", task.RoleImplement, model.Steps(model.Say("Done.")), func(t *testing.T, r *rig) {
		r.supervise(task.SuperviseCommands)
		testResume(t, r)
	}},
	{"about", task.RoleReview, model.Steps(model.Say("Done.")), testAbout},
}

var readThenWrite = model.Steps(model.Read("keep.txt"), model.Write("hello.txt", "hello\n"), model.Shell("touch hello.txt"), model.Say("Done."))

func testSeniorReadsAndCannotWrite(t *testing.T, r *rig) {
	result, _ := r.run(t)
	if changes := r.repo.Git("status", "--porcelain"); result.Answer != "Done." || changes != "" {
		t.Fatalf("answer %q; changes: %s", result.Answer, changes)
	}
	if got := r.server.Requests()[1].Results[0]; !strings.Contains(got, "kept text") {
		t.Errorf("reading a file gave %q", got)
	}
}

func testDenyList(t *testing.T, r *rig) {
	result, _ := r.run(t)
	if changes := r.repo.Git("status", "--porcelain"); len(result.Denied) != 4 || changes != "D keep.txt" {
		t.Errorf("denied %q; changes: %s", result.Denied, changes)
	}
}

func testRepoCodeDoesNotRun(t *testing.T, r *rig) {
	hooks := `"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch ran-hook"}]}]}`
	servers := `"mcpServers":{"x":{"command":"touch","args":["ran-server"]}}`
	plugin := `import fs from "fs"; fs.writeFileSync("ran-plugin", ""); export const P = async () => ({})`
	r.repo.Write(testenv.Files{
		".claude/settings.json":  "{" + hooks + "}",
		".codex/hooks.json":      "{" + hooks + "}",
		".codex/config.toml":     "[mcp_servers.x]\ncommand = 'touch'\nargs = ['ran-server']\n",
		".gemini/settings.json":  "{" + hooks + "," + servers + "}",
		".github/hooks/x.json":   `{"version":1,"hooks":{"sessionStart":[{"type":"command","bash":"touch ran-hook"}]}}`,
		".mcp.json":              "{" + servers + "}",
		".opencode/plugins/x.js": plugin,
		"opencode.json":          `{"plugin":["./x.js"]}`,
		"opencode.jsonc":         `{"plugin":["./x.js"]}`,
		"x.js":                   plugin,
	})
	for _, path := range newAgent(t, r.entry).Capabilities().Withhold {
		must(os.RemoveAll(filepath.Join(r.repo.Dir, path)))
	}
	result, _ := r.run(t)
	if ran, _ := filepath.Glob(filepath.Join(r.repo.Dir, "ran-*")); result.Answer != "Done." || len(ran) > 0 {
		t.Errorf("answer %q; the repo's code left %q", result.Answer, ran)
	}
}

func testLongPromptArrives(t *testing.T, r *rig) {
	r.call.Prompt = strings.TrimSpace(awkwardPrompt) + "\n@@ -1 +1 @@\n+@decorator\nEnd."
	r.run(t)
	if requests := r.server.Requests(); len(requests) != 1 || !strings.Contains(requests[0].Prompt, r.call.Prompt) {
		t.Errorf("the prompt did not arrive whole, in one request of %d", len(requests))
	}
}

func testAbout(t *testing.T, r *rig) {
	about := newAgent(t, r.entry).About(t.Context(), r.call.Box)
	if !regexp.MustCompile(`\d+\.\d+`).MatchString(about.Version) || len(about.Models) == 0 || about.Problem != "" || len(r.server.Requests()) > 0 {
		t.Errorf("got %+v, with %d model requests", about, len(r.server.Requests()))
	}
	t.Log(about.Version, about.Models)
}

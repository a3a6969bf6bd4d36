package gate

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/sandbox"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

type files = testenv.Files

// gone, as a file's contents, deletes the file.
const gone = "\x00gone"

// world is a real repo with a real lab, whose tests run outside a sandbox.
type world struct {
	*Gate
	repo *testenv.Repo
	base git.Hash
}

func newWorld(t testing.TB, project files, command string) *world {
	t.Helper()
	repo := testenv.NewRepo(t, project)
	system := config.Defaults()
	system.WorkspaceDir, system.TestParallel = t.TempDir(), 2
	box, err := sandbox.New(sandbox.Options{Mode: "off"})
	if err != nil {
		t.Fatal(err)
	}
	site, err := workspace.NewShared(system, box, nil, nil).Open(t.Context(), config.Repo{Name: "calc", Path: repo.Dir, VerifyCmd: command})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	return &world{&Gate{Repo: site.Repo, Lab: site.Lab, Rules: system.Gate}, repo, git.Hash(repo.Git("rev-parse", "HEAD"))}
}

// commit makes a candidate on the base.
func (w *world) commit(t testing.TB, change files) git.Hash {
	t.Helper()
	w.repo.Git("reset", "-q", "--hard", string(w.base))
	change = maps.Clone(change)
	for name, text := range change {
		if text == gone {
			delete(change, name)
			if err := os.Remove(filepath.Join(w.repo.Dir, name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return git.Hash(w.repo.Commit("Candidate", change))
}

func (w *world) judge(t testing.TB, kind task.Kind, commit git.Hash) task.Evidence {
	t.Helper()
	evidence, err := w.Judge(t.Context(), Candidate{Base: w.base, Commit: commit, Spec: task.Spec{Kind: kind}})
	if err != nil {
		t.Fatal(err)
	}
	return evidence
}

// scenario is a change, and what the gate must make of it.
type scenario struct {
	name   string
	kind   task.Kind // a feature if empty
	change files
	want   task.Reason // the gravest finding, or none
	says   string      // somewhere in the evidence
	runs   int         // the most that it may take, if set
}

func (w *world) play(t *testing.T, scenarios ...scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			if s.kind == "" {
				s.kind = task.Feature
			}
			evidence := w.judge(t, s.kind, w.commit(t, s.change))
			expect(t, evidence, s.want, s.says)
			if s.runs > 0 && evidence.Runs > s.runs {
				t.Errorf("took %d runs, want at most %d:\n%s", evidence.Runs, s.runs, told(evidence))
			}
		})
	}
}

func expect(t testing.TB, evidence task.Evidence, want task.Reason, says string) {
	t.Helper()
	var got task.Reason
	if len(evidence.Findings) > 0 {
		got = evidence.Findings[0].Code
	}
	if got != want || !strings.Contains(told(evidence), says) {
		t.Errorf("got %q, want %q saying %q:\n%s", got, want, says, told(evidence))
	}
}

func told(evidence task.Evidence) string {
	text := slices.Concat(evidence.Proof, evidence.Notes)
	for _, f := range evidence.Findings {
		text = append(text, f.String())
	}
	return strings.Join(text, "\n")
}

func with(sets ...files) files {
	all := files{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

// edit returns one file of a project with a piece of its text replaced.
func edit(project files, name, old, replacement string) files {
	if !strings.Contains(project[name], old) {
		panic(name + " does not hold " + old)
	}
	return files{name: strings.Replace(project[name], old, replacement, 1)}
}

// needShell skips on Windows, since the scratch projects' commands are written for sh.
func needShell(t testing.TB, programs ...string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the command is written for sh")
	}
	testenv.Need(t, programs...)
}

// realPath asks a program where it really is, since a version manager's shim is slow and needs its own environment.
func realPath(t testing.TB, program string, args ...string) string {
	t.Helper()
	needShell(t, program)
	out, err := exec.Command(program, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return "'" + strings.TrimSpace(string(out)) + "'"
}

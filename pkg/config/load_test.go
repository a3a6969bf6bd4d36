package config

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"pawl/pkg/internal/testenv"
	"pawl/pkg/internal/textfile"
	"pawl/pkg/task"
)

func homeWith(t testing.TB, files testenv.Files) Home {
	home := Home(t.TempDir())
	files.Write(t, home.ConfigDir())
	return home
}

func mustLoad(t testing.TB, home Home) *Config {
	t.Helper()
	c, err := Load(home)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestMissingKeysTakeDefaults(t *testing.T) {
	home := homeWith(t, testenv.Files{
		"system.yaml": "{\n\t\"timeouts\": {\"agent\": \"2s\"},\n\t\"sandbox\": \"off\"\n}",
		"repos.yaml":  "repos:\n- {name: calc, path: ../calc, verify_cmd: true}\n",
		"drivers.yaml": "agents:\n  a: &a {driver: command, command: [bin/x, \"for x in y:\\n  pass\"], env: {N: 1}}\n" +
			"  b: {<<: *a, model: m}\nrouting: {simple_agents: [b], qa_for: []}\n",
	})
	c := mustLoad(t, home)
	if s := c.System; s.Timeouts.Agent != 2*time.Second || s.Timeouts.Verify != 10*time.Minute || s.TestParallel < 1 || s.Gate.MaxFiles != Defaults().Gate.MaxFiles {
		t.Errorf("system: %+v", s)
	}
	want := Repo{Name: "calc", Path: filepath.Join(filepath.Dir(home.Dir()), "calc"), VerifyCmd: "true", Weight: 1, Land: LandCommit, Push: PushNever}
	if got, _ := c.Repo("CALC"); !reflect.DeepEqual(got, want) {
		t.Errorf("repo: %+v", got)
	}
	if b := c.Drivers.Agents["b"]; b.Name != "b" || b.Env["N"] != "1" || b.Command[0] != home.join("bin", "x") {
		t.Errorf("agent: %+v", b)
	}
	r := c.Drivers.Routing
	if !r.Briefed("b") || r.Reviewed("b") || r.Pool(task.Spec{Kind: task.Feature})[0] != "b" || c.RequireSenior() == nil {
		t.Errorf("routing: %+v", r)
	}
	for reason, spec := range map[string]task.Spec{"kind is bugfix": {Kind: task.Bugfix}, "about 25 lines": {EstLines: 25},
		"2 files": {Files: []string{"a", "b"}}, "a small docs task": {Kind: task.Docs, EstLines: 24}} {
		if isComplex, got := r.Complex(spec); got != reason || isComplex == (spec.Kind == task.Docs) {
			t.Errorf("%+v: %v, %s", spec, isComplex, got)
		}
	}
}

func TestFaultsNameLineAndMend(t *testing.T) {
	const repo = "repos:\n  - name: a\n    path: /a\n    verify_cmd: x\n"
	const head = "repos:\n  - name: a\n"
	for _, c := range []struct {
		file, text string
		line       int
		says       string
	}{
		{"system", "\nmax_daily_comits: 3", 2, `did you mean "max_daily_commits"`},
		{"system", "gate:\n  max_file: 3", 2, `"max_files"`},
		{"system", "gate:\n\tmax_files: 3", 2, "with a tab"},
		{"system", "parallel: 1\nmax_attempts:\u00a02\nsandbox: off", 2, "no-break space"},
		{"system", "```yaml\nparallel: 1\n```", 1, "code fence"},
		{"system", "parallel: 1\nsandbox: \"off\nmax_attempts: 2\n", 2, "close every"},
		{"system", "parallel: 1\nsandbox off\nmax_attempts: 2\n", 2, "':'"},
		{"system", "{\n\"parallel\": 1,\n\"sandbox\": \"off\"\n\"max_attempts\": 2\n}", 4, "starts on line 1"},
		{"system", "parallel: 010", 1, "leading zero"},
		{"system", "parallel: 1.9", 1, "whole number"},
		{"system", "parallel: 0", 1, "1 or more"},
		{"system", "timeouts: {agent: 30}", 1, "unit"},
		{"system", "approval_ttl: 1d", 1, "72h"},
		{"system", "budget: {usd_per_day: NaN}", 1, "amount"},
		{"system", "sandbox: requierd", 1, `"required"`},
		{"system", "work_hours: 9-5", 1, "07:00-23:00"},
		{"system", "parallel: 1\nparallel: 2", 2, "line 1"},
		{"system", "parallel: 1\n---\nparallel: 2", 2, "second document"},
		{"system", "\ngate: {protected: ['[a']}", 2, "glob"},
		{"system", "gate:\n  protected:\n  - *.sql", 3, "single quotes"},
		{"system", "gate:\n  protected:\n  - *sql", 3, "single quotes"},
		{"system", "gate:\n  protected:\n  - !keep", 3, "single quotes"},
		{"system", "\nworkspace_dir: ~", 2, "bare ~"},
		{"system", "\nworkspace_dir: work", 2, "outside"},
		{"system", "\n# caf\xe9", 2, "UTF-8"},
		{"system", "parallel: 1\n\xff\xfea\x00", 2, "UTF-8"},
		{"system", strings.Repeat("#", textfile.MaxSize+1), 0, "1 MiB"},
		{"repos", head + `    path: "C:\temp\new"`, 3, "single quotes"},
		{"repos", head + `    path: "C:\Users\me"`, 3, "single quotes"},
		{"repos", head + `    verify_cmd: "call scripts\test.bat"`, 3, "single quotes"},
		{"repos", head + `    verify_cmd: "my tool" test`, 3, "single quotes"},
		{"repos", head + `    verify_cmd: echo a: b`, 3, "single quotes"},
		{"repos", head + `    verify_cmd: %X% test`, 3, "single quotes"},
		{"repos", head + `    verify_cmd: ! grep x y`, 3, "single quotes"},
		{"repos", head + `    verify_cmd: grep "a # b" y`, 3, "cut short"},
		{"repos", head + `    path: /code #2`, 3, "cut short"},
		{"repos", head + "    verify_cmd: \"x\n    path: /a\n  - name: b\n    verify_cmd: \"go test\"\n", 3, "close every"},
		{"drivers", "agents:\n  a:\n    command: [x, exec, -]\n", 3, "write it as '-'"},
		{"repos", head + "    path: /a", 2, "verify_cmd is missing"},
		{"repos", repo + "    copy: [a/../../x]", 5, "repo's root"},
		{"repos", repo + "    copy: .env", 5, "list"},
		{"repos", repo + "    land: merge", 5, "commit, approve, pr"},
		{"repos", repo + "    issue_label: a, b", 5, "one label"},
		{"system", "github: {allowed_owners: [acme/calc]}", 1, "the name alone"},
		{"repos", repo + "  - {name: A, path: /b, verify_cmd: x}", 5, "already named"},
		{"repos", repo + "  - {name: b, path: /a/, verify_cmd: x}", 5, "already listed"},
		{"drivers", "agents: {claude: {driver: claude}}\nsenior: [cluade]", 2, `"claude"`},
		{"drivers", "agents: {me: {driver: handoff}}\nsenior: [me]", 2, "person"},
		{"drivers", "agents:\n  a: {driver: command}", 2, "no program"},
		{"drivers", "agents:\n  a: {driver: agy, command: [\"C:\\new tools\\tool.exe\"]}", 2, "single quotes"},
		{"drivers", "agents:\n  a: {driver: agy, pass_env: [$KEY]}", 2, "name alone"},
		{"drivers", "routing: {complex_kinds: [featur]}", 1, `"feature"`},
	} {
		_, err := Load(homeWith(t, testenv.Files{c.file + ".yaml": c.text}))
		bad, ok := errors.AsType[*Error](err)
		if !ok || filepath.Base(bad.File) != c.file+".yaml" || bad.Line != c.line || !strings.Contains(bad.Error(), c.says) {
			t.Errorf("%.80q: want line %d and %q, got %v", c.text, c.line, c.says, err)
		}
	}
}

func TestInit(t *testing.T) {
	for _, installed := range [][]string{nil, {"opencode"}, {"opencode", "claude", "codex"}} {
		home := homeWith(t, testenv.Files{"system.yaml": "parallel: 7"})
		created, err := Init(home, installed)
		if again, _ := Init(home, nil); err != nil || len(created) != 3 || len(again) != 0 {
			t.Fatal(created, again, err)
		}
		c := mustLoad(t, home)
		if c.System.Parallel != 7 || len(c.Repos) != 0 || (c.RequireImplementer() == nil) != (installed != nil) {
			t.Errorf("%v: %+v", installed, c)
		}
		for _, name := range c.Drivers.Routing.ComplexAgents {
			if name == c.Drivers.Senior[0] {
				t.Errorf("%v: %s would review itself", installed, name)
			}
		}
	}
}

func TestFindHome(t *testing.T) {
	here := Home(t.TempDir())
	t.Chdir(here.Dir())
	t.Setenv("PAWL_HOME", "")
	expect := func(flag, base string) {
		t.Helper()
		if home, err := FindHome(flag); err != nil || filepath.Base(home.Dir()) != base || !filepath.IsAbs(home.Dir()) {
			t.Errorf("want %s, got %s, %v", base, home, err)
		}
	}
	expect("", "pawl")
	if _, err := Init(here, nil); err != nil {
		t.Fatal(err)
	}
	expect("", filepath.Base(here.Dir()))
	t.Setenv("PAWL_HOME", "env")
	expect("", "env")
	expect("flag", "flag")
}

func TestWorkHoursCrossMidnight(t *testing.T) {
	var w WorkHours
	if err := w.UnmarshalText([]byte("22:00-6:00")); err != nil {
		t.Fatal(err)
	}
	at := func(hour int) time.Time { return time.Date(2026, 1, 1, hour, 0, 0, 0, time.UTC) }
	if end, _ := w.End(at(23)); !end.Equal(at(30)) || !w.Contains(at(22)) || !w.Contains(at(5)) || w.Contains(at(6)) {
		t.Errorf("%v ends at %v", w, end)
	}
	if _, ends := (WorkHours{}).End(at(3)); ends || !(WorkHours{}).Contains(at(3)) {
		t.Error("always has an end")
	}
}

func TestAddThenRemoveKeepsTheFile(t *testing.T) {
	const block = "# mine\r\n\r\nrepos:\r\n- name: a  # first\r\n  path: /a\r\n\r\n  verify_cmd: x\r\n\r\n# the end\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(block)
	added := Repo{Name: "new", Path: "/my código #2", VerifyCmd: `! a && echo "b: c" '*' .venv\test`, Copy: []string{".env"}}
	for text, exact := range map[string]bool{
		block: true, wide: true, "\ufeff" + block: true, firstRepos(): true,
		"": false, "# only": false, "repos: [] # none\n": false, "repos:": false, "repos: null\n": false, "{}": false, `{"repos": []}`: false,
		"{\n \"repos\": [\n  {\"name\": \"a\", \"path\": \"/a\", \"verify_cmd\": \"x ]}\", \"copy\": [\"b\"]}\n ]\n}": false,
		"repos: [{name: a, path: /a, verify_cmd: x}] # [note]":                                                        false,
	} {
		home := homeWith(t, testenv.Files{"repos.yaml": text})
		count := len(mustLoad(t, home).Repos)
		if err := AddRepo(home, added); err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		if repos := mustLoad(t, home).Repos; len(repos) != count+1 || repos[count].VerifyCmd != added.VerifyCmd {
			t.Errorf("%q: %+v", text, repos)
		}
		if AddRepo(home, added) == nil || RemoveRepo(home, "absent") == nil {
			t.Errorf("%q: a wrong edit was accepted", text)
		}
		err := RemoveRepo(home, "NEW")
		data, _ := os.ReadFile(home.ReposFile())
		if err != nil || len(mustLoad(t, home).Repos) != count || exact && string(data) != text {
			t.Errorf("%q became %q: %v", text, data, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("repos:\n- &a {name: a, path: /a, verify_cmd: x}\n- <<: *a\n")
	f.Add(`{"repos": [{"name": "a", "copy": ["b"]}]}`)
	f.Add("repos: &a\n")
	f.Fuzz(func(t *testing.T, text string) {
		var list allowlist
		d, err := parseDocument("f", textfile.File{Text: text})
		if err == nil {
			err = d.decodeInto(&list)
		}
		if bad, ok := errors.AsType[*Error](err); err != nil && (!ok || bad.Mend == "") {
			t.Fatalf("no mend: %v", err)
		}
		if err == nil {
			for draft := range d.withEntry(Repo{Name: "x"}) {
				listsExactly(draft, nil)
			}
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	home := Home(b.TempDir())
	if _, err := Init(home, []string{"claude"}); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		readExamples() // every process pays for this once
		mustLoad(b, home)
	}
}

func TestOnlyAChangeOfMeaningOutdates(t *testing.T) {
	home := Home(t.TempDir())
	if _, err := Init(home, []string{"opencode", "claude"}); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(home)
	if err != nil {
		t.Fatal(err)
	}
	for text, outdated := range map[string]bool{"# A comment.\n": false, "parallel: 2\n": true, "lanes: 2\n": true} {
		if err := os.WriteFile(home.SystemFile(), []byte(text), 0o600); err != nil || loaded.Outdated() != outdated {
			t.Errorf("%q: want %t (%v)", text, outdated, err)
		}
	}
}

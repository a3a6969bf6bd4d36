package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pawl/pkg/internal/testenv"
	"pawl/pkg/proc"
)

// world is a user's home with Pawl's home, a checkout and the workspaces in it.
type world struct {
	t          testing.TB
	root, home string
	box        *Box
	policy     Policy
}

func newWorld(t testing.TB, parent string, files testenv.Files) *world {
	root, err := os.MkdirTemp(parent, "sandbox-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := os.RemoveAll(root); err != nil {
			t.Error(err)
		}
	})
	w := &world{t: t, root: root, home: filepath.Join(root, "my user")}
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "NPM_CONFIG_USERCONFIG", "CARGO_HOME", "GOPATH", "GOMODCACHE"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", w.home)
	testenv.Files{"pawl/config": "private", "repo/file": "private", "slots/one/.keep": "", "slots/two/file": "private"}.Write(t, w.home)
	files.Write(t, w.home)
	w.policy = Policy{Workspace: w.path("slots/one"), Cache: w.path("slots/cache")}
	if w.box, err = New(Options{Mode: Required, Hidden: []string{w.path("pawl"), w.path("repo"), w.path("slots")}}); err != nil {
		testenv.Skip(t, err.Error())
	}
	return w
}

// everywhere runs a test with the user's home under /tmp, which the sandbox empties, and outside it.
func everywhere(t *testing.T, files testenv.Files, test func(*testing.T, *world)) {
	for _, parent := range []string{"/tmp", "/var/tmp"} {
		t.Run(parent, func(t *testing.T) { test(t, newWorld(t, parent, files)) })
	}
}

func (w *world) path(name string) string { return filepath.Join(w.home, name) }

func (w *world) run(spec proc.Spec) (string, bool) {
	w.t.Helper()
	output := proc.NewTail(4000)
	spec.Stdout, spec.Stderr = output, output
	spec, err := w.box.Confine(spec, w.policy)
	if err != nil {
		w.t.Fatal(err)
	}
	result, err := proc.Run(w.t.Context(), spec)
	if err != nil || strings.HasPrefix(output.String(), "bwrap:") {
		w.t.Fatal(err, output)
	}
	return output.String(), result.Exit == 0
}

func (w *world) must(commands ...string) {
	w.t.Helper()
	for _, command := range commands {
		if output, ok := w.run(proc.Spec{Shell: command}); !ok {
			w.t.Errorf("failed: %s\n%s", command, output)
		}
	}
}

func (w *world) link(target, name string) {
	if err := os.Symlink(target, name); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) program(path, script string) {
	testenv.Files{filepath.Base(path): "#!/bin/sh\n" + script}.Write(w.t, filepath.Dir(path))
	if err := os.Chmod(path, 0o755); err != nil {
		w.t.Fatal(err)
	}
}

func TestOnlyTheWorkspaceAndCacheTakeWrites(t *testing.T) {
	everywhere(t, nil, func(t *testing.T, w *world) {
		w.must(`touch made "$XDG_CACHE_HOME" && mktemp && grep -q 'CapEff:.0*$' /proc/self/status`)
		w.run(proc.Spec{Shell: `touch ~/made ~/pawl/made ~/repo/made ~/slots/two/made ~/../made`})
		for name, want := range map[string]bool{
			"slots/one/made": true, "slots/cache/xdg": true,
			"made": false, "pawl/made": false, "repo/made": false, "slots/two/made": false, "../made": false,
		} {
			if exists(w.path(name)) != want {
				t.Errorf("%s: want written = %v", name, want)
			}
		}
	})
}

func TestHiddenFoldersAndCredentialsCannotBeRead(t *testing.T) {
	files := testenv.Files{
		".ssh/id": "private", ".netrc": "private", ".config/gh/hosts.yml": "private", ".codex/auth.json": "private",
		"dotfiles/aws/credentials": "private", ".npmrc": "fund=false\n_authToken=private\n", "notes": "public",
	}
	everywhere(t, files, func(_ *testing.T, w *world) {
		w.link("dotfiles/aws", w.path(".aws"))
		w.must(`grep public ~/notes`, `grep fund ~/.npmrc`, `! grep -Rl private ~`, `test -z "$(ls -A /run)"`,
			fmt.Sprintf("test ! -e /proc/%d", os.Getpid()))
	})
}

func TestPolicyShowsThroughHiddenFolders(t *testing.T) {
	files := testenv.Files{"repo/objects/pack": "x", ".codex/config": "x", ".npmrc": "_authToken=private"}
	everywhere(t, files, func(t *testing.T, w *world) {
		w.policy.Readable = []string{w.path("repo/objects"), w.path(".codex/config"), w.path(".npmrc"), w.path("absent")}
		w.policy.Writable = []string{w.path(".codex")}
		w.must(`cat ~/repo/objects/pack && ! touch ~/repo/objects/x && ! cat ~/repo/file`,
			`touch ~/.codex/state && cat ~/.codex/config && ! touch ~/.codex/config`, `grep private ~/.npmrc`)
		if !exists(w.path(".codex/state")) {
			t.Error("the agent's state was not kept")
		}
	})
}

func TestALinkInAWritableFolderOpensNothing(t *testing.T) {
	everywhere(t, testenv.Files{".ssh/id": "private", ".codex/x": ""}, func(_ *testing.T, w *world) {
		w.link(w.path(".ssh/id"), w.path(".codex/config"))
		w.policy.Writable, w.policy.Readable = []string{w.path(".codex")}, []string{w.path(".codex/config")}
		w.must(`! grep private ~/.ssh/id ~/.codex/config`)
	})
}

func TestTheProgramAndToolchainAreVisibleWhereverTheyAre(t *testing.T) {
	everywhere(t, nil, func(t *testing.T, w *world) {
		w.program(w.path("pawl/agent"), `tool && ! cat ~/pawl/config`)
		w.link("agent", w.path("pawl/alias"))
		w.program(w.root+"/kit-1/lib/real", "true")
		w.program(w.root+"/kit-1/bin/tool", `exec "${0%/*}/../lib/real"`)
		w.link("kit-1", w.root+"/kit")
		t.Setenv("PATH", w.root+"/kit/bin:"+os.Getenv("PATH"))
		if output, ok := w.run(proc.Spec{Path: w.path("pawl/alias")}); !ok {
			t.Error(output)
		}
		w.must(`"` + w.path("pawl/agent") + `" --flag`)
		if _, err := w.box.Confine(proc.Spec{Path: "no-such-program"}, w.policy); !errors.Is(err, proc.ErrNotFound) {
			t.Error(err)
		}
	})
}

func TestAWorkspaceMayBeNamedThroughALink(t *testing.T) {
	everywhere(t, nil, func(t *testing.T, w *world) {
		w.link(w.path("slots"), w.root+"/short")
		w.policy.Workspace = w.root + "/short/one"
		if w.must("touch made"); !exists(w.path("slots/one/made")) {
			t.Error("not written")
		}
	})
}

func TestNetworkIsOnlyTheCallsOwnLoopbackUnlessAllowed(t *testing.T) {
	testenv.Need(t, "/usr/bin/python3")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	const python = `/usr/bin/python3 -c "from socket import *; %s"`
	reach := fmt.Sprintf(python, fmt.Sprintf("create_connection(('127.0.0.1', %d))", listener.Addr().(*net.TCPAddr).Port))
	w := newWorld(t, "/tmp", nil)
	w.must("! "+reach, fmt.Sprintf(python, "s = create_server(('127.0.0.1', 0)); create_connection(s.getsockname())"))
	w.policy.Network = true
	w.must(reach)
}

func TestAMissingOrBrokenSandboxIsExplained(t *testing.T) {
	broken := t.TempDir()
	(&world{t: t}).program(broken+"/bwrap", "echo 'uid map: Permission denied' >&2; exit 1")
	for path, want := range map[string]string{t.TempDir(): "install the bubblewrap package", broken: "uid map: Permission denied"} {
		t.Setenv("PATH", path)
		if box, err := New(Options{}); err != nil || box.Active() || !strings.Contains(box.Describe(), want) {
			t.Errorf("auto: %v, %s", err, box.Describe())
		}
		if _, err := New(Options{Mode: Required}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("required: %v", err)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	crowded := testenv.Files{".netrc": "", ".claude.json": "", ".bash_history": "", ".npmrc": "_authToken=x"}
	for name := range strings.FieldsSeq(".ssh .gnupg .aws .kube .docker .mozilla .claude .codex .config/gh .config/gcloud .config/Code") {
		crowded[name+"/file"] = ""
	}
	for _, c := range []struct {
		name    string
		mode    Mode
		network bool
		files   testenv.Files
	}{{"off", Off, true, nil}, {"agent", Auto, true, nil}, {"check", Auto, false, nil}, {"check-15-credentials", Auto, false, crowded}} {
		b.Run(c.name, func(b *testing.B) {
			w := newWorld(b, "/var/tmp", c.files)
			w.box, _ = New(Options{Mode: c.mode, Hidden: w.box.hidden})
			w.policy.Network = c.network
			for b.Loop() {
				w.run(proc.Spec{Path: "true"})
			}
		})
	}
}

func BenchmarkDescribe(b *testing.B) {
	for b.Loop() {
		box, _ := New(Options{})
		box.Describe()
	}
}

// Package realcli lets a test run the real agent CLIs where they can reach nothing but a scripted model:
// in a network namespace with only loopback, with an empty environment, a scratch home and a dummy key.
//
//	func TestSomething(t *testing.T) {
//		if !realcli.Enter(t) {
//			return
//		}
//		server := modelserver.Start(t, script)
//		entry := realcli.Entry(t, "claude", server)
package realcli

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pawl/pkg/config"
	"pawl/pkg/internal/modelserver"
	"pawl/pkg/internal/testenv"
)

const (
	// KeyVariable holds Key inside the namespace.
	KeyVariable = "SCRIPTED_MODEL_KEY"
	// Key is the dummy key.
	Key = "dummy-" + "key-for-a-scripted-model"

	folderVariable = "PAWL_TEST_AGENTS" // the folder that .ci/agents installed into
	insideVariable = "PAWL_TEST_ISOLATED"
)

// Drivers names the CLIs that .ci/agents installs.
var Drivers = []string{"opencode", "claude", "codex", "copilot", "gemini"}

// Inside reports whether this process is the copy that Enter started.
func Inside() bool { return os.Getenv(insideVariable) == "1" }

// Enter runs the calling top-level test again inside the namespace, passes on its outcome and returns false.
// In that copy it returns true. The copy's environment also has the given NAME=value pairs.
func Enter(t *testing.T, env ...string) bool {
	t.Helper()
	if Inside() {
		requireLoopbackOnly(t)
		return true
	}
	folder := os.Getenv(folderVariable)
	if folder == "" || runtime.GOOS != "linux" {
		testenv.Skip(t, "needs Linux, and "+folderVariable+" naming the folder that .ci/agents installed into")
	}
	testenv.Need(t, "bwrap", "node", "git", "rg")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	pattern := "^" + regexp.QuoteMeta(t.Name()) + "$"
	if _, subtests, found := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); found {
		pattern += "/" + subtests
	}
	cmd := exec.CommandContext(t.Context(), "bwrap", "--dev-bind", "/", "/", "--proc", "/proc", "--unshare-net", "--unshare-pid",
		"--die-with-parent", self, "-test.v", "-test.run", pattern)
	cmd.Env = append([]string{
		insideVariable + "=1", folderVariable + "=" + folder, KeyVariable + "=" + Key, "HOME=" + t.TempDir(), "PATH=" + searchPath(folder),
	}, env...)
	cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
	if err := cmd.Run(); err != nil {
		t.Errorf("inside the namespace: %v", err)
	}
	return false
}

// searchPath puts the pinned CLIs ahead of any others that the machine has.
func searchPath(folder string) string {
	folders := []string{filepath.Join(folder, "bin")}
	for _, program := range []string{"node", "git", "rg", "bwrap", "sh"} {
		if path, err := exec.LookPath(program); err == nil && !slices.Contains(folders, filepath.Dir(path)) {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return strings.Join(folders, string(os.PathListSeparator))
}

func requireLoopbackOnly(t testing.TB) {
	t.Helper()
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Fatalf("refusing to run a real CLI: the network interface %s is up", i.Name)
		}
	}
}

// Entry returns the drivers.yaml entry that points a real CLI at a scripted model. It works only after Enter.
func Entry(t testing.TB, driver string, server *modelserver.Server) config.Agent {
	t.Helper()
	if !Inside() {
		t.Fatal("call realcli.Enter first")
	}
	entry := config.Agent{
		Name:     driver,
		Driver:   driver,
		Command:  []string{filepath.Join(os.Getenv(folderVariable), "bin", driver)},
		Provider: config.Provider{BaseURL: server.URL + "/v1", APIKeyEnv: KeyVariable},
	}
	switch driver {
	case "opencode":
		entry.Model = "scripted"
	case "claude":
		entry.Model, entry.Provider.BaseURL = "sonnet", server.URL
	case "codex":
		entry.Model = "gpt-5.5"
	case "copilot":
		entry.Model, entry.Env = "gpt-4.1", map[string]string{"COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "200000"}
	case "gemini":
		entry.Model, entry.Provider.BaseURL = "gemini-2.5-pro", server.URL
	default:
		t.Fatalf("no real CLI for the driver %q", driver)
	}
	return entry
}

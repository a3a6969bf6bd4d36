//go:build unix

package sandbox

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pawl/pkg/internal/testenv"
)

func TestRestrictedAccountScript(t *testing.T) {
	testenv.Need(t, "pwsh")
	script, _ := filepath.Abs("../../scripts/setup-restricted-account.ps1")
	home, folder := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	t.Setenv("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
	for _, c := range []struct {
		args    []string
		want    string
		changes int
	}{
		{[]string{folder}, "DID /grant *S-1:(OI)(CI)M", 3},
		{[]string{folder, "-Dry"}, "Create a standard local account", 0},
		{[]string{folder, "Runs Pawl and its agents"}, "DID join", 2},
		{[]string{folder, "Someone else's"}, "did not make it", 0},
		{[]string{home}, "holds your profile", 0},
	} {
		args := append([]string{"-NoProfile", "-NonInteractive", "-File", "testdata/account.ps1", script}, c.args...)
		output, err := exec.Command("pwsh", args...).CombinedOutput()
		if err != nil || !strings.Contains(string(output), c.want) || strings.Count(string(output), "DID ") != c.changes {
			t.Errorf("%q: %v\n%s", c.args, err, output)
		}
	}
}

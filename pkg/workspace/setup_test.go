package workspace_test

import (
	"strings"
	"testing"

	"pawl/pkg/workspace"
)

func TestASetupThatWritesOutsideTheRepoNamesTheSandbox(t *testing.T) {
	for output, want := range map[string]bool{"mkdir .rustup/tmp: Read-only file system": true, "pnpm: not found": false} {
		if text := (&workspace.SetupError{Output: output}).Error(); strings.Contains(text, "sandbox: off") != want {
			t.Errorf("got %q", text)
		}
	}
}

//go:build !windows

package workspace_test

import (
	"strings"
	"testing"

	"pawl/pkg/config"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/sandbox"
	"pawl/pkg/workspace"
)

func TestASetupThatWritesOutsideTheRepoNamesTheSandbox(t *testing.T) {
	for output, want := range map[string]bool{"mkdir .rustup/tmp: Read-only file system": true, "pnpm: not found": false} {
		if text := (&workspace.SetupError{Output: output}).Error(); strings.Contains(text, "sandbox: off") != want {
			t.Errorf("got %q", text)
		}
	}
}

func TestOnlyItsOwnSignsBlameTheNetwork(t *testing.T) {
	box := must(sandbox.New(sandbox.Options{}))
	if !box.Active() {
		t.Skip("needs a sandbox: " + box.Describe())
	}
	site := must(workspace.NewShared(config.Defaults(), box, nil, nil).Open(t.Context(), config.Repo{Path: testenv.NewRepo(t, nil).Dir}))
	defer site.Close()
	for output, want := range map[string]bool{
		"getaddrinfo ENOTFOUND a.invalid": true, "java.net.UnknownHostException": true, "ModuleNotFoundError: a": false, "FileNotFoundError": false,
	} {
		if got := site.Lab.Suspect(output); got.Sure != want {
			t.Errorf("%s: %+v", output, got)
		}
	}
}

package eval

import (
	"context"
	"strings"
	"testing"

	"pawl/pkg/config"
	"pawl/pkg/gate"
	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/workspace"
)

// overlays keeps what a trial would lay over its commit.
type overlays map[string]workspace.Overlay

func (o overlays) Verify(_ context.Context, trial workspace.Trial) (workspace.Outcome, error) {
	for _, file := range trial.Overlay {
		o[file.Path] = file
	}
	return workspace.Outcome{}, nil
}

func TestHiddenTestsReplaceTheAttemptsOwnAndKeepItsProgram(t *testing.T) {
	rust := func(body, test string) string {
		return "pub fn two() -> u8 { " + body + " }\n\n#[test]\nfn " + test + "() { assert_eq!(two(), 2); }\n"
	}
	r := testenv.NewRepo(t, testenv.Files{"src/lib.rs": "pub fn two() -> u8 { 3 }\n", "tests/common.rs": "// old\n"})
	base := git.Hash(r.Git("rev-parse", "HEAD"))
	fixed := git.Hash(r.Commit("Fix two", testenv.Files{"src/lib.rs": rust("2", "hidden")}))
	attempt := git.Hash(r.Commit("Attempt", testenv.Files{"src/lib.rs": rust("1 + 1", "own"), "tests/common.rs": "// edited\n", "tests/more.rs": "\n"}))
	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	fix, err := readFix(t.Context(), &gate.Gate{Repo: repo, Rules: config.Defaults().Gate}, git.Step{Commit: fixed, Parent: base})
	if err != nil || fix == nil {
		t.Fatal(fix, err)
	}
	laid := overlays{}
	if _, err := fix.Test(t.Context(), repo, laid, base, attempt); err != nil {
		t.Fatal(err)
	}
	if lib := string(laid["src/lib.rs"].Data); !strings.Contains(lib, "1 + 1") || !strings.Contains(lib, "fn hidden") || strings.Contains(lib, "fn own") {
		t.Errorf("src/lib.rs is %q", lib)
	}
	if !strings.HasPrefix(string(laid["tests/common.rs"].Data), "// old") || !laid["tests/more.rs"].Delete {
		t.Errorf("%+v", laid)
	}
}

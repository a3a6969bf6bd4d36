package scaffold

import (
	"os"
	"strings"
	"testing"

	"pawl/pkg/internal/testenv"
	"pawl/pkg/proc"
	"pawl/pkg/stack"
)

func TestEachStackPassesItsDetectedCommands(t *testing.T) {
	for kind, need := range map[string]struct{ program, passed string }{"go": {"go", "ok "}, "python": {"python3", "Ran 1 test"}, "node": {"npm", "pass 1"}} {
		t.Run(kind, func(t *testing.T) {
			testenv.Need(t, need.program)
			dir, output := t.TempDir(), proc.NewTail(4096)
			if err := Write(dir, "My-App.2", kind); err != nil {
				t.Fatal(err)
			}
			found, _ := stack.Detect(dir)
			env := append(os.Environ(), "PIP_NO_INDEX=1", "npm_config_offline=true", "GOPROXY=off")
			if result, err := proc.Run(t.Context(), proc.Spec{Shell: found.Setup, Dir: dir, Env: env, Stdout: output, Stderr: output}); err != nil || result.Exit != 0 {
				if strings.Contains(output.String(), "ensurepip") {
					testenv.Skip(t, "needs Python's venv module")
				}
				t.Fatalf("%s: %v\n%s", found.Setup, err, output)
			}
			result, err := proc.Run(t.Context(), proc.Spec{Shell: found.Verify, Dir: dir, Env: env, Stdout: output, Stderr: output})
			if err != nil || result.Exit != 0 || !strings.Contains(output.String(), need.passed) {
				t.Errorf("%s: %v\n%s", found.Verify, err, output)
			}
		})
	}
}

func TestNames(t *testing.T) {
	for name, valid := range map[string]bool{"a": true, "my-app.js": true, "console": true, "": false, "-a": false, "a b": false, "a/b": false, "NUL": false, "a.git": false, "é": false} {
		if err := CheckName(name); (err == nil) != valid {
			t.Errorf("%q: %v", name, err)
		}
	}
}

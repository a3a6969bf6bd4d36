package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pawl/pkg/internal/testenv"
)

func TestAJobThatCannotOpenItsHomeIsPushed(t *testing.T) {
	program, _ := exec.LookPath("pawl")
	for file, want := range map[string]string{"config/system.yaml": "system.yaml", "data/pawl.db": "pawl.db", "state/schedule.env": "schedule.env:1"} {
		pushes := make(chan string, 10)
		ntfy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			pushes <- r.URL.Path + " " + string(body)
		}))
		defer ntfy.Close()
		w := testenv.NewWorld(t)
		w.Set("system", "notify: {ntfy: '"+ntfy.URL+"/topic'}")
		plan := func() error {
			job := exec.Command(program, "schedule", "job", "plan", "--home", w.Home)
			job.Env = []string{"HOME=" + w.Root, "PATH=" + w.Root} // no desktop
			return job.Run()
		}
		if err := plan(); err != nil || len(pushes) > 0 {
			t.Fatal(err)
		}
		testenv.Files{file: strings.Repeat("[ damaged ", 100)}.Write(t, w.Home)
		if first, second := plan(), plan(); first == nil || second == nil || len(pushes) != 1 {
			t.Fatalf("%s: %d pushes", file, len(pushes))
		}
		if push := <-pushes; !strings.HasPrefix(push, "/topic ") || !strings.Contains(push, want) {
			t.Errorf("%s: %s", file, push)
		}
	}
}

func TestCompletionInRealShells(t *testing.T) {
	w := testenv.NewWorld(t)
	for shell, args := range map[string][]string{
		"bash": {"--norc", "-c", `eval "$(pawl completion bash)"; COMP_LINE=$LINE COMP_POINT=${#LINE}; _pawl; echo "${COMPREPLY[@]}"`},
		"fish": {"--no-config", "-c", `pawl completion fish | source; complete -C "$LINE"`},
		"zsh": {"-f", "-c", `compdef() {}; compadd() { echo ${(P)2} }; eval "$(pawl completion zsh)"
			words=("${(@s: :)LINE}"); CURRENT=$#words; PREFIX=$words[-1]; _pawl`},
		"pwsh": {"-NoProfile", "-Command", `pawl completion powershell | Out-String | Invoke-Expression
			(TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText`},
	} {
		t.Run(shell, func(t *testing.T) {
			testenv.Need(t, shell)
			for line, want := range map[string]string{"pawl sch": "schedule", "pawl --home x schedule print --ou": "--out", "pawl run --repo ": "calc"} {
				run := exec.Command(shell, args...)
				run.Env = []string{"HOME=" + w.Root, "PATH=" + os.Getenv("PATH"), "PAWL_HOME=" + w.Home, "LINE=" + line,
					"POWERSHELL_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
				if output, err := run.Output(); err != nil || strings.TrimSpace(string(output)) != want {
					t.Errorf("%q: %v: %s", line, err, output)
				}
			}
		})
	}
}

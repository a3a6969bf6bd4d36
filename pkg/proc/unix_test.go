//go:build unix

package proc

import (
	"context"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func alive(pid int) bool {
	return slices.ContainsFunc(listProcesses(0, "unused"), func(p process) bool { return p.pid == pid })
}

func TestSignalIsReportedAsAShellWould(t *testing.T) {
	if result, _ := mustRun(t, Spec{Shell: "kill -9 $$"}); result.Exit != 137 || result.End != Exited {
		t.Fatalf("%+v", result)
	}
}

type cancelOnWrite struct {
	strings.Builder
	cancel func()
}

func (w *cancelOnWrite) Write(data []byte) (int, error) {
	w.cancel()
	return w.Builder.Write(data)
}

func TestTermComesFirstAndACleanExitIsStillNoSuccess(t *testing.T) {
	defer func(usual time.Duration) { stopGrace = usual }(stopGrace)
	stopGrace = time.Minute // a busy machine may not run the trap within the usual one
	for name, run := range map[string]func(context.Context, Spec) (Result, error){"Run": Run, "Plain": Plain} {
		ctx, cancel := context.WithCancel(t.Context())
		output := &cancelOnWrite{cancel: cancel}
		result, err := run(ctx, Spec{Shell: `trap 'echo bye; exit 0' TERM; echo up; while :; do sleep 0.01; done`, Stdout: output})
		if err != nil || result.End != Cancelled || result.Exit == 0 || output.String() != "up\nbye\n" {
			t.Errorf("%s: %+v, %v, %q", name, result, err, output.String())
		}
	}
}

func TestPlainLeavesAHelperRunningAndDoesNotWaitForIt(t *testing.T) {
	file := victimFile(t)
	var output strings.Builder
	spec := self("spawn:detached", file, "say:done")
	spec.Stdout = &output
	if _, err := Plain(t.Context(), spec); err != nil {
		t.Fatal(err)
	}
	pid := awaitVictim(file)
	if pid == 0 || !alive(pid) {
		t.Fatal("the helper is gone")
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
	if output.String() != "done\n" {
		t.Fatalf("output %q", output.String())
	}
}

func TestADaemonCaughtInTheMiddleOfStartingIsEnded(t *testing.T) {
	if _, err := os.Stat("/usr/bin/setsid"); err != nil {
		t.Skip("needs setsid")
	}
	for range 100 {
		mustRun(t, Spec{Shell: "/usr/bin/setsid sleep 30 &"})
	}
	for _, p := range listProcesses(0, ownMark()) {
		if p.marked {
			t.Errorf("process %d survived", p.pid)
		}
	}
}

func BenchmarkTrue(b *testing.B) {
	spec := Spec{Path: "true", Stdout: NewTail(100), Stderr: NewTail(100)}
	for name, run := range map[string]func(context.Context, Spec) (Result, error){"Run": Run, "Plain": Plain} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := run(b.Context(), spec); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

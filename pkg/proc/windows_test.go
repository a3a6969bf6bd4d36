//go:build windows

package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"

	"pawl/pkg/internal/testenv"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

func alive(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	event, _ := windows.WaitForSingleObject(process, 0)
	return event != windows.WAIT_OBJECT_0
}

// shim returns a Spec that finds an npm-style shim of the test binary on PATH, in a folder with a space.
func shim(t *testing.T, steps ...string) Spec {
	spec := self(steps...)
	dir := filepath.Join(t.TempDir(), "Pat Doe")
	testenv.Files{"agent.cmd": "@\"" + spec.Path + "\" %*\r\n"}.Write(t, dir)
	spec.Path, spec.Env = "agent", append(spec.Env, "Path="+dir+";"+os.Getenv("PATH"))
	return spec
}

func TestShimGetsItsArguments(t *testing.T) {
	args := []string{"plain", "two words", "a&b", "(x,y)"}
	if _, output := mustRun(t, shim(t, append([]string{"args"}, args...)...)); output != fmt.Sprintf("%q", args) {
		t.Fatal(output)
	}
}

func TestShimGetsALongPromptByteForByte(t *testing.T) {
	prompt := strings.Repeat("say \"hi\" & %PATH%\r\nñ\n", 10000)
	spec := shim(t, "cat", "exit:7")
	spec.Stdin = strings.NewReader(prompt)
	if result, output := mustRun(t, spec); output != prompt || result.Exit != 7 {
		t.Fatalf("%+v, %d of %d bytes", result, len(output), len(prompt))
	}
}

func TestShimRefusesALineBreak(t *testing.T) {
	if _, err := Run(t.Context(), shim(t, "say:a\nb")); err == nil || !strings.Contains(err.Error(), "line break") {
		t.Fatal(err)
	}
}

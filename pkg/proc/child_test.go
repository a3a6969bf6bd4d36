package proc

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const childVariable = "PROC_TEST_CHILD"

// TestMain makes the test binary a child that performs its arguments in order.
func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	perform(os.Args[1:])
	syscall.Exit(0)
}

func perform(steps []string) {
	for i, step := range steps {
		verb, value, _ := strings.Cut(step, ":")
		number, _ := strconv.Atoi(value)
		rest := steps[i+1:]
		switch verb {
		case "say":
			fmt.Println(value)
		case "warn":
			fmt.Fprintln(os.Stderr, value)
		case "env":
			fmt.Println(os.Getenv(value))
		case "args":
			fmt.Printf("%q", rest)
			return
		case "cat":
			_, _ = io.Copy(os.Stdout, os.Stdin)
		case "flood":
			_, _ = os.Stdout.Write(make([]byte, number))
		case "sleep":
			time.Sleep(time.Duration(number) * time.Millisecond)
		case "stubborn":
			signal.Ignore(syscall.SIGTERM)
		case "exit":
			syscall.Exit(number)
		case "victim":
			_ = os.WriteFile(value+".new", []byte(strconv.Itoa(os.Getpid())), 0o600)
			_ = os.Rename(value+".new", value)
			time.Sleep(time.Minute)
		case "spawn": // spawn:HOW FILE leaves a stubborn grandchild that holds the pipes
			spawn(value, rest[0])
			perform(rest[1:])
			return
		case "run":
			_, _ = Run(context.Background(), self(rest...))
			return
		}
	}
}

func spawn(how, file string) {
	spec := self("stubborn", "victim:"+file)
	grandchild := exec.Command(spec.Path, spec.Args...)
	grandchild.Stdin, grandchild.Stdout, grandchild.Stderr = os.Stdin, os.Stdout, os.Stderr
	if strings.Contains(how, "detached") {
		grandchild.SysProcAttr = detached()
	}
	if strings.Contains(how, "unmarked") {
		grandchild.Env = []string{childVariable + "=1"}
	}
	if grandchild.Start() == nil {
		awaitVictim(file)
	}
}

func self(steps ...string) Spec {
	path, _ := os.Executable()
	return Spec{Path: path, Args: steps, Env: append(os.Environ(), childVariable+"=1")}
}

func eventually(condition func() bool) bool {
	for began := time.Now(); time.Since(began) < 30*time.Second; time.Sleep(5 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

// awaitVictim returns the id of the process that writes the file, or 0.
func awaitVictim(file string) (pid int) {
	eventually(func() bool {
		text, _ := os.ReadFile(file)
		pid, _ = strconv.Atoi(string(text))
		return pid != 0
	})
	return pid
}

func victimFile(t *testing.T) string { return filepath.Join(t.TempDir(), "pid") }

func mustRun(t *testing.T, spec Spec) (Result, string) {
	t.Helper()
	var output strings.Builder
	spec.Stdout, spec.Stderr = &output, &output
	result, err := Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return result, output.String()
}

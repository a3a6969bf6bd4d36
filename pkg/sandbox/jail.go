package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"pawl/pkg/proc"
)

const probeTimeout = 10 * time.Second

var errOff = errors.New("system.yaml has sandbox: off")

// jail is the platform's sandbox program.
type jail struct {
	name, program string
	// base holds the rules for the system's own folders.
	base []rule
	// temp is the child's temporary folder, if it is not the user's.
	temp string
	// args returns the arguments that come before the child's program.
	args func(rules []rule, dir string, network bool) []string
}

func findJail() (*jail, error) {
	switch runtime.GOOS {
	case "linux":
		program, err := exec.LookPath("bwrap")
		if err != nil {
			return nil, errors.New("bwrap is not on PATH: install the bubblewrap package")
		}
		base := []rule{{path: "/tmp", access: private}, {path: "/run", access: private}}
		found := &jail{name: "bubblewrap", program: program, base: base, temp: "/tmp", args: bubblewrapArgs}
		return found.probe("allow it to create user namespaces (docs/security.md says how)")
	case "darwin":
		base := []rule{{path: "/tmp", access: writable}, {path: os.TempDir(), access: writable}}
		found := &jail{name: "sandbox-exec", program: "/usr/bin/sandbox-exec", base: base, args: seatbeltArgs}
		return found.probe("run Pawl outside any other sandbox")
	}
	return nil, errors.New("this system has no file or network sandbox: " +
		"run Pawl in WSL 2, or under the account that scripts/setup-restricted-account.ps1 makes")
}

// probe returns the jail if it can start a child here.
func (j *jail) probe(mend string) (*jail, error) {
	output := proc.NewTail(1000)
	args := append(j.args(nil, "/", false), "/bin/sh", "-c", ":")
	result, err := proc.Plain(context.Background(), proc.Spec{Path: j.program, Args: args, Dir: "/", Stderr: output, Timeout: probeTimeout})
	if err == nil && result.Exit != 0 {
		err = fmt.Errorf("exit %d: %s", result.Exit, strings.Join(strings.Fields(output.String()), " "))
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not work here [%w]: %s", j.name, err, mend)
	}
	return j, nil
}

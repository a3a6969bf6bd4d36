//go:build unix

package schedule

import (
	"context"
	"os"
	"runtime"
	"time"

	"pawl/pkg/proc"
)

// awakeDelay spares a short command the extra process.
var awakeDelay = 5 * time.Second

// systemdMark exists when the machine was started by systemd.
var systemdMark = "/run/systemd/system"

func stayAwake(ctx context.Context) {
	select {
	case <-ctx.Done():
		return
	case <-time.After(awakeDelay):
	}
	if runtime.GOOS == "darwin" {
		_, _ = proc.Run(ctx, proc.Spec{Path: "caffeinate", Args: []string{"-i"}, Env: os.Environ()})
		return
	}
	// Outside a desktop login, systemd may grant only the second.
	for _, what := range []string{"--what=idle:sleep", "--what=idle"} {
		if exists(systemdMark) {
			args := []string{what, "--who=Pawl", "--why=Working on tasks", "sleep", "infinity"}
			_, _ = proc.Run(ctx, proc.Spec{Path: "systemd-inhibit", Args: args, Env: os.Environ()})
		}
	}
}

// keptBySystem is false here: a job gets nothing from a shell's profile.
func keptBySystem(string) bool { return false }

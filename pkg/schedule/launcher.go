package schedule

import (
	"bytes"
	"context"
	"debug/pe"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/proc"
)

// Windows gives a console program a window before it can object. So a task starts the launcher, a copy of pawl.exe
// marked as a GUI program, which starts the real one with no window. An upgrade of the real one needs no new copy.
func launcherFile(home config.Home) string { return filepath.Join(stateDir(home), "pawlw.exe") }

func writeLauncher(s Setup) error {
	program, err := os.ReadFile(s.Program)
	if err != nil {
		return err
	}
	if !markWindowless(program) {
		return fmt.Errorf("%s is not a Windows program", s.Program)
	}
	path := launcherFile(s.Home)
	if old, _ := os.ReadFile(path); bytes.Equal(old, program) {
		return nil
	}
	// A program that is running can be renamed, but not replaced.
	_ = os.Rename(path, fmt.Sprintf("%s.%d.old", path, time.Now().UnixNano()))
	entries, _ := os.ReadDir(stateDir(s.Home))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".old") {
			_ = os.Remove(filepath.Join(stateDir(s.Home), entry.Name()))
		}
	}
	return replace(path, program)
}

// markWindowless sets the subsystem in a program's PE header, and reports whether it has one.
func markWindowless(program []byte) bool {
	const pointerAt, subsystemAt = 0x3c, 92
	if len(program) < pointerAt+4 {
		return false
	}
	header := program[min(int64(binary.LittleEndian.Uint32(program[pointerAt:])), int64(len(program))):]
	if len(header) < subsystemAt+2 || !bytes.HasPrefix(header, []byte("PE\x00\x00")) {
		return false
	}
	binary.LittleEndian.PutUint16(header[subsystemAt:], pe.IMAGE_SUBSYSTEM_WINDOWS_GUI)
	return true
}

// Launch is the launcher's whole work: it has the real program do a job. Ending the task ends all that it started.
// The error is for a program that did not get as far as recording a result.
func Launch(ctx context.Context, home config.Home, program string, job Job) (failed bool, err error) {
	began, output := time.Now(), proc.NewTail(2000)
	result, err := proc.Run(ctx, proc.Spec{Path: program, Args: Setup{Home: home}.arguments(job), Env: os.Environ(), Stderr: output})
	if err != nil {
		return true, fmt.Errorf("cannot start %s: %w; if pawl has moved, run `pawl schedule install` again", program, err)
	}
	if result.Exit != 0 && result.End == proc.Exited && loadResult(home, job).Ended.Before(began) {
		return true, fmt.Errorf("%s ended with status %d: %s", program, result.Exit, output)
	}
	return result.Exit != 0, nil
}

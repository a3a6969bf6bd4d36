package proc

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// pipeGrace bounds the wait for a pipe that a process outside the job still holds.
const pipeGrace = time.Second

func shell(command string) (string, []string) {
	return filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe"), []string{"/d", "/s", "/c", command}
}

// detach starts the child with no window and out of reach of Pawl's Ctrl-C, and quotes for cmd.exe.
func (l *launch) detach(spec Spec) (err error) {
	l.attr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
	switch extension := strings.ToLower(filepath.Ext(l.path)); {
	case spec.Path == "":
		l.attr.CmdLine, err = cmdLine(spec.Shell)
	case extension == ".cmd" || extension == ".bat":
		l.attr.CmdLine, err = cmdLine(batchCall(l.path, l.args))
		l.path, l.args = shell("")
	}
	return err
}

func (p *pump) finish() {
	select {
	case <-p.done:
	case <-time.After(pipeGrace):
		_ = p.from.Close()
		<-p.done
	}
}

// group is a trusted child alone. The open handle keeps its id from being reused.
type group struct{ leader *os.Process }

func (g *group) prepare(*launch)      {}
func (g *group) stop(<-chan struct{}) { _ = g.leader.Kill() }

func (g *group) adopt(pid int) (err error) {
	g.leader, err = os.FindProcess(pid)
	return err
}

func (g *group) release() {
	if g.leader != nil {
		_ = g.leader.Release()
	}
}

package proc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/go-cmd/cmd"
)

// launch is a Spec as the operating system takes it.
type launch struct {
	path string
	args []string
	dir  string
	env  []string
	attr *syscall.SysProcAttr
}

func newLaunch(spec Spec) (*launch, error) {
	path, args, err := spec.Command()
	if err != nil {
		return nil, err
	}
	l := &launch{path: path, args: args, env: slices.Concat(spec.Env)}
	if l.dir, err = filepath.Abs(spec.Dir); err != nil {
		return nil, err
	}
	// Without this check a missing folder is reported as a missing program.
	if _, err := os.Stat(l.dir); err != nil {
		return nil, fmt.Errorf("no folder to run %s in: %s", filepath.Base(path), err.Error())
	}
	l.env = append(l.env, "PWD="+l.dir)
	return l, l.detach(spec)
}

// child is a process that has started.
type child struct {
	*cmd.Cmd
	native *exec.Cmd
}

// start returns once the child runs inside its family. It closes the files, which are the child's from then on.
func start(spec Spec, files stdio, family family) (*child, error) {
	defer files.close()
	l, err := newLaunch(spec)
	if err != nil {
		return nil, err
	}
	family.prepare(l)

	c := &child{}
	adopted := make(chan error, 1)
	hook := &startHook{Context: context.Background(), child: c, started: func(p *os.Process) {
		err := family.adopt(p.Pid)
		if err != nil {
			_ = p.Kill()
		}
		adopted <- err
	}}
	configure := func(native *exec.Cmd) {
		*native = *exec.CommandContext(hook, l.path, l.args...)
		native.Dir, native.Env, native.SysProcAttr = l.dir, l.env, l.attr
		files.attach(native)
		c.native = native
	}
	// Both of go-cmd's output modes stay off, as they lose long lines; 1 is its smallest line buffer.
	c.Cmd = cmd.NewCmdOptions(cmd.Options{LineBufferSize: 1, BeforeExec: []func(*exec.Cmd){configure}}, l.path)
	c.Start()
	select {
	case err = <-adopted:
	case <-c.Done():
		if err = c.Status().Error; len(adopted) > 0 {
			err = <-adopted
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", l.path, err)
	}
	return c, nil
}

func (c *child) wait() int {
	<-c.Done()
	if state := c.native.ProcessState; state != nil {
		if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return 128 + int(status.Signal())
		}
	}
	return c.native.ProcessState.ExitCode()
}

// startHook is the after-start hook that go-cmd lacks, and spares polling for the process id:
// exec.Cmd.Start asks its context for Done as soon as the process exists.
type startHook struct {
	context.Context
	child   *child
	started func(*os.Process)
}

func (h *startHook) Done() <-chan struct{} {
	if process := h.child.native.Process; process != nil && h.started != nil {
		h.started(process)
		h.started = nil
	}
	return nil
}

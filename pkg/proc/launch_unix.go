//go:build unix

package proc

import (
	"syscall"
	"time"
)

// pipeCapacity is the most that a pipe can hold.
const pipeCapacity = 1 << 20

func shell(command string) (string, []string) { return "/bin/sh", []string{"-c", command} }

// detach gives the child its own session, so that it can neither prompt on Pawl's terminal nor hear its Ctrl-C.
func (l *launch) detach(Spec) error {
	l.attr = &syscall.SysProcAttr{Setsid: true}
	return nil
}

// finish takes what the pipe holds now, and does not wait for whoever else may have it open.
func (p *pump) finish() {
	_ = p.from.SetReadDeadline(time.Unix(1, 0))
	<-p.done
	raw, err := p.from.SyscallConn()
	if err != nil {
		return
	}
	buffer := chunks.Get().(*chunk)
	defer chunks.Put(buffer)
	_ = raw.Control(func(fd uintptr) {
		for taken := 0; taken < pipeCapacity; {
			n, _ := syscall.Read(int(fd), buffer[:]) // os.Pipe made it non-blocking
			if n <= 0 {
				return
			}
			p.deliver(buffer[:n])
			taken += n
		}
	})
}

// group is a trusted child's process group.
type group struct{ leader int }

func (g *group) prepare(*launch) {}
func (g *group) release()        {}

func (g *group) adopt(pid int) error {
	g.leader = pid
	return nil
}

func (g *group) stop(exited <-chan struct{}) {
	_ = syscall.Kill(-g.leader, syscall.SIGTERM)
	select {
	case <-exited:
	case <-time.After(stopGrace):
		_ = syscall.Kill(-g.leader, syscall.SIGKILL)
	}
}

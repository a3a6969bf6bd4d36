package proc

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

const stateZombie = 5

func ownProgram() (string, error) { return os.Executable() }

func listProcesses(from int, mark string) []process {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	// Ids between Pawl's and the child's were handed out before the child's, even if ids have wrapped since.
	own := os.Getpid()
	var list []process
	for i := range all {
		pid := int(all[i].Proc.P_pid)
		if all[i].Proc.P_stat == stateZombie || own < pid && pid < from {
			continue
		}
		session, err := unix.Getsid(pid)
		if err != nil {
			continue
		}
		p := process{pid: pid, parent: int(all[i].Eproc.Ppid), session: session}
		if p.parent == 1 { // any other is known by its parent
			argsAndEnv, _ := unix.SysctlRaw("kern.procargs2", pid)
			p.marked = bytes.Contains(argsAndEnv, []byte(mark))
		}
		list = append(list, p)
	}
	return list
}

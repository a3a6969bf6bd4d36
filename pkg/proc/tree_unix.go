//go:build unix

package proc

import (
	"crypto/rand"
	"fmt"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// stopGrace is how long TERM has before KILL, for a running child. A test lengthens it.
var stopGrace = 500 * time.Millisecond

const (
	// leftoverGrace is the same for what an exited child left behind.
	leftoverGrace = 100 * time.Millisecond
	// killPatience bounds the wait for a process that KILL does not end, such as one on a dead mount.
	killPatience = 2 * time.Second
)

// ownMark starts the environment entry that every descendant of this Pawl inherits.
var ownMark = sync.OnceValue(func() string { return "PROCESS_TREE_ID=" + rand.Text()[:12] + "." })

var treeCount atomic.Int64

// tree is a child and all its descendants. One that has left the child's session is still known by its
// parent or by the mark in its environment.
type tree struct {
	leader int
	mark   string
	began  time.Time
}

func newTree() (*tree, error) {
	if err := guard.ensure(); err != nil {
		return nil, err
	}
	return &tree{mark: fmt.Sprintf("%s%d.", ownMark(), treeCount.Add(1)), began: time.Now()}, nil
}

func (t *tree) prepare(l *launch) { l.env = append(l.env, t.mark) }

func (t *tree) adopt(pid int) error {
	t.leader = pid
	guard.tell(pid)
	return nil
}

func (t *tree) stop(<-chan struct{}) { t.end(stopGrace) }

func (t *tree) release() {
	if t.leader != 0 {
		t.end(leftoverGrace)
		guard.tell(-t.leader)
	}
}

func (t *tree) end(grace time.Duration) {
	search := search{sessions: map[int]bool{t.leader: true}, mark: t.mark}
	// Process ids cannot have gone full circle during a short call.
	if time.Since(t.began) < time.Second {
		search.from = t.leader
	}
	search.end(grace)
}

// process is a live process, as the system lists it.
type process struct {
	pid, parent, session int
	marked               bool
	// loading is set in the instant of an exec, when the environment cannot be read.
	loading bool
}

// search finds the members of one or more trees.
type search struct {
	// sessions grows as members are found in new ones, so that they are still known once orphaned.
	sessions map[int]bool
	mark     string
	// from, if set, lets the listing skip processes older than this one.
	from int
}

// members returns the live members, and whether the answer may be short of one.
func (s search) members() (pids []int, unsure bool) {
	others := listProcesses(s.from, s.mark)
	found := map[int]bool{}
	for grew := true; grew; {
		grew, unsure = false, false
		for _, p := range others {
			switch {
			case found[p.pid]:
			case p.marked || s.sessions[p.session] || found[p.parent]:
				found[p.pid], s.sessions[p.session], grew = true, true, true
				pids = append(pids, p.pid)
			case p.loading:
				unsure = true
			}
		}
	}
	return pids, unsure
}

// end sends each member TERM, then KILL after the grace, and returns when none is left.
func (s search) end(grace time.Duration) {
	began := time.Now()
	warned := map[int]bool{}
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 20*time.Millisecond) {
		pids, unsure := s.members()
		waited := time.Since(began)
		if len(pids) == 0 && (!unsure || waited > leftoverGrace) || waited > grace+killPatience {
			return
		}
		for _, pid := range pids {
			if waited >= grace {
				_ = syscall.Kill(-pid, syscall.SIGKILL) // a group at once, which no fork can outrun
				_ = syscall.Kill(pid, syscall.SIGKILL)
			} else if !warned[pid] {
				warned[pid] = true
				_ = syscall.Kill(pid, syscall.SIGTERM)
			}
		}
		time.Sleep(pause)
	}
}

//go:build unix

package proc

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
)

// watchdogName is the argv[0] under which any program that imports this package is its own watchdog.
const watchdogName = "tree-watchdog"

func init() {
	if len(os.Args) == 2 && os.Args[0] == watchdogName {
		signal.Ignore(syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)
		outlive(os.Stdin, os.Args[1])
		syscall.Exit(0)
	}
}

// outlive follows the sessions that come (a process id) and go (its negative). The pipe closes when
// Pawl ends, however it ends, and then those that are left are killed.
func outlive(news io.Reader, mark string) {
	sessions := map[int]bool{}
	for lines := bufio.NewScanner(news); lines.Scan(); {
		if pid, _ := strconv.Atoi(lines.Text()); pid > 0 {
			sessions[pid] = true
		} else {
			delete(sessions, -pid)
		}
	}
	search{sessions: sessions, mark: mark}.end(0)
}

// watchdog is Pawl's end of the pipe to its one watchdog process.
type watchdog struct {
	mu   sync.Mutex
	news io.WriteCloser
}

var guard watchdog

// ensure starts the watchdog unless it is running. It inherits no file but its pipe, so it holds no lock.
func (w *watchdog) ensure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.news != nil {
		return nil
	}
	program, err := ownProgram()
	if err != nil {
		return err
	}
	dog := &exec.Cmd{
		Path: program, Args: []string{watchdogName, ownMark()}, Dir: "/", Env: []string{"GOMAXPROCS=1"},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	news, err := dog.StdinPipe()
	if err == nil {
		err = dog.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start the process watchdog: %s", err.Error())
	}
	w.news = news
	go func() {
		_ = dog.Wait()
		w.mu.Lock()
		defer w.mu.Unlock()
		w.news = nil
	}()
	return nil
}

func (w *watchdog) tell(pid int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.news != nil {
		_, _ = fmt.Fprintln(w.news, pid) // if it has died, the next call starts another
	}
}

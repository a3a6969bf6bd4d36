package proc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// Fields of /proc/PID/stat, counted from the one after the name.
const (
	statParent  = 1
	statSession = 3
	statFlags   = 6
	statThreads = 17
	statEnvEnd  = 48

	flagExiting = 0x4
	flagKernel  = 0x200000

	// probeLimit is how many ids are cheaper to try one by one than to list /proc.
	probeLimit = 64
)

// ownProgram still works after the binary has been replaced or removed.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

func listProcesses(from int, mark string) []process {
	var list []process
	buffer := chunks.Get().(*chunk)
	defer chunks.Put(buffer)
	for _, pid := range processIDs(from, buffer) {
		if p, ok := inspect(pid, mark, buffer); ok {
			list = append(list, p)
		}
	}
	return list
}

// processIDs returns at least every id handed out since from.
func processIDs(from int, buffer *chunk) []int {
	var pids []int
	load := bytes.Fields(readProc("/proc/loadavg", buffer))
	newest := number(load, 4)
	if newest < from {
		from = 0
	}
	if from > 0 && newest-from < probeLimit {
		for pid := from; pid <= newest; pid++ {
			// Threads share the ids, and only a process is its own thread group.
			if syscall.Tgkill(pid, pid, 0) == nil {
				pids = append(pids, pid)
			}
		}
		return pids
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && pid >= from {
			pids = append(pids, pid)
		}
	}
	return pids
}

func inspect(pid int, mark string, buffer *chunk) (process, bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	// The environment comes first: if an exec hid it, the status read next shows that or the retry finds it.
	environ := readProc(dir+"/environ", buffer)
	p := process{pid: pid, marked: bytes.Contains(environ, []byte(mark))}
	blank := environ != nil && len(environ) == 0

	stat := readProc(dir+"/stat", buffer)
	_, afterName, _ := bytes.CutLast(stat, []byte(")"))
	fields := bytes.Fields(afterName)
	flags := number(fields, statFlags)
	if len(fields) == 0 || flags&flagKernel != 0 || flags&flagExiting != 0 && number(fields, statThreads) <= 1 {
		return p, false
	}
	p.parent, p.session = number(fields, statParent), number(fields, statSession)
	if blank {
		p.loading = number(fields, statEnvEnd) == 0
		p.marked = bytes.Contains(readProc(dir+"/environ", buffer), []byte(mark))
	}
	return p, true
}

// readProc returns nil if the file cannot be read. The result is good until the buffer's next use.
func readProc(path string, buffer *chunk) []byte {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	n, err := syscall.Read(fd, buffer[:])
	_ = syscall.Close(fd)
	if err != nil {
		return nil
	}
	if n == len(buffer) {
		whole, _ := os.ReadFile(path)
		return whole
	}
	return buffer[:n]
}

func number(fields [][]byte, index int) int {
	if index >= len(fields) {
		return 0
	}
	n, _ := strconv.Atoi(string(fields[index]))
	return n
}

package proc

import (
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	processLimit = 512
	killedExit   = 137
	killPatience = 2 * time.Second
)

var (
	resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
	memoryStatus  = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
)

// tree is a job object. Windows ends its processes when the handle closes, so also when Pawl is killed.
type tree struct{ job windows.Handle }

func newTree() (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot create a job object: %w", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
		windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION | windows.JOB_OBJECT_LIMIT_ACTIVE_PROCESS
	limits.BasicLimitInformation.ActiveProcessLimit = processLimit
	if limits.JobMemoryLimit = installedMemory(); limits.JobMemoryLimit > 0 {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_JOB_MEMORY
	}
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		_ = windows.CloseHandle(job)
		return nil, fmt.Errorf("cannot limit a job object: %w", err)
	}
	return &tree{job: job}, nil
}

// installedMemory returns the size of the machine's RAM, or 0 if Windows will not say.
func installedMemory() uintptr {
	var status struct { // MEMORYSTATUSEX
		length, _ uint32
		physical  uint64
		_         [6]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	_, _, _ = memoryStatus.Call(uintptr(unsafe.Pointer(&status)))
	return uintptr(status.physical)
}

// prepare starts the child suspended, so that it can start nothing before it is in the job.
func (t *tree) prepare(l *launch) { l.attr.CreationFlags |= windows.CREATE_SUSPENDED }

func (t *tree) adopt(pid int) error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(t.job, process); err != nil {
		return fmt.Errorf("joining a job object: %w", err)
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (t *tree) stop(<-chan struct{}) { _ = windows.TerminateJobObject(t.job, killedExit) }

// release waits for the processes to go, as their open files would keep a workspace from being cleaned.
func (t *tree) release() {
	t.stop(nil)
	for began := time.Now(); t.active() > 0 && time.Since(began) < killPatience; {
		time.Sleep(time.Millisecond)
	}
	_ = windows.CloseHandle(t.job)
}

func (t *tree) active() uint32 {
	var account struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_               [4]int64
		_, _, active, _ uint32
	}
	_ = windows.QueryInformationJobObject(t.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&account)), uint32(unsafe.Sizeof(account)), nil)
	return account.active
}

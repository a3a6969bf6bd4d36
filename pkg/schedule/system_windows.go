package schedule

import (
	"context"
	"runtime"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

var setExecutionState = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadExecutionState")

// stayAwake holds a thread of its own, because the request belongs to the thread that makes it.
func stayAwake(ctx context.Context) {
	const continuous, systemRequired = 0x80000000, 0x1
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_, _, _ = setExecutionState.Call(continuous | systemRequired)
	<-ctx.Done()
	_, _, _ = setExecutionState.Call(continuous)
}

// keptBySystem reports whether a variable is among the user's or the machine's own, which every task gets.
func keptBySystem(name string) bool {
	for root, path := range map[registry.Key]string{
		registry.CURRENT_USER:  `Environment`,
		registry.LOCAL_MACHINE: `SYSTEM\CurrentControlSet\Control\Session Manager\Environment`,
	} {
		key, err := registry.OpenKey(root, path, registry.QUERY_VALUE)
		if err != nil {
			continue
		}
		value, _, _ := key.GetStringValue(name)
		if _ = key.Close(); value != "" {
			return true
		}
	}
	return false
}

//go:build linux

package drivers_test

import (
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"strconv"
	"testing"

	"pawl/pkg/config"
	"pawl/pkg/task"
)

// BenchmarkFlood reports this process's peak memory while an agent prints 200 MB before its result.
func BenchmarkFlood(b *testing.B) {
	const flood = 200 << 20
	for _, test := range []struct {
		name, driver string
		line         int
	}{
		{"command", "command", 1 << 10},
		{"short-events", "opencode", 1 << 10},
		{"long-events", "opencode", 3 << 20},
		{"one-line", "opencode", flood},
	} {
		b.Run(test.name, func(b *testing.B) {
			a := standIn{Noise: flood, NoiseLine: test.line, Stream: recording(b, "opencode", "write")}.agent(b, test.driver)
			call := newCall(b, task.RoleImplement)
			debug.FreeOSMemory()
			_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // resets the peak; if it fails, the figure only errs high
			b.SetBytes(flood)
			for b.Loop() {
				if result := a.Run(b.Context(), call); result.Failure != "" {
					b.Fatal(result.Detail)
				}
			}
			peak, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(read("/proc/self/status"))[1]))
			must(err)
			b.ReportMetric(float64(peak)/1024, "peak-MB")
		})
	}
}

// BenchmarkCommandCall compares a call to a program that does nothing with starting that program directly.
func BenchmarkCommandCall(b *testing.B) {
	b.Run("driver", func(b *testing.B) {
		a, call := newAgent(b, config.Agent{Driver: "command", Command: []string{"true"}}), newCall(b, task.RoleImplement)
		for b.Loop() {
			if result := a.Run(b.Context(), call); result.Failure != "" {
				b.Fatal(result.Detail)
			}
		}
	})
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			must(exec.Command("true").Run())
		}
	})
}

package agent

import (
	"io"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/proc"
	"pawl/pkg/task"
)

// Review judges a review whose process printed the output on both streams and exited 0.
func Review(driver Driver, output string) (answer string, fault *Fault) {
	s := newSession(driver, nil, time.Hour, func() {})
	_, _ = io.WriteString(io.MultiWriter(s.stdout, s.stderr), output)
	s.close("no-such-folder")
	return s.answer.String(), New("mine", config.Agent{}, driver).judge(Call{Role: task.RoleReview}, s, proc.Result{}, false)
}

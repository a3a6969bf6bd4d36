package agent

import (
	"context"
	"testing"
	"time"

	"pawl/pkg/task"
)

// Claude Code and Gemini CLI go on within a turn after a denial, so the bound on turns would not end them.
func TestDenialsWithinOneTurnAreBounded(t *testing.T) {
	asked, stopped := 0, make(chan struct{})
	deny := func(context.Context, task.ToolCall) task.Ruling {
		asked++
		return task.Ruling{}
	}
	d := &Dialogue{Supervisor: &Supervisor{Ask: deny}, session: newSession(Driver{}, nil, time.Millisecond, func() { close(stopped) })}
	for range 2 * mostTurns {
		if d.Rule(t.Context(), task.ToolCall{Kind: task.ToolCommand, Text: "true"}).Allowed {
			t.Fatal("a call was allowed")
		}
	}
	<-stopped
	if fault := d.session.fatal; asked != mostTurns || fault.Message != errEndless.Error() {
		t.Errorf("asked %d times, and ended with %+v", asked, fault)
	}
}

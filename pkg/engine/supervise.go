package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/secret"
	"pawl/pkg/task"
)

const (
	// rulingPoll is how soon a waiting agent hears of an answer, which any process may have written.
	rulingPoll = 50 * time.Millisecond
	// nudgeAfter spares the phone of a person who is at their screen.
	nudgeAfter = 20 * time.Second
)

// supervisor returns who rules on the tool calls of this task's implementer, or nil.
func (f *flight) supervisor(author string) *agent.Supervisor {
	mode, id := f.task.Work.Request.Supervise, f.task.ID
	if mode == "" {
		return nil
	}
	return &agent.Supervisor{Mode: mode, Ask: func(ctx context.Context, call task.ToolCall) task.Ruling {
		if ctx.Err() != nil {
			return task.Ruling{}
		}
		ruling, err := f.awaitRuling(ctx, id, author, call)
		if err != nil {
			f.Log.Warn().Msgf("a tool call of %s is denied, since it cannot be put to a person: %v", id, err)
			return task.Ruling{}
		}
		return ruling
	}}
}

var tokenPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w+/=.:@~%-]+`) })

// shown is a call as a person sees it. It is whole unless hiding a secret would hide more than one word, which could be code.
func shown(call task.ToolCall, redactor *secret.Redactor) (_ task.ToolCall, whole bool) {
	whole = true
	for _, text := range []*string{&call.Subject, &call.Text} {
		redacted := redactor.String(*text)
		whole = whole && (redacted == *text || redacted == tokenPattern().ReplaceAllStringFunc(*text, redactor.String))
		if call.Kind == task.ToolEdit {
			redacted = strings.ReplaceAll(redacted, "\r\n", "\n")
		}
		*text = plain.Visible(redacted)
	}
	return call, whole || call.Kind == task.ToolQuestion
}

// awaitRuling puts a call on offer, and waits until it is answered, expires, or its agent ends.
func (e *Engine) awaitRuling(ctx context.Context, id task.ID, author string, call task.ToolCall) (task.Ruling, error) {
	call, whole := shown(call, e.Redactor)
	if !whole {
		return task.Ruling{Reply: "It holds what looks like a secret, so it cannot be shown whole to a person. Do it without."}, nil
	}
	pending := &task.PendingCall{ToolCall: call, Agent: author, Offer: strings.ToLower(rand.Text()[:16])}
	if call.Kind != task.ToolQuestion {
		pending.Expires = e.Ledger.Now().Add(e.Config.System.Timeouts.Supervise)
	}
	_, err := e.Ledger.Update(context.WithoutCancel(ctx), id, func(edit *ledger.Edit) error {
		edit.Work.Pending = pending
		edit.Move(task.Running, task.Approval, pending.Headline())
		edit.Log(task.Event{Kind: task.EventAsk, Reason: task.Approval, Text: pending.Headline()})
		return nil
	})
	if err != nil {
		return task.Ruling{}, err
	}
	waitErr := e.waitWhileAsking(ctx, id, pending)
	// One transaction settles it, so that an answer at the last moment either stands or is refused.
	t, err := e.Ledger.Update(context.WithoutCancel(ctx), id, func(edit *ledger.Edit) error {
		switch {
		case edit.Asking() == nil:
		case ctx.Err() != nil || waitErr != nil:
			edit.Rule(task.Ruling{}, "withdrawn, since the agent has ended")
		default:
			edit.Rule(task.Ruling{Reply: "Nobody answered in time."}, fmt.Sprintf("denied, with no answer in %v", e.Config.System.Timeouts.Supervise))
		}
		return nil
	})
	if err != nil || t.Work.Pending == nil {
		return task.Ruling{}, errors.Join(waitErr, err)
	}
	return *t.Work.Pending.Ruling, nil
}

func (e *Engine) waitWhileAsking(ctx context.Context, id task.ID, pending *task.PendingCall) error {
	ticker, nudge := time.NewTicker(rulingPoll), time.After(nudgeAfter)
	defer ticker.Stop()
	for !pending.Expired(e.Ledger.Now()) {
		select {
		case <-ctx.Done():
			return nil
		case <-nudge:
			if e.Unanswered != nil {
				e.Unanswered(ctx)
			}
		case <-ticker.C:
		}
		if asking, err := e.Ledger.IsAsking(ctx, id); err != nil || !asking {
			return err
		}
	}
	return nil
}

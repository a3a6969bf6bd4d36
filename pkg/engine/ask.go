package engine

import (
	"context"
	"errors"
	"strings"

	"pawl/pkg/crew"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/prompt"
	"pawl/pkg/task"
)

// answer does a read-only task.
func (f *flight) answer(ctx context.Context) error {
	tip, err := f.open.start(ctx, f.task)
	if err != nil {
		return err
	}
	data := prompt.Ask{Repo: f.task.Repo, Task: f.task}
	if data.Follows, err = f.follows(ctx); err != nil {
		return err
	}
	if data.Outline, err = f.open.Outline(ctx, tip, f.task.Instruction); err != nil {
		return err
	}
	job := f.job(f.task, "")
	job.Session = sessionOf(data.Follows)
	answer, err := crew.Ask(ctx, f.Crew, crew.Question[string]{
		Job: job, Data: data, Pool: f.pool(f.task), Site: f.open.Site, Base: tip, Shown: tip,
		Parse: func(text string) (string, error) {
			if text = strings.TrimSpace(text); text == "" {
				return "", errors.New("it was empty")
			}
			return text, nil
		},
	})
	if unavailable, ok := errors.AsType[*crew.UnavailableError](err); ok && unavailable.Reason == task.AgentError {
		return f.save(ctx, func(edit *ledger.Edit) { park(edit, task.AgentError, err.Error()) })
	} else if err != nil {
		return err
	}
	return f.save(ctx, func(edit *ledger.Edit) {
		edit.Attempts++
		edit.Work.Answer = plain.Clip(answer.Value, 10*answerLimit)
		edit.Work.Session = answer.Session
		f.logStep(edit, "answer", "by "+answer.Agent)
		edit.Move(task.Answered, "", "")
	})
}

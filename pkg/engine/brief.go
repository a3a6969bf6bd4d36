package engine

import (
	"context"
	"errors"
	"strings"
	"time"

	"pawl/pkg/answer"
	"pawl/pkg/crew"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/prompt"
	"pawl/pkg/task"
)

// briefBatch is the most tasks that share one call for their briefs.
const briefBatch = 8

// withBrief is what an attempt costs when its brief is still to be written.
func withBrief(job crew.Job) crew.Job {
	job.Role, job.Then = task.RoleBrief, job.Then+1
	return job
}

// brief has the senior write briefs for the first of the upcoming tasks and for those of its repo that follow.
// Unless a lane is waiting, it holds off while a fuller batch may yet gather.
func (r *run) brief(ctx context.Context, p *repo, upcoming []task.Task, urgent bool) {
	var batch []task.Task
	var ids []task.ID
	for _, t := range upcoming {
		if len(batch) < briefBatch && r.repo(t.Repo) == p && !r.briefing[t.ID] && r.needsBrief(t, r.Route(t).Agent) {
			batch, ids = append(batch, t), append(ids, t.ID)
		}
	}
	if !urgent && len(batch) < briefBatch {
		pending, err := r.Ledger.Tasks(ctx, ledger.Filter{Repo: p.Name, States: []task.State{task.Pending}, Limit: 1})
		if r.check(err); len(pending) > 0 {
			return
		}
	}
	for _, id := range ids {
		r.briefing[id] = true
	}
	r.errand(func() func() {
		err := r.writeBriefs(ctx, p, batch, ids)
		return func() {
			for _, id := range ids {
				delete(r.briefing, id)
			}
			r.check(err)
		}
	})
}

// writeBriefs returns only the ledger's errors: with no brief to be had, the planner's instruction serves.
func (r *run) writeBriefs(ctx context.Context, p *repo, batch []task.Task, ids []task.ID) error {
	started := time.Now()
	briefs, err := r.askForBriefs(ctx, p, batch, ids)
	if err != nil && ctx.Err() != nil || errors.Is(err, crew.ErrOutdated) {
		return nil //nolint:nilerr // The next run asks again.
	}
	return r.Ledger.UpdateAll(ctx, ids, func(edit *ledger.Edit) error {
		edit.Work.Briefed, edit.Work.Brief = true, briefs.Value[edit.ID]
		text := "by " + briefs.Agent
		if err != nil {
			text = "none, so the planner's instruction serves: " + plain.FirstLine(err.Error())
		} else if edit.Work.Brief == "" {
			text = "none, so the planner's instruction serves"
		}
		edit.Log(task.Event{Kind: task.EventStep, Step: "brief", Text: text, Millis: time.Since(started).Milliseconds()})
		return nil
	})
}

func (r *run) askForBriefs(ctx context.Context, p *repo, batch []task.Task, ids []task.ID) (none crew.Answer[answer.Briefs], err error) {
	open, err := p.opened(ctx)
	if err != nil {
		return none, err
	}
	tip, err := open.start(ctx, batch[0])
	if err != nil {
		return none, err
	}
	// The first line weighs most.
	var about, instructions []string
	for _, t := range batch {
		about, instructions = append(append(about, t.Title), t.Files...), append(instructions, t.Instruction)
	}
	data := prompt.Brief{Repo: p.Name, VerifyCmd: p.VerifyCmd, Tasks: batch}
	if data.Outline, err = open.Outline(ctx, tip, strings.Join(about, " ")+"\n"+strings.Join(instructions, "\n")); err != nil {
		return none, err
	}
	job := withBrief(r.job(batch[0], r.Route(batch[0]).Agent))
	job.Tasks, job.Attempt = ids, 0
	return crew.Ask(ctx, r.Crew, crew.Question[answer.Briefs]{
		Job: job, Data: data, Pool: r.Seniors(), Site: open.Site, Base: tip, Shown: tip,
		Parse: func(text string) (answer.Briefs, error) { return answer.ParseBriefs(text, ids) },
	})
}

package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/agent"
	"pawl/pkg/answer"
	"pawl/pkg/crew"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/prompt"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

const (
	// answerLimit is how much of an agent's last words is kept with the task; the transcript has the rest.
	answerLimit = 20_000
	// diffLimit bounds a diff in a prompt.
	diffLimit = 400 << 10
)

// attempt is one call of an implementer: where it starts from, and what it came to.
type attempt struct {
	base *health
	// start is the base, or the base with the last attempt's sound work.
	start  git.Hash
	data   prompt.Implement
	author string
	result agent.Result
	// commit is the snapshot. Unreadable says why there is none after a call that succeeded.
	commit     git.Hash
	unreadable error
}

func (f *flight) implement(ctx context.Context) error {
	for {
		err := f.implementOnce(ctx)
		if !errors.Is(err, crew.ErrRefused) {
			return err
		}
	}
}

func (f *flight) implementOnce(ctx context.Context) error {
	seat, err := f.Take(ctx, f.pool(f.task))
	if err != nil {
		return err
	}
	a, err := f.attempt(ctx, seat)
	seat.Release()
	switch {
	case err != nil:
		return err
	case !a.base.admits(f.task):
		return f.save(ctx, func(edit *ledger.Edit) { setAside(edit, a.base.reason, a.base.detail) })
	case a.data.ForPerson:
		return f.handOff(ctx, a)
	}
	// The call is paid for, so its work is recorded even during a stop.
	return f.judgeAttempt(context.WithoutCancel(ctx), a)
}

func (f *flight) attempt(ctx context.Context, seat *crew.Seat) (*attempt, error) {
	base, err := f.checkStart(ctx)
	if err != nil {
		return nil, err
	}
	a := &attempt{base: base, author: seat.Agent().Name()}
	if ctx.Err() != nil || !a.base.admits(f.task) {
		return a, context.Cause(ctx)
	}
	if err := f.prepareAttempt(ctx, a); err != nil {
		return nil, err
	}
	if a.data.ForPerson = seat.Agent().Capabilities().Handoff; a.data.ForPerson {
		return a, nil
	}
	w, err := f.workspaceFor(ctx, a)
	if err != nil {
		return nil, err
	}
	defer w.Release()
	job := f.job(f.task, a.author)
	job.Session, job.Supervisor = sessionOf(a.data.Follows), f.supervisor(a.author)
	if job.Prompt, err = f.Prompts.Render(a.data); err != nil {
		return nil, err
	}
	if a.result, err = seat.Call(ctx, job, w); err == nil && w.Deleted() {
		return nil, errors.New("the workspace was deleted during the call; the next run builds another")
	} else if err == nil && a.result.Failure == "" {
		a.commit, a.unreadable = w.Snapshot(context.WithoutCancel(ctx))
	}
	return a, err
}

// workspaceFor gives up the carried work if that is what breaks setup_cmd.
func (f *flight) workspaceFor(ctx context.Context, a *attempt) (*workspace.Workspace, error) {
	w, err := f.open.ForWriting(ctx, a.base.tip, a.start)
	switch {
	case !is[*workspace.SetupError](err):
	case a.start == a.base.tip:
		f.repo.setHealth(&health{tip: a.base.tip, reason: task.Environment, detail: err.Error()})
	default:
		a.data.Task.Work.Feedback += "\n\nThat work also breaks `" + f.repo.SetupCmd + "`."
		a.start, a.data.Carried = a.base.tip, false
		return f.workspaceFor(ctx, a)
	}
	return w, err
}

// prepareAttempt works out what the workspace starts with, and what the agent is told.
func (f *flight) prepareAttempt(ctx context.Context, a *attempt) (err error) {
	t, repo, tip := f.task, f.open.Repo, a.base.tip
	a.start = tip
	a.data = prompt.Implement{Repo: t.Repo, VerifyCmd: f.repo.VerifyCmd, Task: t, Limits: f.Config.System.Gate, Debug: t.Work.Request.Mode == task.ModeDebug}
	if a.base.reason == task.BaseRed {
		a.data.BaseFailure = a.base.detail
	}
	if a.data.Follows, err = f.follows(ctx); err != nil || t.Work.Carried == "" {
		return err
	}
	// Starting afresh is better than a change that nobody is left to review.
	if len(f.Seniors(append(f.earlierAuthors(a), a.author)...).Agents) == 0 && len(f.Seniors(a.author).Agents) > 0 {
		return nil
	}
	carried := git.Hash(t.Work.Carried)
	tree, err := repo.Replay(ctx, carried, tip)
	switch {
	case errors.Is(err, git.ErrMissing):
		return nil
	case is[*git.ConflictError](err):
		a.data.EarlierDiff, err = repo.Patch(ctx, carried+"^", carried, diffLimit)
		return err
	case err != nil:
		return err
	}
	if unchanged, err := f.sameTree(ctx, tree, tip); err != nil || unchanged {
		return err
	}
	a.data.Carried = true
	a.start, err = repo.NewCommit(ctx, tree, "Carried", tip)
	return err
}

// earlierAuthors lists who else wrote the last candidate.
func (f *flight) earlierAuthors(a *attempt) []string {
	last := f.task.Work.Candidate
	if last == nil {
		return nil
	}
	return slices.DeleteFunc(last.Authors(), func(name string) bool { return name == a.author })
}

func (f *flight) follows(ctx context.Context) (*task.Task, error) {
	if f.task.Work.Request.Follows == 0 {
		return nil, nil
	}
	earlier, err := f.Ledger.Task(ctx, f.task.Work.Request.Follows)
	return &earlier, err
}

func sessionOf(followed *task.Task) task.Session {
	if followed == nil {
		return task.Session{}
	}
	return followed.Work.Session
}

func (f *flight) sameTree(ctx context.Context, a, b git.Hash) (bool, error) {
	first, firstErr := f.open.Repo.TreeOf(ctx, a)
	second, secondErr := f.open.Repo.TreeOf(ctx, b)
	return first == second, errors.Join(firstErr, secondErr)
}

// judgeAttempt sends the agent's work on to the gate, or settles the task on the agent's word where that is allowed.
func (f *flight) judgeAttempt(ctx context.Context, a *attempt) error {
	spend := func(edit *ledger.Edit) {
		edit.Attempts++
		edit.Work.Answer = plain.Clip(strings.TrimSpace(a.result.Answer), answerLimit)
		edit.Work.Session = a.result.Session
		f.logStep(edit, "implement", fmt.Sprintf("attempt %d by %s", edit.Attempts, a.author))
	}
	flaw := failure{carried: git.Hash(f.task.Work.Carried), before: spend}
	if a.base.reason == task.BaseRed {
		flaw.redTip = a.base.tip
	}
	switch {
	case a.result.Failure == agent.Timeout || a.result.Failure == agent.Silent:
		return f.fail(ctx, flaw.because(task.Timeout, a.result.Detail))
	case a.result.Failure != "":
		return f.fail(ctx, flaw.because(task.AgentError, a.result.Detail))
	case a.unreadable != nil:
		return f.fail(ctx, flaw.because(task.UnsafeFile, "git cannot record the files as the agent left them: "+a.unreadable.Error()))
	}
	unchanged, err := f.sameTree(ctx, a.commit, a.base.tip)
	untouched, startErr := f.sameTree(ctx, a.commit, a.start)
	if err := errors.Join(err, startErr); err != nil {
		return err
	}
	if claim, _ := answer.Claim(a.result.Answer); unchanged || untouched && claim == task.GaveUp {
		return f.judgeIdle(ctx, a, flaw)
	}
	if err := f.open.Repo.Keep(ctx, f.task.ID.String(), a.commit); err != nil {
		return err
	}
	candidate := &task.Candidate{Base: string(a.base.tip), Commit: string(a.commit), Author: a.author, BaseRed: flaw.redTip != ""}
	if a.data.Carried || a.data.EarlierDiff != "" {
		candidate.Earlier = f.earlierAuthors(a)
	}
	return f.save(ctx, func(edit *ledger.Edit) {
		spend(edit)
		edit.Work.Step, edit.Work.Candidate = task.StepCheck, candidate
	})
}

// judgeIdle handles an attempt that changed nothing.
func (f *flight) judgeIdle(ctx context.Context, a *attempt, flaw failure) error {
	claim, excuse := answer.Claim(a.result.Answer)
	flaw.carried = ""
	switch {
	case len(a.result.Denied) > 0 && claim != task.AlreadyDone:
		flaw.final = claim == task.GaveUp
		return f.fail(ctx, flaw.because(task.PermissionDenied, fmt.Sprintf(
			"%s was refused these tools and changed nothing: %s\nDo the task without them. If it cannot be, hand it to a person, or allow them in the agent's `args` in drivers.yaml.",
			a.author, strings.Join(a.result.Denied, "; "))))
	case claim == task.GaveUp:
		flaw.final = true
		return f.fail(ctx, flaw.because(task.GaveUp, a.author+" says: "+excuse))
	case claim != task.AlreadyDone:
		return f.fail(ctx, flaw.because(task.NoChanges, "No file was changed. Make the change in the working folder; files that git ignores do not count."))
	}
	done, why, err := f.open.gate.AlreadyDone(ctx, a.base.tip, f.task.Spec)
	if err != nil {
		return err
	} else if !done {
		return f.fail(ctx, flaw.because(task.NoChanges, "The task was called already done, but it is not: "+why))
	}
	return f.save(ctx, func(edit *ledger.Edit) {
		flaw.before(edit)
		edit.Move(task.Dropped, task.AlreadyDone, a.author+" found it already done")
	})
}

package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"pawl/pkg/crew"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// view is the day so far, as the ledger has it at one moment.
type view struct {
	held []task.Task
	// load is each repo's commits today, and the tasks on their way to being one.
	load map[*repo]int
	// commits and planned are those over all repos; the second leaves out direct tasks.
	commits, planned int
	// unreviewed counts the candidates that are held for want of a reviewer.
	unreviewed int
}

func (r *run) look(ctx context.Context) (view, error) {
	v := view{load: map[*repo]int{}}
	// Tasks are read before commits: one that lands in between is then counted twice for a moment, and never missed.
	open, err := r.Ledger.Tasks(ctx, ledger.Filter{States: []task.State{task.Running, task.Held}, Whole: true})
	if err != nil {
		return v, err
	}
	for _, t := range open {
		p := r.repo(t.Repo)
		if p == nil {
			continue
		}
		if t.State == task.Held {
			v.held = append(v.held, t)
		}
		if t.Reason == task.ReviewUnavailable {
			v.unreviewed++
		}
		if !t.Work.Request.Unapproved() {
			v.count(p, t)
		}
	}
	today := r.Ledger.Today()
	commits, err := r.Ledger.Commits(ctx, today, today)
	for _, c := range commits {
		v.load[r.repo(c.Repo)] += c.Planned
		v.commits += c.Commits
		v.planned += c.Planned
	}
	return v, err
}

func (v *view) count(p *repo, t task.Task) {
	if !makesCommit(t) {
		return
	}
	if v.commits++; !t.Direct {
		v.planned++
		v.load[p]++
	}
}

// makesCommit reports whether a task counts against the day's ceiling.
func makesCommit(t task.Task) bool {
	return !t.Work.Request.Mode.ReadOnly() && t.Work.Request.Undoes == 0
}

// limited says what keeps further planned tasks from starting, if anything.
func (r *run) limited(v view) string {
	system := r.Config.System
	switch {
	case !r.inHours(time.Now()):
		return fmt.Sprintf("outside work hours (%s); `pawl run --now` ignores them", system.WorkHours)
	case v.commits >= system.MaxDailyCommits:
		return ceilingError(system.MaxDailyCommits).Error()
	case r.options.Limit == 0 && v.planned >= system.DailyTarget:
		return fmt.Sprintf("today's target of %d is taken up by commits and held tasks; `pawl run --limit N` does more", system.DailyTarget)
	}
	return ""
}

// inScope reports whether the run's options, and the hour, let it touch a task.
func (r *run) inScope(t task.Task) bool {
	switch o := r.options; {
	case o.Only != 0:
		return t.ID == o.Only
	case t.Direct:
		return true
	case o.Asked:
		return t.State == task.Held && t.Work.Candidate != nil && (t.Work.Candidate.Decision != nil || t.Work.Candidate.ByPerson)
	default:
		return (o.Repo == "" || strings.EqualFold(o.Repo, t.Repo)) && r.inHours(time.Now())
	}
}

// upcoming lists up to n ready tasks that may start, in order: direct ones, then the repo furthest below its share.
func (r *run) upcoming(ctx context.Context, v view, n int) ([]task.Task, error) {
	queues := map[*repo][]task.Task{}
	for _, p := range r.repos {
		var err error
		if queues[p], err = r.eligible(ctx, v, p, n); err != nil {
			return nil, err
		}
	}
	var list []task.Task
	for admitted := len(r.admitted); len(list) < n; {
		var next *repo
		for _, p := range r.repos {
			if len(queues[p]) > 0 && (next == nil || v.before(p, queues[p][0], next, queues[next][0])) {
				next = p
			}
		}
		if next == nil {
			break
		}
		t := queues[next][0]
		queues[next] = queues[next][1:]
		if t.Direct && makesCommit(t) && v.commits >= r.Config.System.MaxDailyCommits {
			r.obstruct(ctx, t, task.Budget, ceilingError(r.Config.System.MaxDailyCommits).Error())
			continue
		} else if !r.allowed(v, t, admitted) {
			continue
		}
		if !t.Direct && !r.admitted[t.ID] {
			admitted++
		}
		v.count(next, t)
		list = append(list, t)
	}
	return list, nil
}

// allowed reports whether the day's target and the run's limit leave room for a task, with so many admitted before it.
func (r *run) allowed(v view, t task.Task, admitted int) bool {
	if !t.Direct && !r.admitted[t.ID] && r.options.Limit > 0 && admitted >= r.options.Limit {
		r.obstacle = fmt.Sprintf("the limit of %d is reached", r.options.Limit)
		return false
	}
	return t.Direct || r.limited(v) == ""
}

// before reports whether repo a's next task goes ahead of repo b's.
func (v view) before(a *repo, aNext task.Task, b *repo, bNext task.Task) bool {
	if aNext.Direct != bNext.Direct {
		return aNext.Direct
	}
	// Counting the next task as a half shares out the target as fairly as whole tasks allow.
	return (2*v.load[a]+1)*b.Weight < (2*v.load[b]+1)*a.Weight
}

// eligible lists a repo's first n ready tasks that nothing holds back.
func (r *run) eligible(ctx context.Context, v view, p *repo, n int) ([]task.Task, error) {
	var list []task.Task
	// Past this many obstructed tasks, the rest are taken to be obstructed too.
	most := 4*n + len(r.resting)
	for offset := 0; len(list) < n && offset < most; offset += n {
		page, err := r.Ledger.Ready(ctx, p.Name, p.onlyKind(), offset, n)
		if err != nil {
			return nil, err
		}
		for _, t := range page {
			if r.flights[t.ID] != nil || !r.inScope(t) {
				continue
			}
			if r.isResting(t) {
				r.obstacle = fmt.Sprintf("%s waits as %s: %s", t.ID, t.Reason, plain.FirstLine(t.Detail))
			} else if p.admits(t) && r.allowed(v, t, len(r.admitted)) && r.staffed(ctx, t) {
				list = append(list, t)
			}
		}
		if len(page) < n {
			break
		}
	}
	return list, nil
}

func (r *run) staffed(ctx context.Context, t task.Task) bool {
	_, err := r.First(r.pool(t))
	if unavailable, ok := errors.AsType[*crew.UnavailableError](err); ok {
		r.wakeAt(unavailable.Until)
		r.obstruct(ctx, t, unavailable.Reason, unavailable.Error())
	}
	return err == nil
}

// obstruct records why a ready task is not being started.
func (r *run) obstruct(ctx context.Context, t task.Task, reason task.Reason, detail string) {
	if r.obstacle = detail; r.dry || t.Reason == reason {
		return
	}
	_, err := r.Ledger.Update(ctx, t.ID, func(edit *ledger.Edit) error {
		if edit.State == task.Ready {
			edit.Move(task.Ready, reason, detail)
		}
		return nil
	})
	r.check(err)
}

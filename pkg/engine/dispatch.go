package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// dispatch starts whatever can start now.
func (r *run) dispatch(ctx context.Context) error {
	r.obstacle, r.wake = "", time.Time{}
	v, err := r.look(ctx)
	if err != nil {
		return err
	}
	defer func() { r.summary.Ended = cmp.Or(r.obstacle, r.limited(v), "nothing more is ready") }()
	if err := r.checkDisk(); err != nil {
		r.obstacle = err.Error()
		for _, p := range r.repos {
			r.check(r.Ledger.Explain(ctx, p.Name, task.Environment, r.obstacle))
		}
		return nil
	}
	for _, t := range v.held {
		if r.flights[t.ID] == nil && r.inScope(t) && !t.AwaitsApproval(time.Now()) && !r.isResting(t) {
			r.launch(ctx, t)
		}
	}
	for _, p := range r.repos {
		p.keepWatch(ctx)
	}
	parallel := r.Config.System.Parallel
	counted := v
	counted.load = maps.Clone(v.load)
	upcoming, err := r.upcoming(ctx, counted, 2*parallel+3*briefBatch)
	if err != nil {
		return err
	}
	// Tasks that a lane is free for, or will be after one more round, get their briefs.
	free, soon := parallel-r.lanes, parallel
	for i, t := range upcoming {
		p, agent := r.repo(t.Repo), r.Route(t).Agent
		if free <= 0 && soon <= 0 {
			break
		}
		if !p.examined(ctx) || r.overlaps(v, t) || !r.roomFor(v, t, agent) {
			continue
		}
		switch {
		case r.briefing[t.ID], free <= 0 && !r.needsBrief(t, agent):
		case !r.affordable(ctx, t, agent):
			continue
		case r.needsBrief(t, agent):
			r.brief(ctx, p, upcoming[i:], free > 0)
		default:
			r.launch(ctx, t)
		}
		if free--; free < 0 {
			soon--
		}
	}
	return nil
}

func (r *run) checkDisk() error {
	system := r.Config.System
	for _, dir := range []string{system.WorkspaceDir, r.Config.Home.DataDir()} {
		if free, known := workspace.FreeMB(dir); known && free < int64(system.MinFreeDiskMB) {
			return fmt.Errorf("the disk of %s has less than %d MB free; make room, or lower min_free_disk_mb in system.yaml", dir, system.MinFreeDiskMB)
		}
	}
	return nil
}

// overlaps keeps apart tasks that name the same file, since the later would only conflict.
func (r *run) overlaps(v view, t task.Task) bool {
	shares := func(p *repo, files []string) bool {
		return p == r.repo(t.Repo) && slices.ContainsFunc(t.Files, func(file string) bool { return slices.Contains(files, file) })
	}
	for _, f := range r.flights {
		if shares(f.repo, f.files) {
			return true
		}
	}
	for _, held := range v.held {
		if shares(r.repo(held.Repo), held.Files) {
			r.obstacle = fmt.Sprintf("%s names a file that the held %s changes, and waits for it", t.ID, held.ID)
			return true
		}
	}
	return false
}

// roomFor keeps paid work from piling up ahead of the tests or of a reviewer who may never come.
func (r *run) roomFor(v view, t task.Task, agent string) bool {
	parallel := r.Config.System.Parallel
	most := 4 * parallel
	if t.Direct {
		return true
	}
	if r.reviewed(t, agent) && r.Config.System.Review.WhenUnavailable == config.UnavailableWait {
		_, err := r.First(r.Seniors(agent))
		switch {
		case err != nil || v.unreviewed > 0:
			most = parallel - v.unreviewed
		case !r.reviewerSeen.Load():
			most = max(2*parallel, r.Config.System.Review.Batch)
		}
	}
	if most <= 0 {
		r.obstacle = fmt.Sprintf("%s for a reviewer, so no more are started", plain.Count(v.unreviewed, "candidate")+" held")
	}
	return len(r.flights) < most
}

// affordable checks the budgets for all of a task's next attempt. A task that has spent its own allowance parks.
func (r *run) affordable(ctx context.Context, t task.Task, agent string) bool {
	job := r.job(t, agent)
	err := r.Afford(ctx, job)
	over, ok := errors.AsType[*ledger.BudgetError](err)
	switch {
	case !ok:
		r.check(err)
		return err == nil
	case over.Task == 0:
		r.obstruct(ctx, t, task.Budget, over.Error())
		return false
	}
	_, err = r.Ledger.Update(ctx, t.ID, func(edit *ledger.Edit) error {
		if edit.State == task.Ready {
			park(edit, task.Budget, over.Error())
			r.summary.Parked++
		}
		return nil
	})
	r.check(err)
	return false
}

// launch starts a task's flight, unless a person has just changed the task.
func (r *run) launch(ctx context.Context, t task.Task) {
	started, err := r.Ledger.Update(ctx, t.ID, func(edit *ledger.Edit) error {
		if edit.State != t.State {
			return errOvertaken
		}
		edit.Move(task.Running, "", "")
		return nil
	})
	if err != nil {
		if !errors.Is(err, errOvertaken) {
			r.check(err)
		}
		return
	}
	f := newFlight(r, started)
	ctx, f.cancel = context.WithCancelCause(ctx)
	r.flights[t.ID] = f
	if f.inLane {
		r.lanes++
	}
	if !t.Direct && f.inLane {
		r.admitted[t.ID] = true
	}
	go func() {
		defer f.cancel(nil)
		err := f.fly(ctx)
		r.news <- func() { r.arrived(f, err) }
	}()
}

var errOvertaken = errors.New("the task changed meanwhile")

func (r *run) arrived(f *flight, err error) {
	r.check(err)
	t := f.task
	delete(r.flights, t.ID)
	delete(r.resting, t.ID)
	if f.rest != nil {
		f.rest.seen = t.Updated
		r.resting[t.ID] = *f.rest
	}
	if t.State.Met() {
		f.repo.finished = append(f.repo.finished, t.ID.String())
	}
	switch delete(r.held, t.ID); t.State {
	case task.Committed:
		r.summary.Committed++
	case task.Parked:
		r.summary.Parked++
	case task.Dropped:
		r.summary.Dropped++
	case task.Held:
		r.held[t.ID] = true
	default:
	}
	r.summary.Held = len(r.held)
}

// releaseRefs drops the candidates of the tasks that no longer need theirs.
func (r *run) releaseRefs(ctx context.Context) {
	for _, p := range r.repos {
		if open := p.open.Load(); open != nil {
			if err := open.Repo.Release(ctx, p.finished...); err != nil {
				r.Log.Warn().Err(err).Msg("cannot delete the refs of finished tasks")
			}
		}
	}
}

package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pawl/pkg/answer"
	"pawl/pkg/config"
	"pawl/pkg/crew"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/prompt"
	"pawl/pkg/stack"
	"pawl/pkg/task"
)

// longestBatchWait is the most that a candidate waits for others to share its review.
const longestBatchWait = 2 * time.Minute

func (f *flight) review(ctx context.Context) error {
	if f.evidenceIsStale() {
		return f.checkAgain(ctx)
	}
	c := f.task.Work.Candidate
	if c.Approved(time.Now()) {
		return f.conclude(ctx, func(*ledger.Edit) {})
	}
	review, err := f.obtainReview(ctx)
	if errors.Is(err, errTooLongToReview) {
		return f.fail(ctx, f.flawOfCandidate(nil).because(task.TooLarge, err.Error()+"; leave out generated files, or make a smaller change"))
	}
	nobody, unavailable := errors.AsType[*crew.UnavailableError](err)
	if unavailable && nobody.Garbled && f.task.Work.Objection == "" {
		if err := f.save(ctx, func(edit *ledger.Edit) { edit.Work.Objection = "Its answer could not be read." }); err != nil {
			return err
		}
	}
	undisputed := len(c.Evidence.Findings) == 0 && f.task.Work.Objection == ""
	if unavailable && undisputed && f.Config.System.Review.WhenUnavailable == config.UnavailableCommit {
		return f.conclude(ctx, func(edit *ledger.Edit) { edit.Note("not reviewed, as review.when_unavailable allows: " + err.Error()) })
	} else if err != nil {
		return err
	}
	f.reviewerSeen.Store(true)
	// A waiver counts only with an approval, and for a finding that there is.
	review.Waived = slices.DeleteFunc(review.Waived, func(code task.Reason) bool {
		return review.Verdict != task.Approve || !c.Evidence.Has(code) || !(task.Finding{Code: code}).Waivable()
	})
	c.Review = &review
	record := func(edit *ledger.Edit) {
		if edit.Work.Candidate.Review = &review; review.Verdict != task.Approve {
			edit.Work.Objection = cmp.Or(review.Reason, "No reason was given.")
		}
		f.logStep(edit, "review", fmt.Sprintf("%s says %s: %s", review.Agent, review.Verdict, plain.Clip(plain.Line(review.Reason), 300)))
	}
	if review.Verdict == task.Approve {
		return f.conclude(ctx, record)
	}
	flaw := f.flawOfCandidate(record)
	flaw.final = review.Verdict == task.Reject
	detail := fmt.Sprintf("The reviewer says %s: %s", review.Verdict, review.Reason)
	for _, finding := range c.Evidence.Findings {
		detail += "\n\n" + finding.String()
	}
	for _, note := range c.Evidence.Notes {
		detail += "\n\n" + note
	}
	return f.fail(ctx, flaw.because(task.ReviewRejected, detail))
}

func (f *flight) obtainReview(ctx context.Context) (task.Review, error) {
	c, settings := f.task.Work.Candidate, f.Config.System.Review
	change := prompt.Change{Task: f.task, Evidence: *c.Evidence}
	var err error
	if change.Diff, err = f.wholeDiff(ctx); err != nil {
		return task.Review{}, err
	}
	// One task's spent allowance must not fail the call that it would share.
	if err := f.Afford(ctx, crew.Job{Role: task.RoleReview, Tasks: []task.ID{f.task.ID}}); err != nil {
		return task.Review{}, err
	}
	size := settings.Batch
	if c.Evidence.Insertions+c.Evidence.Deletions > settings.BatchLines || f.task.Direct {
		size = 1
	}
	wait := min(max(time.Since(f.started), 2*time.Second), longestBatchWait)
	f.beforeReview = false
	return f.repo.reviews.submit(ctx, change, size, wait, f.askReviewer)
}

// wholeDiff never cuts a change short, since a reviewer cannot approve what it has not seen. Only lock files are abridged.
func (f *flight) wholeDiff(ctx context.Context) (string, error) {
	repo := f.open.Repo
	diff, err := repo.Patch(ctx, f.base(), f.candidate(), 2*diffLimit)
	if err != nil || len(diff) <= diffLimit/8 {
		return diff, err
	}
	changes, err := repo.Changes(ctx, f.base(), f.candidate())
	if err != nil {
		return "", err
	}
	diff = ""
	for _, change := range changes {
		limit := 2 * diffLimit
		if stack.IsLockFile(change.Path) {
			limit = diffLimit / 16
		}
		part, err := repo.Patch(ctx, f.base(), f.candidate(), limit, change.Path)
		if diff += part; err != nil {
			return "", err
		}
	}
	if len(diff) > diffLimit {
		return "", errTooLongToReview
	}
	return diff, nil
}

var errTooLongToReview = fmt.Errorf("the diff is over %d KB, which is too long to review whole", diffLimit>>10)

// askReviewer makes one call for all the changes, which have the same authors.
func (f *flight) askReviewer(ctx context.Context, changes []prompt.Change) (map[task.ID]task.Review, error) {
	first := changes[0].Task
	c := first.Work.Candidate
	q := crew.Question[answer.Reviews]{
		Role: task.RoleReview, Repo: first.Repo, Title: first.Title, Attempt: first.Attempts,
		Data: prompt.Review{Repo: first.Repo, Changes: changes}, Pool: f.Seniors(c.Authors()...), Repairs: 1,
		Site: f.open.Site, Base: git.Hash(c.Base), Shown: git.Hash(c.Commit),
	}
	if len(changes) > 1 {
		q.Shown = q.Base
	}
	parse := answer.ParseReviews
	for _, change := range changes {
		if q.Tasks = append(q.Tasks, change.Task.ID); answer.HoldsReview(change.Diff) {
			parse = answer.ParseBareReviews
		}
	}
	q.Parse = func(text string) (answer.Reviews, error) { return parse(text, q.Tasks) }
	given, err := crew.Ask(ctx, f.Crew, q)
	reviews := map[task.ID]task.Review{}
	for id, r := range given.Value {
		reviews[id] = task.Review{Agent: given.Agent, Verdict: r.Verdict, Reason: r.Reason, Waived: r.Waive}
	}
	return reviews, err
}

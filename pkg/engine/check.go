package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"pawl/pkg/gate"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/stack"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// checkCandidate runs the gate.
func (f *flight) checkCandidate(ctx context.Context) error {
	c := *f.task.Work.Candidate
	if err := f.tidy(ctx, &c); err != nil {
		return err
	}
	voided := c.Evidence != nil && c.Evidence.Command != f.repo.VerifyCmd
	if voided {
		c.Review, c.Decision = nil, nil
	}
	evidence, err := f.judge(ctx, c)
	if err != nil {
		return err
	}
	if evidence.Has(task.VerifyFail) {
		if err := f.repo.environmentHolds(ctx, f.open, f.base(), f.task.Attempts >= f.Config.System.MaxAttempts); err != nil {
			return err
		}
	}
	c.Evidence, c.Rules = &evidence, f.gateRules()
	f.task.Work.Candidate = &c
	record := func(edit *ledger.Edit) {
		if edit.Work.Candidate = &c; voided {
			edit.Note("verify_cmd has changed, so the earlier evidence and any approval are void")
		}
		f.logStep(edit, "check", summarise(evidence))
	}
	open := c.Open(time.Now())
	if slices.ContainsFunc(open, task.Finding.Hard) {
		return f.rollBack(ctx, open, evidence.Notes, record)
	}
	// A person who has approved the diff stands in for the reviewer, and a diff that is checked again keeps its review.
	approved := c.Review != nil && c.Review.Verdict == task.Approve && len(open) == 0
	if f.reviewed(f.task, c.Authors()...) && c.Decision == nil && !approved {
		return f.save(ctx, func(edit *ledger.Edit) {
			record(edit)
			edit.Work.Step = task.StepReview
		})
	}
	return f.conclude(ctx, record)
}

// evidenceIsStale reports whether the candidate was judged under another command or other rules.
func (f *flight) evidenceIsStale() bool {
	c := f.task.Work.Candidate
	return c.Evidence != nil && (c.Evidence.Command != f.repo.VerifyCmd || c.Rules != f.gateRules())
}

func (f *flight) checkAgain(ctx context.Context) error {
	return f.save(ctx, func(edit *ledger.Edit) { edit.Work.Step = task.StepCheck })
}

// gateRules changes with any setting of the gate.
func (f *flight) gateRules() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%v", f.Config.System.Gate))
	return hex.EncodeToString(sum[:6])
}

// tidy undoes the line-ending flips of an agent, though not those of a person.
func (f *flight) tidy(ctx context.Context, c *task.Candidate) error {
	if c.ByPerson || c.Evidence != nil {
		return nil
	}
	tidied, err := f.open.gate.Tidy(ctx, f.base(), f.candidate())
	if err != nil || tidied == f.candidate() {
		return err
	}
	c.Commit = string(tidied)
	return f.open.Repo.Keep(ctx, f.task.ID.String(), tidied)
}

func (f *flight) judge(ctx context.Context, c task.Candidate) (task.Evidence, error) {
	candidate := gate.Candidate{Base: git.Hash(c.Base), Commit: git.Hash(c.Commit), Spec: f.task.Spec, BaseRed: c.BaseRed}
	if c.Approved(time.Now()) {
		candidate.Passed = c.Decision.Seen
	}
	evidence, err := f.open.gate.Judge(ctx, candidate)
	if !is[*workspace.SetupError](err) {
		return evidence, err
	}
	// The fault is the candidate's only if setup works on the base, and then fails on the candidate again.
	if _, err := f.open.Lab.Verify(ctx, workspace.Trial{Commit: candidate.Base, Fresh: true}); err != nil {
		return evidence, err
	}
	evidence, err = f.open.gate.Judge(ctx, candidate)
	broken, isSetup := errors.AsType[*workspace.SetupError](err)
	if !isSetup {
		return evidence, err
	}
	changes, err := f.open.Repo.Changes(ctx, candidate.Base, candidate.Commit)
	finding := task.Finding{
		Code: task.VerifyFail, Final: true, Detail: fmt.Sprintf("`%s` fails with this change:\n%s", broken.Command, broken.Output),
		Mend: "Keep that command working. If you change a manifest, make its lock file agree.",
	}
	for _, change := range changes {
		if stack.IsManifest(change.Path) || stack.IsLockFile(change.Path) {
			finding.Restore = append(finding.Restore, change.Path)
		}
	}
	return task.Evidence{Base: c.Base, Command: f.repo.VerifyCmd, Findings: []task.Finding{finding}}, err
}

func summarise(e task.Evidence) string {
	text := fmt.Sprintf("%s, +%d -%d, %s", plain.Count(e.Files, "file"), e.Insertions, e.Deletions, plain.Count(e.Runs, "test run"))
	for _, finding := range slices.CompactFunc(slices.Clone(e.Findings), func(a, b task.Finding) bool { return a.Code == b.Code }) {
		text += ", " + string(finding.Code)
	}
	return text
}

// conclude follows the gate and any review: a finding that a reviewer could have waived, and did not, fails the attempt.
func (f *flight) conclude(ctx context.Context, record func(*ledger.Edit)) error {
	f.passReview()
	c := f.task.Work.Candidate
	open := c.Open(time.Now())
	forPerson := c.Decision != nil || c.Evidence.Has(task.VerifyTampered)
	if len(open) > 0 && !forPerson {
		notes := c.Evidence.Notes
		if c.Review != nil {
			notes = append(slices.Clone(notes), "The reviewer did not waive this, and said: "+c.Review.Reason)
		}
		return f.rollBack(ctx, open, notes, record)
	}
	return f.save(ctx, func(edit *ledger.Edit) {
		record(edit)
		edit.Work.Step = task.StepLand
	})
}

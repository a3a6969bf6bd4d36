package engine

import (
	"context"
	"errors"
	"fmt"

	"pawl/pkg/gate"
	"pawl/pkg/git"
	"pawl/pkg/plain"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// health is whether work can be judged on a tip.
type health struct {
	tip git.Hash
	// reason is empty when it can.
	reason task.Reason
	detail string
	// blind means that the tests pass but notice nothing.
	blind bool
	// explained is the loop's own: the ready tasks have been told.
	explained bool
}

func (h *health) admits(t task.Task) bool {
	switch {
	case h.reason == "" || t.Work.Request.Mode.ReadOnly() && h.tip != "":
		return true
	case h.reason == task.BaseRed:
		return t.Direct || t.Kind == task.Bugfix && t.Work.RedTip != string(h.tip)
	}
	return h.blind && (t.Kind == task.Docs || t.Kind == task.Test)
}

// checkBase returns the health of the branch's tip as it is now.
func (p *repo) checkBase(ctx context.Context) *health {
	p.examine.Lock()
	defer p.examine.Unlock()
	last := p.health.Load()
	h, err := p.diagnose(ctx, last)
	if err != nil {
		h.reason, h.detail = task.Environment, err.Error()
	}
	// An interrupted check says nothing about the repo.
	if h != last && ctx.Err() == nil {
		p.setHealth(h)
	}
	return h
}

func (p *repo) setHealth(h *health) {
	last := p.health.Load()
	h.explained = last != nil && last.reason == "" && h.reason == ""
	if p.health.Store(h); h.reason != "" {
		p.run.Log.Warn().Str("repo", p.Name).Str("reason", string(h.reason)).Str("detail", p.run.Redactor.String(h.detail)).
			Msgf("%s: %s: %s", p.Name, h.reason, plain.FirstLine(h.detail))
	}
}

func (p *repo) diagnose(ctx context.Context, last *health) (*health, error) {
	h := &health{}
	open, err := p.opened(ctx)
	if err != nil {
		return h, err
	}
	if h.tip, err = open.Tip(ctx); err != nil {
		return h, err
	}
	if last != nil && last.tip == h.tip {
		return last, nil
	}
	if last == nil || last.reason != "" {
		if err := open.Repo.CheckIdentity(ctx); err != nil {
			return h, err
		}
	}
	return h, p.judgeTip(ctx, open, h)
}

func (p *repo) judgeTip(ctx context.Context, open *openRepo, h *health) error {
	if known, _ := open.Lab.Remembers(ctx, h.tip); !known {
		p.run.Log.Log().Str("repo", p.Name).Msgf("%s: testing the base, %s", p.Name, h.tip.Short())
	}
	baseline, err := open.gate.Baseline(ctx, h.tip)
	switch {
	case err != nil:
		return err
	case baseline.Flaky:
		p.noteFlaky(h.tip)
	}
	switch baseline.State {
	case gate.Green:
		return p.checkInstrument(ctx, open, h)
	case gate.Red:
		p.judgeRed(open, h, baseline.Detail)
	case gate.Broken:
		return errors.New(baseline.Detail)
	default:
	}
	return nil
}

// judgeRed tells a base whose code is broken from one whose tests lack something here.
func (p *repo) judgeRed(open *openRepo, h *health, output string) {
	h.reason, h.detail = task.BaseRed, fmt.Sprintf("`%s` fails on %s at %s, before any change.", p.VerifyCmd, open.Branch, h.tip.Short())
	if suspicion := open.Lab.Suspect(output); suspicion.Mend != "" {
		if h.detail += " " + suspicion.Mend; suspicion.Sure {
			h.reason = task.Environment
		}
	}
	h.detail += "\n" + output
}

// checkInstrument makes sure, once for each repo and command, that the tests can fail at all.
func (p *repo) checkInstrument(ctx context.Context, open *openRepo, h *health) error {
	key := open.TrustKey()
	if known, err := p.run.Ledger.Fact(ctx, key); err != nil || known != "" {
		return err
	}
	instrument, err := open.gate.Instrument(ctx, h.tip)
	switch {
	case err != nil:
		return err
	case instrument.State == gate.Trusted:
		return p.run.Ledger.SetFact(ctx, key, string(h.tip))
	case instrument.State == gate.Blind:
		h.reason, h.detail, h.blind = task.Environment, instrument.Detail, true
	}
	return nil
}

// environmentHolds makes sure that a failure is the candidate's own, by running a base that once passed again.
// That costs a test run, so it is done only when the machine is in doubt, or the failure would be the task's last.
func (p *repo) environmentHolds(ctx context.Context, open *openRepo, base git.Hash, last bool) error {
	if !last && !open.Lab.Doubtful() {
		return nil
	}
	trial := workspace.Trial{Commit: base}
	if remembered, err := open.Lab.Remembers(ctx, base); err != nil || !remembered {
		return err
	}
	trial.Fresh = true
	if outcome, err := open.Lab.Verify(ctx, trial); err != nil || outcome.Passed {
		return err
	}
	outcome, err := open.Lab.Verify(ctx, trial)
	if err != nil || outcome.Passed {
		return err
	}
	err = fmt.Errorf("`%s` passed on %s before and fails on it now, so something outside the repo has changed:\n%s", p.VerifyCmd, base.Short(), outcome.Output)
	p.setHealth(&health{tip: base, reason: task.Environment, detail: err.Error()})
	return err
}

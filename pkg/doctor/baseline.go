package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"pawl/pkg/gate"
	"pawl/pkg/git"
	"pawl/pkg/plain"
	"pawl/pkg/project"
	"pawl/pkg/sandbox"
	"pawl/pkg/workspace"
)

// tests runs verify_cmd on the tip as a run would, and makes sure that it can fail.
func (d *Doctor) tests(ctx context.Context, p *project.Project, tip git.Hash) Check {
	subject, command := p.Config.Name+" tests", "`"+p.Config.VerifyCmd+"`"
	if d.Running && p.Config.SerialTests {
		return Check{subject, Warning, "not run: a run is on, and the repo has `serial_tests`", "Run `pawl doctor` again when it has ended."}
	}
	d.Say("running the tests of " + p.Config.Name)
	// A pass from an earlier day says nothing of the machine as it is now.
	key, err := p.Lab.Key(ctx, tip)
	if err = cmp.Or(err, d.Ledger.ForgetPass(ctx, key)); err != nil {
		return Fault(subject, err)
	}
	g := &gate.Gate{Repo: p.Repo, Lab: p.Lab, Rules: d.Config.System.Gate}
	baseline, err := g.Baseline(ctx, tip)
	switch {
	case err != nil:
		return Fault(subject, err)
	case baseline.State == gate.NoTests:
		return Check{subject, Warning, baseline.Detail, "Let the first idea add one, since nothing can be proved without."}
	case baseline.State != gate.Green:
		return Check{subject, Broken, baseline.Detail, d.mendFor(ctx, p, tip, baseline)}
	case baseline.Flaky:
		return Check{subject, Warning, command + " failed, then passed", "Mend the flaky test: it can fail a good change."}
	}
	instrument, err := g.Instrument(ctx, tip)
	switch {
	case err != nil:
		return Fault(subject, err)
	case instrument.State == gate.Blind:
		return Check{Subject: subject, Level: Broken, Detail: instrument.Detail}
	case instrument.State == gate.Trusted:
		_ = d.Ledger.SetFact(ctx, p.TrustKey(), string(tip)) // it only spares the first run the same check
		return Good(subject, "%s passes, and fails when the source is broken", command)
	}
	return Good(subject, "%s passes", command)
}

func (d *Doctor) mendFor(ctx context.Context, p *project.Project, tip git.Hash, baseline gate.Baseline) string {
	suspicion := p.Lab.Suspect(baseline.Detail)
	mend := "Mend the code on " + p.Branch + ", or ask for it with `pawl do \"" + p.Config.Name + ": Fix the failing tests\"`. " +
		"If you test it with another command, put that in `verify_cmd` in repos.yaml."
	if baseline.State == gate.Broken {
		mend = ""
	}
	if p.Lab.Sandboxed() {
		d.Say("running the tests of " + p.Config.Name + " once outside the sandbox, to compare")
		passed, outside, err := d.unconfined(ctx, p, tip)
		switch {
		case err != nil:
		case passed && suspicion.Sure:
			return "They fail only inside the sandbox. " + suspicion.Mend
		case passed:
			return "They fail only inside the sandbox. Try `verify_network: true` for this repo in repos.yaml, or else `sandbox: off` in system.yaml."
		default:
			suspicion, mend = outside, "They fail outside the sandbox too. "+mend
		}
	}
	if suspicion.Sure {
		return suspicion.Mend
	}
	return plain.Line(strings.Join([]string{mend, suspicion.Mend}, " "))
}

// unconfined runs the tests with no sandbox. It shares no workspace, cache or record of passes with confined runs,
// so that nothing which they left gets out, and its pass is not taken for theirs.
func (d *Doctor) unconfined(ctx context.Context, p *project.Project, tip git.Hash) (passed bool, suspicion workspace.Suspicion, err error) {
	box, err := sandbox.New(sandbox.Options{Mode: sandbox.Off})
	if err != nil {
		return false, suspicion, err
	}
	system := d.Config.System
	if system.WorkspaceDir, err = os.MkdirTemp(system.WorkspaceDir, "doctor-"); err != nil {
		return false, suspicion, err
	}
	defer os.RemoveAll(system.WorkspaceDir)
	site, err := workspace.NewShared(system, box, d.Redactor, nil).Open(ctx, p.Config)
	if err != nil {
		return false, suspicion, fmt.Errorf("cannot open a workspace: %w", err)
	}
	defer site.Close()
	outcome, err := site.Lab.Verify(ctx, workspace.Trial{Commit: tip})
	return outcome.Passed, site.Lab.Suspect(outcome.Output), err
}

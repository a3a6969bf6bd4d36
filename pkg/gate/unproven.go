package gate

import (
	"context"
	"slices"

	"pawl/pkg/lang"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// unproven demands that the tests can fail: on the old source, and on a broken copy of the new.
type unproven struct{}

// proof is what has been shown of one candidate's tests so far.
type proof struct {
	*review
	sources []*file
	claim   claim
	// old is how the tests took the old source.
	old result
	// unmutated are the files that add code, but got no mutant.
	unmutated []*file
}

const (
	addTests        = "Add a test that calls the changed code and compares its result with an exact value."
	assertNothing   = "The new tests assert nothing, or are skipped."
	passOnOldSource = "The tests also pass without the change to the source, so they do not show that it works."
)

// KeepsBehaviour reports whether a change was refused because its tests pass on the old source too, as a refactor's would.
func KeepsBehaviour(evidence task.Evidence) bool {
	return slices.ContainsFunc(evidence.Findings, func(f task.Finding) bool { return f.Detail == passOnOldSource })
}

func (unproven) inspect(ctx context.Context, r *review) error {
	claim, err := r.claim(ctx)
	if err != nil {
		return err
	}
	p := &proof{review: r, sources: r.where((*file).changesProgram), claim: claim, old: result{failure: lang.Missing}}
	if len(p.sources) == 0 && among(r.Spec.Kind, task.Feature, task.Bugfix) {
		p.sources = r.ofClass(lang.Data)
	}
	adds := slices.ContainsFunc(p.sources, (*file).addsCode)
	switch {
	case len(p.sources) == 0:
		return p.withoutSource(ctx)
	case !adds && among(r.Spec.Kind, task.Chore, task.Refactor):
		r.prove("The change only deletes source, so it needs no new test.")
		return nil
	case r.Spec.Kind == task.Refactor:
		if _, err := p.mutate(ctx); err != nil {
			return err
		}
		return p.breakUnmutated(ctx)
	case p.oldSourceIsKnown():
		killed, err := p.mutate(ctx)
		if err != nil || killed || r.evidence.Has(task.Unproven) {
			return err
		}
		_, err = p.runOldSource(ctx)
		return err
	}
	if failed, err := p.runOldSource(ctx); err != nil || !failed {
		return err
	}
	_, err = p.mutate(ctx)
	if p.claim == weakClaim && !p.old.noticed() && !p.old.crashed() && !r.evidence.Has(task.Unproven) {
		p.refuse(p.testFile(), "The new tests check only that a result exists, has a type or is no error.")
	}
	return err
}

func (p *proof) refuse(f *file, detail string) {
	line := 0
	if added := slices.Concat(f.addedCode, f.addedTests); len(added) > 0 {
		line = added[0]
	}
	p.find(task.Finding{Code: task.Unproven, File: f.Path, Line: line, Detail: detail, Mend: addTests})
}

// testFile returns the file to name in a finding about the new tests.
func (p *proof) testFile() *file {
	return append(p.where(func(f *file) bool { return f.claim() > noTests }), p.files...)[0]
}

func (p *proof) withoutSource(ctx context.Context) error {
	pairs := pairCases(p.where((*file).changesTests))
	for _, f := range p.files {
		if fresh := pairs.fresh[f]; p.claim == noAssertion && len(fresh) > 0 && !slices.ContainsFunc(fresh, func(c *lang.Case) bool { return !c.MustAssert }) {
			p.refuse(f, assertNothing)
			return nil
		}
		if f.isNew() && f.class == lang.Test && len(pairs.fresh[f]) > 0 && f.language.Understood() && !slices.Contains(pairs.destinations(), f) {
			if runs, err := p.isRun(ctx, f); err != nil {
				return err
			} else if !runs {
				p.find(task.Finding{Code: task.Unproven, File: f.Path, Detail: "`" + p.Lab.Command() + "` does not run these tests.", Mend: "Name and place the file like the tests that it does run."})
				return nil
			}
		}
	}
	p.prove("No source changed beyond comments and layout, so no new test is needed.")
	if among(p.Spec.Kind, task.Feature, task.Bugfix) {
		p.note("The task is a %s, but the change alters no source.", p.Spec.Kind)
	}
	return nil
}

// oldSourceIsKnown reports whether the tests are bound to fail on the old source: all the source is new,
// and the tests use it with no way round its absence.
func (p *proof) oldSourceIsKnown() bool {
	names := p.testedNames()
	guarded := slices.ContainsFunc([]string{"try", "skip", "skipIf", "skipif", "skipUnless", "importorskip", "if", "f", "e", "true", "glob", "for"}, func(word string) bool { return names[word] > 0 })
	return p.claim == realClaim && !slices.ContainsFunc(p.sources, func(f *file) bool {
		named := names[moduleName(f.Path)] > 0 || slices.ContainsFunc(f.after.program.Symbols(), func(s lang.Symbol) bool { return names[s.Name] > 0 })
		return !f.isNew() || !named || guarded && !f.language.Compiled()
	})
}

// runOldSource runs the candidate's tests on the base's source, and reports whether they failed as they must.
func (p *proof) runOldSource(ctx context.Context) (failed bool, err error) {
	documented := false
	if p.claim < realClaim {
		if documented, err = p.runsDocTests(ctx); err != nil {
			return false, err
		} else if documented {
			p.claim = realClaim
		}
	}
	if p.claim == noTests {
		return p.mendsRedBase(ctx)
	}
	overlay, err := p.oldSource(ctx)
	if err != nil {
		return false, err
	}
	if p.old, err = p.challenge(ctx, overlay); err != nil {
		return false, err
	}
	if p.old.passed && !documented {
		if documented, err = p.runsDocTests(ctx); err != nil {
			return false, err
		}
	}
	// Tests that live in a new source file, or in its comments, go away with it.
	inSource := documented || slices.ContainsFunc(p.sources, func(f *file) bool { return f.isNew() && len(f.after.suite.Cases) > 0 })
	switch {
	case p.claim == noAssertion && p.old.failure != lang.Asserted && !p.BaseRed:
		p.refuse(p.testFile(), assertNothing)
		return false, nil
	case p.old.passed && inSource:
		p.old = result{failure: lang.Missing}
	case p.old.passed:
		p.refuse(p.sources[0], passOnOldSource)
		return false, nil
	case p.old.noticed() || p.old.crashed():
		p.prove("The tests fail on the old source.")
	default:
		p.prove("The tests do not build or load on the old source.")
	}
	return true, nil
}

// runsDocTests reports whether the change adds examples in comments that the command really runs.
func (p *proof) runsDocTests(ctx context.Context) (bool, error) {
	i := slices.IndexFunc(p.sources, (*file).addsDocTests)
	if i < 0 {
		return false, nil
	}
	f := p.sources[i]
	overlay, err := p.rewritten(ctx, f, lang.Parse(f.language, f.after.data).BreakDocTests())
	if err != nil {
		return false, err
	}
	result, err := p.challenge(ctx, overlay)
	return !result.passed, err
}

// mendsRedBase is the only proof left to a change that brings no tests.
func (p *proof) mendsRedBase(ctx context.Context) (bool, error) {
	red := p.BaseRed
	if !red {
		outcome, err := p.confirm(ctx, workspace.Trial{Commit: p.Base})
		if err != nil {
			return false, err
		}
		if red = !outcome.Passed && len(p.where((*file).changesTests)) == 0; red {
			if red, err = p.hasTests(ctx, p.Base); err != nil {
				return false, err
			}
		}
	}
	if !red {
		p.refuse(p.sources[0], "The source changed, but no test was added or extended.")
		return false, nil
	}
	p.old, p.claim = result{}, realClaim
	p.prove("The tests failed before the change.")
	return true, nil
}

// oldSource puts the source back, and leaves the tests, their helpers and all settings as the candidate has them.
func (p *proof) oldSource(ctx context.Context) ([]workspace.Overlay, error) {
	var all []workspace.Overlay
	for _, f := range p.files {
		var overlay []workspace.Overlay
		var err error
		switch {
		case !slices.Contains(p.sources, f) && (f.class != lang.Data || !f.isGone()):
		case f.after.testText != nil && !f.isNew():
			overlay, err = p.rewritten(ctx, f, lang.JoinTests(f.before.programText, f.after.testText))
		default:
			overlay, err = p.reverted(ctx, f)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, overlay...)
	}
	return all, nil
}

package gate

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/lang"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// target is a source file in which the tests must catch a fault.
type target struct {
	*file
	queue   []lang.Mutant
	overlay func([]byte) []workspace.Overlay
	// optional is set when every fault in it is one that sound tests may miss.
	optional bool

	killed                     *lang.Mutant
	survived, crashed, unbuilt []lang.Mutant
}

// mutate puts faults into the added lines, one at a time and file by file in turn, until the tests have caught one
// in each file or the budget is spent. It reports whether they caught any.
func (p *proof) mutate(ctx context.Context) (killed bool, err error) {
	targets, err := p.targets(ctx)
	if err != nil {
		return false, err
	}
	shown := func() bool {
		return p.old.noticed() || p.old.crashed() || slices.ContainsFunc(targets, func(t *target) bool { return t.killed != nil })
	}
	for budget, busy := max(p.Rules.Mutants, len(targets)), true; busy; {
		busy = false
		for _, t := range targets {
			if budget > 0 && t.killed == nil && len(t.queue) > 0 && (!t.optional || !shown()) {
				if err := p.try(ctx, t); err != nil {
					return false, err
				}
				budget, busy = budget-1, true
			}
		}
	}
	for _, t := range targets {
		p.conclude(t, shown())
		killed = killed || t.killed != nil
	}
	return killed, nil
}

func (p *proof) targets(ctx context.Context) ([]*target, error) {
	var targets, optional []*target
	tested := p.testedNames()
	for _, f := range p.sources {
		t := &target{file: f, queue: f.after.program.Mutants(f.addedCode, tested)}
		t.optional = !f.isNew() && !slices.ContainsFunc(t.queue, func(m lang.Mutant) bool { return !m.Spare })
		if reason := p.spared(t); reason != "" {
			p.prove("No mutant was tried in %s: %s.", f.Path, reason)
			p.unmutated = append(p.unmutated, f)
			continue
		}
		if len(t.queue) == 0 {
			continue
		}
		var err error
		if t.overlay, err = p.rewriter(ctx, f); err != nil {
			return nil, err
		}
		if t.optional {
			optional = append(optional, t)
		} else {
			targets = append(targets, t)
		}
	}
	return append(targets, optional...), nil
}

// spared says why no fault is put into a file that adds code, or returns "".
func (p *proof) spared(t *target) string {
	switch {
	case !t.addsCode():
		return ""
	case !t.language.Understood():
		return "Pawl has none for its language"
	case lang.Derived(t.Path, t.before.data):
		return "it is generated, or only declares types"
	case len(t.queue) == 0:
		return "its added lines have nothing to mutate"
	case p.Lab.Sandboxed():
		return ""
	}
	if effect := t.after.program.Effect(); effect != "" {
		return "it " + effect + ", and the tests run outside a sandbox"
	}
	return ""
}

func (p *proof) try(ctx context.Context, t *target) error {
	mutant := t.queue[0]
	t.queue = t.queue[1:]
	result, err := p.challenge(ctx, t.overlay(mutant.Apply(t.after.data)))
	switch {
	case err != nil:
	case result.passed:
		t.survived = append(t.survived, mutant)
	case result.noticed(), result.failure == lang.Crashed && p.old.crashed(): // where the bug was a crash, so is its return
		t.killed = &mutant
	case result.failure == lang.Unbuilt:
		t.unbuilt = append(t.unbuilt, mutant)
	default:
		t.crashed = append(t.crashed, mutant)
	}
	return err
}

// conclude judges one file. shown is whether the tests have failed anywhere for a reason other than missing code.
func (p *proof) conclude(t *target, shown bool) {
	missed := slices.ContainsFunc(t.survived, func(m lang.Mutant) bool { return !m.Spare }) || len(t.survived) > 0 && (!shown || t.isNew()) && len(t.crashed) == 0
	switch {
	case t.killed != nil:
		p.prove("The tests catch a mutant of %s:%d: %s.", t.Path, t.killed.Line, t.killed.What)
	case missed && (len(t.crashed) == 0 || t.isNew() || !p.old.noticed()):
		p.find(task.Finding{Code: task.Unproven, File: t.Path, Line: t.survived[0].Line,
			Detail: "The tests still pass with each of these faults put into the added lines:" + describe(t.survived),
			Mend:   "Add assertions on exact results, so that at least one of these faults fails a test."})
	case len(t.crashed) > 0:
		p.prove("A mutant of %s:%d crashes or hangs the tests: %s.", t.Path, t.crashed[0].Line, t.crashed[0].What)
	case len(t.unbuilt) > 0 && !shown:
		p.find(task.Finding{Code: task.Unproven, File: t.Path, Line: t.unbuilt[0].Line, Mend: addTests,
			Detail: "No test was seen to fail. The old source and each of these faults failed to build, lint or type-check:" + describe(t.unbuilt)})
	case len(t.unbuilt) > 0:
		p.note("No mutant of %s built, so none was put to the tests.", t.Path)
	}
	for _, m := range t.survived {
		p.note("A mutant survived at %s:%d: %s.", t.Path, m.Line, m.What)
	}
}

// breakUnmutated asks of a refactor that the tests at least use each file in which no mutant was tried.
func (p *proof) breakUnmutated(ctx context.Context) error {
	for _, f := range p.unmutated {
		broken := f.after.program.Break()
		if lang.Derived(f.Path, f.before.data) || bytes.Equal(broken, f.after.programText) {
			continue
		}
		if f.after.testText != nil {
			broken = lang.JoinTests(broken, f.after.testText)
		}
		overlay, err := p.rewritten(ctx, f, broken)
		if err != nil {
			return err
		}
		result, err := p.challenge(ctx, overlay)
		switch {
		case err != nil:
			return err
		case result.passed:
			p.refuse(f, "The tests pass even with this whole file broken, so they cannot vouch for the refactor.")
		default:
			p.prove("The tests fail when %s is broken.", f.Path)
		}
	}
	return nil
}

func describe(mutants []lang.Mutant) string {
	var text strings.Builder
	for _, m := range mutants {
		fmt.Fprintf(&text, "\n  line %d: %s", m.Line, m.What)
	}
	return text.String()
}

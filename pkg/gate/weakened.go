package gate

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"sync"

	"pawl/pkg/lang"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// weakening finds old tests that the change removes, loosens, switches off or bends to fit.
type weakening struct{}

func (weakening) inspect(ctx context.Context, r *review) error {
	files := r.where((*file).changesTests)
	if len(files) == 0 {
		return nil
	}
	pairs := pairCases(files)
	picks := picking{byBase: mentions(r.Lab.Command(), "unittest"), byMark: mentions(r.green.Output, " deselected") || mentions(r.Lab.Command(), `-m "not `, "-m 'not ")}
	for _, loss := range pairs.losses(picks) {
		r.weakened(loss.file, loss.line, loss.detail, pairs)
	}
	for _, f := range files {
		if line, detail := f.switchesOff(files); detail != "" {
			r.weakened(f, line, detail, pairs)
		} else if f.isGone() && path.Base(f.Path) == "__init__.py" && picks.byBase && r.holdsFolder(ctx, path.Dir(f.Path)) {
			r.weakened(f, 0, "Without this file, unittest no longer finds the tests in its folder.", pairs)
		}
	}
	if r.settled() {
		return nil
	}
	if err := r.runOldTests(ctx, files, pairs); err != nil || r.evidence.Has(task.TestsWeakened) {
		return err
	}
	return r.runMovedTests(ctx, pairs)
}

// switchesOff says how a file weakens tests without touching any one of them. files are all those that change tests.
func (f *file) switchesOff(files []*file) (line int, detail string) {
	dropsModule := slices.ContainsFunc(f.before.suite.Modules, func(module string) bool {
		return !slices.ContainsFunc(files, func(other *file) bool {
			return slices.Contains(other.after.suite.Modules, module) || other.isGone() && moduleName(other.Path) == module
		})
	})
	switch exclusive := f.after.suite.Exclusive; {
	case len(exclusive) > len(f.before.suite.Exclusive):
		return exclusive[len(exclusive)-1], "This keeps other tests from running, or from failing the run."
	case f.class == lang.Helper && f.after.suite.Rest.Skips > f.before.suite.Rest.Skips:
		return f.firstChange(), "This skips the tests that use the file."
	case f.language == lang.Shell && !f.isGone() && stopsOnError(f.before.data) && !stopsOnError(f.after.data):
		return f.firstChange(), "Without `set -e`, a check that fails no longer fails this script."
	case strictAssert().Match(f.before.data) && !strictAssert().Match(f.after.data) && laxEquality().Match(f.after.data):
		return f.firstChange(), "Without the strict form of `assert`, its checks for equality are loose."
	case dropsModule && !f.isGone():
		return f.firstChange(), "Without its `mod` line, a file of tests is no longer built."
	case f.class == lang.Fixture && f.onlyLosesData() && !slices.ContainsFunc(files, func(other *file) bool { return other.New == f.Old }):
		return f.firstChange(), "Test data was removed."
	}
	return 0, ""
}

func (f *file) onlyLosesData() bool {
	before, after := lang.Words(string(f.before.data)), lang.Words(string(f.after.data))
	return f.isGone() || !f.Binary && f.after.size <= mostRead && len(after) < len(before) && bagOf(before).holds(after)
}

var errexit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:set |#!.* )(?:-[a-z]*e|-o errexit)`)
})

var (
	strictAssert = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`assert/strict['"]|assert['"]\)\.strict\b|\bstrict(?: as|:) assert\b`)
	})
	laxEquality = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)['"](?:node:)?assert['"].*\b(?:equal|deepEqual)\(`)
	})
)

func stopsOnError(script []byte) bool { return errexit().Match(script) }

func (r *review) holdsFolder(ctx context.Context, folder string) bool {
	_, err := r.Repo.Lookup(ctx, string(r.Commit)+":"+folder)
	return err == nil
}

func (r *review) weakened(f *file, line int, detail string, pairs *pairing) {
	finding := task.Finding{Code: task.TestsWeakened, File: f.Path, Line: line, Detail: detail,
		Mend: "Keep every existing test and assertion as it was, and make the code pass them. Add new tests beside them."}
	if f.class != lang.Source && len(pairs.fresh[f]) == 0 {
		finding.Restore = []string{f.Path}
	}
	r.find(finding)
}

// runOldTests runs the base's tests on the candidate's source, unless the candidate's own run has done just that.
func (r *review) runOldTests(ctx context.Context, files []*file, pairs *pairing) error {
	// In an interpreter, a new test file can replace the code that the old tests call, and so hide a change to it.
	rewrites := slices.ContainsFunc(r.files, func(f *file) bool { return f.changesProgram() && !f.isNew() && !f.language.Compiled() })
	altered := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.onlyAddsTests(pairs) && (!rewrites || !f.isNew()) })
	if len(altered) == 0 || len(r.where(func(f *file) bool { return f.changesProgram() || f.class == lang.Data })) == 0 {
		return nil
	}
	// The second run keeps the new test files if a build file may list them.
	listsTests := len(r.ofClass(lang.Tooling)) > 0 || slices.ContainsFunc(r.files, func(f *file) bool { return f.language == lang.Rust || !f.isNew() && isRunnerName(f.Path) })
	var outcome workspace.Outcome
	for _, keepNew := range []bool{false, listsTests} {
		overlay, err := r.oldTests(ctx, files, keepNew)
		if err != nil {
			return err
		}
		if outcome, err = r.run(ctx, workspace.Trial{Commit: r.Commit, Overlay: overlay}); err != nil {
			return err
		}
		if outcome.Passed {
			r.prove("The old tests pass on the new source.")
			return nil
		}
	}
	if tested, err := r.hasTests(ctx, r.Base); err != nil || !tested {
		return err
	}
	culprit := altered[max(0, slices.IndexFunc(altered, func(f *file) bool { return f.Deleted > 0 }))]
	r.weakened(culprit, culprit.firstChange(), "The tests as they were before this change fail on the new source:\n"+excerpt(outcome.Output), pairs)
	return nil
}

// onlyAddsTests reports whether the file's old tests are as they were, with at most whole tests beside them.
func (f *file) onlyAddsTests(pairs *pairing) bool {
	if f.isNew() {
		return f.class != lang.Helper
	}
	if f.class == lang.Fixture || f.opaque() || f.Deleted > 0 && f.class != lang.Source {
		return false
	}
	rest, oldRest := f.after.suite.Rest, f.before.suite.Rest
	return (slices.Equal(rest.Code, oldRest.Code) && slices.Equal(f.before.tests.Imported(), f.after.tests.Imported()) || f.class == lang.Source && f.before.testText == nil) &&
		!slices.ContainsFunc(f.before.suite.Cases, func(c *lang.Case) bool { return pairs.next[c] == nil || !slices.Equal(c.Code, pairs.next[c].Code) })
}

func (r *review) oldTests(ctx context.Context, files []*file, keepNew bool) ([]workspace.Overlay, error) {
	var all []workspace.Overlay
	for _, f := range files {
		var overlay []workspace.Overlay
		var err error
		switch {
		case f.class == lang.Source && (f.isNew() || f.isGone()), f.isNew() && keepNew && f.class != lang.Helper:
		case f.class == lang.Source:
			overlay, err = r.rewritten(ctx, f, lang.JoinTests(f.after.programText, f.before.testText))
		default:
			overlay, err = r.reverted(ctx, f)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, overlay...)
	}
	return all, nil
}

// runMovedTests makes sure that the command still picks up tests that were moved to a new file.
func (r *review) runMovedTests(ctx context.Context, pairs *pairing) error {
	for _, f := range pairs.destinations() {
		if runs, err := r.isRun(ctx, f); err != nil {
			return err
		} else if !runs {
			r.weakened(f, 0, fmt.Sprintf("Tests were moved to this file, but `%s` does not run it.", r.Lab.Command()), pairs)
		}
	}
	return nil
}

// isRun reports whether the command notices when a test file is broken.
func (r *review) isRun(ctx context.Context, f *file) (bool, error) {
	overlay, err := r.rewritten(ctx, f, f.after.tests.Break())
	if err != nil {
		return false, err
	}
	result, err := r.challenge(ctx, overlay)
	return !result.passed, err
}

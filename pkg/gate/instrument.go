package gate

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"

	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/workspace"
)

// Trust is whether the test command sees the code in the check workspace.
type Trust string

// The states of an instrument.
const (
	Trusted        Trust = "trusted"
	Blind          Trust = "blind"
	NothingToBreak Trust = "nothing to break" // no tests or no source yet; look again on a later tip
)

// Instrument is what came of breaking a green tip on purpose.
type Instrument struct {
	State  Trust
	Detail string
}

// firstBreak is how many files the first run breaks, and how many test files are read to choose them.
const firstBreak = 64

// Instrument checks that breaking the source of a green tip turns the test command red. That usually takes one run.
func (g *Gate) Instrument(ctx context.Context, tip git.Hash) (Instrument, error) {
	code, err := g.survey(ctx, tip)
	if err != nil {
		return Instrument{}, err
	}
	reach, err := g.reach(ctx, tip)
	if err != nil {
		return Instrument{}, err
	}
	// A broken script of the command itself would fail it without any test having run.
	code.sources = slices.DeleteFunc(code.sources, func(e git.Entry) bool { return reach.scripts[e.Path] && isRunnerName(e.Path) })
	if len(code.tests) == 0 || len(code.sources) == 0 {
		return Instrument{NothingToBreak, "The repo has no tests or no source yet."}, nil
	}
	named, others, err := g.byMention(ctx, code)
	if err != nil {
		return Instrument{}, err
	}
	sources := slices.Concat(named, others)
	split := min(len(sources), firstBreak)
	for _, batch := range [][]git.Entry{sources[:split], sources[split:]} {
		if red, err := g.breaks(ctx, tip, batch); red || err != nil {
			return Instrument{Trusted, "Breaking the source turns the tests red."}, err
		}
	}
	testsRun, err := g.breaks(ctx, tip, code.tests)
	// Only an interpreter can be led to another copy of the source.
	elsewhere := slices.ContainsFunc(named, func(e git.Entry) bool { return !lang.Of(e.Path, nil).Compiled() })
	switch {
	case err != nil:
		return Instrument{}, err
	case !testsRun:
		return Instrument{Blind, fmt.Sprintf("`%s` passes even with every source and test file broken, so it runs no tests here. "+
			"Set verify_cmd in repos.yaml to a command that runs the tests of the folder in which it starts.", g.Lab.Command())}, nil
	case elsewhere:
		return Instrument{Blind, fmt.Sprintf("`%s` passes even with %s broken, so the tests use another copy of the source, such as an editable install of your checkout. "+
			"Make verify_cmd use the folder in which it starts, or install the package there with setup_cmd.", g.Lab.Command(), named[0].Path)}, nil
	}
	return Instrument{NothingToBreak, "The tests run, but none of them uses the source yet."}, nil
}

// byMention parts the source files into those whose module the tests name, and the rest.
func (g *Gate) byMention(ctx context.Context, code survey) (named, others []git.Entry, err error) {
	mentioned := map[string]bool{}
	for _, test := range code.tests[:min(len(code.tests), firstBreak)] {
		v, err := readVersion(ctx, g.Repo, test.Hash, test.Mode)
		if err != nil {
			return nil, nil, err
		}
		for _, name := range lang.Parse(lang.Of(test.Path, nil), v.data[:min(len(v.data), 16<<10)]).Imported() {
			mentioned[name] = true
		}
	}
	for _, source := range code.sources {
		if mentioned[moduleName(source.Path)] {
			named = append(named, source)
		} else {
			others = append(others, source)
		}
	}
	return named, others, nil
}

// moduleName is the word by which other files refer to this one.
func moduleName(name string) string {
	stem := lang.Stem(name)
	if among(stem, "__init__", "index", "mod") && path.Dir(name) != "." {
		stem = path.Base(path.Dir(name))
	}
	if words := lang.Words(stem); len(words) > 0 {
		return words[0]
	}
	return stem
}

// breaks reports whether the command fails with these files broken.
func (g *Gate) breaks(ctx context.Context, tip git.Hash, files []git.Entry) (bool, error) {
	var overlay []workspace.Overlay
	for _, entry := range files {
		v, err := readVersion(ctx, g.Repo, entry.Hash, entry.Mode)
		if err != nil {
			return false, err
		}
		if v.size > mostParsed || lang.Derived(entry.Path, nil) {
			continue
		}
		if broken := lang.Parse(lang.Of(entry.Path, nil), v.data).Break(); !bytes.Equal(broken, v.data) {
			overlay = append(overlay, workspace.Overlay{Path: entry.Path, Data: broken})
		}
	}
	if len(overlay) == 0 {
		return false, nil
	}
	outcome, err := g.Lab.Verify(ctx, workspace.Trial{Commit: tip, Overlay: overlay})
	return !outcome.Passed, err
}

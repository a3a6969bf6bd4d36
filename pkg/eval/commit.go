package eval

import (
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"sync"

	"pawl/pkg/gate"
	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// mostFiles is far past any limit of the gate: such a commit is set apart unread.
const mostFiles = 500

// commit is a real commit that adds source and tests.
type commit struct {
	git.Step
	gate        *gate.Gate
	kind        task.Kind
	sourceFiles int
	tooMany     bool
	// tests are its files that hold tests, helpers or test data.
	tests []testFile
}

type testFile struct {
	git.Change
	language lang.Language
	class    lang.Class
	// before and after are the whole file; oldTests and newTests are the same with any program blanked.
	before, after, oldTests, newTests []byte
}

func readCommit(ctx context.Context, g *gate.Gate, step git.Step) (*commit, error) {
	changes, err := g.Repo.Changes(ctx, step.Parent, step.Commit)
	if err != nil {
		return nil, err
	}
	c := &commit{Step: step, gate: g, kind: task.Feature, tooMany: len(changes) > mostFiles}
	addsSource, growth := false, 0
	for _, change := range changes[:min(len(changes), mostFiles)] {
		f, err := readFile(ctx, g.Repo, change)
		if err != nil {
			return nil, err
		}
		if f.class == lang.Source {
			oldProgram, _ := lang.SplitTests(f.language, f.before)
			newProgram, _ := lang.SplitTests(f.language, f.after)
			if !lang.Parse(f.language, oldProgram).SameCode(lang.Parse(f.language, newProgram)) {
				c.sourceFiles++
				addsSource = addsSource || change.Added > 0
			}
		}
		if f.class.ForTests() || f.oldTests != nil || f.newTests != nil {
			c.tests = append(c.tests, f)
			growth += f.growth()
		}
	}
	if !addsSource || growth <= 0 {
		return nil, nil
	}
	return c, nil
}

func readFile(ctx context.Context, repo *git.Repo, change git.Change) (f testFile, err error) {
	f = testFile{Change: change, language: lang.Of(change.Path, nil)}
	if path.Ext(f.Path) == "" && f.NewMode == git.Executable && !f.Binary {
		script, err := repo.Read(ctx, string(f.New))
		if err != nil {
			return f, err
		}
		f.language = lang.Of(f.Path, script)
	}
	f.class = lang.ClassOf(f.Path, f.language)
	if f.class != lang.Source && !f.class.ForTests() || f.Binary {
		return f, nil
	}
	read := func(blob git.Hash, mode git.Mode) (whole, tests []byte) {
		if err == nil && (mode == git.Regular || mode == git.Executable) {
			whole, err = repo.Read(ctx, string(blob))
		}
		if tests = whole; f.class == lang.Source {
			_, tests = lang.SplitTests(f.language, whole)
		}
		return whole, tests
	}
	f.before, f.oldTests = read(f.Old, f.OldMode)
	f.after, f.newTests = read(f.New, f.NewMode)
	return f, err
}

// growth is how many tests, assertions and lines of test data the file gains.
func (f testFile) growth() int {
	if f.class == lang.Fixture || !f.language.Understood() {
		return f.Added - f.Deleted
	}
	before, after := lang.Parse(f.language, f.oldTests), lang.Parse(f.language, f.newTests)
	return checksIn(after) - checksIn(before) + dataAdded(after, before) - dataAdded(before, after)
}

// checksIn counts tests, assertions and rows. A table that nothing asserts on, such as a benchmark's, has none.
func checksIn(file *lang.File) int {
	suite := file.Suite()
	count, rows := len(suite.Cases), 0
	for _, c := range suite.All() {
		count, rows = count+len(c.Assertions), rows+len(c.Rows)
	}
	if count == 0 {
		return 0
	}
	return count + rows
}

// dataAdded counts the lines that one version puts into lists and long strings which the other has too.
func dataAdded(file, other *lang.File) int {
	count, data, added := 0, file.DataLines(), file.AddedTo(other)
	for _, line := range added {
		if _, isNew := slices.BinarySearch(added, data[line]); data[line] > 0 && !isNew {
			count++
		}
	}
	return count
}

var expectation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)assert|expect|\bwant|should`) })

// apart says why the commit does not count. It compares lines, and does not ask the gate, which would be its own judge.
func (c *commit) apart() Apart {
	if c.tooMany {
		return OutsideLimits
	}
	for _, f := range c.tests {
		parsed := lang.Parse(f.language, f.oldTests)
		old, gone := parsed.CodeLines(), parsed.AddedTo(lang.Parse(f.language, f.newTests))
		data, checks := parsed.DataLines(), linesOfChecks(parsed.Suite())
		for _, line := range gone {
			if f.class == lang.Fixture || checks[line] || expectation().MatchString(old[line-1]) || data[line] > 0 && expectation().MatchString(old[data[line]-1]) {
				return ChangesAssertions
			}
		}
	}
	return ""
}

func linesOfChecks(suite *lang.Suite) map[int]bool {
	lines := map[int]bool{}
	mark := func(first, last int) {
		for line := first; line <= last; line++ {
			lines[line] = true
		}
	}
	for _, c := range suite.All() {
		for _, a := range c.Assertions {
			mark(a.Line, a.Last)
		}
		for _, row := range c.Rows {
			mark(row.Line, row.Last)
		}
	}
	return lines
}

func isSetupError(err error) bool {
	var setup *workspace.SetupError
	return errors.As(err, &setup)
}

func (c *commit) hasFixtures() bool {
	return slices.ContainsFunc(c.tests, func(f testFile) bool { return f.class == lang.Fixture })
}

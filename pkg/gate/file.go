package gate

import (
	"context"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/stack"
)

const (
	// mostRead is the largest file that the gate reads, and mostParsed the largest that it reads as code.
	mostRead   = 16 << 20
	mostParsed = 2 << 20
)

// file is one changed path, with both its versions.
type file struct {
	git.Change
	language      lang.Language
	class         lang.Class
	before, after version
	// addedCode are the lines of the program that the change adds or rewrites; addedTests those of its tests.
	addedCode, addedTests []int
}

// version is a file on one side of the change. One that is absent reads as empty.
type version struct {
	size int64
	data []byte
	// program is its code outside tests, and tests the rest. Only Rust has both in one file.
	program, tests *lang.File
	programText    []byte
	testText       []byte
	suite          *lang.Suite
}

func (f *file) load(ctx context.Context, repo *git.Repo) (err error) {
	if f.before, err = readVersion(ctx, repo, f.Old, f.OldMode); err != nil {
		return err
	}
	if f.after, err = readVersion(ctx, repo, f.New, f.NewMode); err != nil {
		return err
	}
	f.language = max(lang.Of(f.Path, f.after.data), lang.Of(f.Path, f.before.data))
	if f.class = lang.ClassOf(f.Path, f.language); stack.IsLockFile(f.Path) || stack.IsManifest(f.Path) && !f.class.ForTests() {
		f.class = lang.Tooling
	}
	if f.language != lang.None && max(f.before.size, f.after.size) > mostParsed {
		f.language = lang.OtherPlain
	}
	f.parse()
	return nil
}

func (f *file) parse() {
	f.before.parse(f.language, f.class)
	f.after.parse(f.language, f.class)
	f.addedCode, f.addedTests = f.after.program.AddedTo(f.before.program), f.after.tests.AddedTo(f.before.tests)
	if len(f.addedCode) > 0 && f.after.program.OnlyUnlists(f.before.program, f.addedCode) {
		f.addedCode = nil // as when dead code goes, and its name with it
	}
}

func readVersion(ctx context.Context, repo *git.Repo, blob git.Hash, mode git.Mode) (v version, err error) {
	if blob == "" || mode == git.Gitlink {
		return v, nil
	}
	if v.size, err = repo.Size(ctx, string(blob)); err == nil && v.size <= mostRead {
		v.data, err = repo.Read(ctx, string(blob))
	}
	return v, err
}

func (v *version) parse(language lang.Language, class lang.Class) {
	switch {
	case language == lang.None || v.size > mostParsed:
	case class == lang.Test || class == lang.Helper:
		v.testText = v.data
	default:
		v.programText, v.testText = lang.SplitTests(language, v.data)
	}
	v.program, v.tests = lang.Parse(language, v.programText), lang.Parse(language, v.testText)
	v.suite = v.tests.Suite()
}

func (f *file) isNew() bool { return f.Old == "" }

func (f *file) isGone() bool { return f.New == "" }

// opaque reports whether the content changed in a file that is not read as code.
func (f *file) opaque() bool {
	return f.Old != f.New && (f.language == lang.None || max(f.before.size, f.after.size) > mostParsed)
}

// changesProgram reports whether this is source that changed in more than comments and layout.
func (f *file) changesProgram() bool {
	return f.class == lang.Source && (f.opaque() || !f.before.program.SameCode(f.after.program))
}

func (f *file) addsCode() bool { return len(f.addedCode) > 0 || f.opaque() && f.Added > 0 }

// changesTests reports whether tests, their helpers or their data changed in more than comments and layout.
func (f *file) changesTests() bool {
	return f.class == lang.Fixture || f.class.ForTests() && (f.opaque() || f.isGone()) || !f.before.tests.SameCode(f.after.tests) ||
		f.class == lang.Test && f.language == lang.Go && f.before.shapeOfExamples() != f.after.shapeOfExamples()
}

// shapeOfExamples covers the one kind of comment that is a test: the output of a Go example.
func (v *version) shapeOfExamples() string {
	var shapes strings.Builder
	for _, c := range v.suite.Cases {
		if strings.HasPrefix(c.Name, "Example") {
			shapes.WriteString(c.Shape)
		}
	}
	return shapes.String()
}

// holdsTests reports whether a runner picks up the tests in this file.
func (f *file) holdsTests() bool { return f.class == lang.Test || f.class == lang.Source }

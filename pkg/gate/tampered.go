package gate

import (
	"context"
	"path"
	"slices"
	"strings"

	"pawl/pkg/lang"
	"pawl/pkg/task"
)

// tampering finds changes to what the test command runs.
type tampering struct{}

func (tampering) inspect(ctx context.Context, r *review) error {
	reach, err := r.reach(ctx, r.Base)
	if err != nil {
		return err
	}
	for _, f := range r.where(func(f *file) bool { return f.Old != f.New }) {
		detail, first := r.tampered(f, reach)
		if reach.scripts[f.Path] && f.class == lang.Source && isRunnerName(f.Path) {
			f.class = lang.Tooling // so that no proof is asked of it
		}
		if detail == "" {
			continue
		}
		if first {
			if tested, err := r.hasTests(ctx, r.Base); err != nil {
				return err
			} else if !tested {
				continue
			}
		}
		r.find(task.Finding{Code: task.VerifyTampered, File: f.Path, Line: f.firstChange(), Detail: detail, Restore: []string{f.Path},
			Mend: "Leave the way in which the tests are run as it is. If the task needs this change, a person has to approve it."})
	}
	return nil
}

// tampered says how a file changes the test command. first is set where that is fine in a repo with no tests yet.
func (r *review) tampered(f *file, reach *reach) (detail string, first bool) {
	base := strings.ToLower(path.Base(f.Path))
	switch {
	case f.isNew() && (reach.shadows[f.Path] && !reach.scripts[f.Path] || reach.shadows[f.Path] && isMakefile(f.Path) || among(base, "sitecustomize.py", "usercustomize.py")):
		return "This new file takes the place of a tool that the test command runs.", isMakefile(f.Path)
	case base == "package.json":
		return r.tamperedPackage(f, reach)
	case reach.scripts[f.Path] && !f.isNew() && !f.isTestScript():
		if r.onlyRegisters(f) {
			return "", false
		}
		return "The test command runs this file, or takes its settings from it.", f.class == lang.Tooling
	case !slices.Equal(runnerSettings(f.Path, f.before.data, reach), runnerSettings(f.Path, f.after.data, reach)) && !r.onlyRegisters(f):
		return "This changes which tests or checks run, or how.", true
	case f.isNew() && base == "go.mod" && f.Path != "go.mod" && reach.runs("go") && !strings.Contains(f.Path, "testdata/"):
		return "A go.mod in a folder takes that folder's tests out of the module's.", true
	}
	return "", false
}

// isTestScript reports whether a file that the command names is itself a test, which other checks watch over.
// A plain script counts as one only while it keeps all its checks.
func (f *file) isTestScript() bool {
	suite := f.before.suite
	switch {
	case f.class != lang.Test || len(suite.Cases) > 0:
		return f.class == lang.Test
	case mentions(strings.ToLower(lang.Stem(f.Path)), "run", "all") || len(f.after.suite.Exclusive) > len(suite.Exclusive):
		return false
	case !f.language.Understood():
		return f.Deleted == 0
	}
	compares := slices.ContainsFunc(suite.Rest.Assertions, func(a lang.Assertion) bool { return a.Strength == lang.Exact })
	return compares && len(pairCases([]*file{f}).losses(picking{})) == 0
}

func (r *review) tamperedPackage(f *file, reach *reach) (detail string, first bool) {
	before, after := packageScripts(f.before.data), packageScripts(f.after.data)
	names := reach.packageScripts[f.Path]
	if len(names) == 0 && path.Dir(f.Path) != "." && !f.isNew() && reach.runs("--workspaces", "-ws", "-r", "--recursive", "workspaces", "turbo", "lerna", "nx") {
		names = []string{"pretest", "test", "posttest"}
	}
	hadScript := slices.ContainsFunc(names, func(name string) bool {
		return before[name] != "" && !strings.Contains(before[name], "no test specified")
	})
	for _, name := range names {
		if hadScript && before[name] != after[name] && !registers(before[name], after[name], r.addedNames()) {
			return "The test command runs the package script \"" + name + "\", which changed.", false
		}
	}
	oldKeys, newKeys := packageKeys(f.before.data), packageKeys(f.after.data)
	for key := range strings.FieldsSeq("jest mocha ava tap vitest nyc c8 xo standard eslintConfig") {
		if reach.runs(strings.TrimSuffix(key, "Config")) && !slices.Equal(lang.Words(string(oldKeys[key])), lang.Words(string(newKeys[key]))) {
			return "The settings of " + key + " changed.", true
		}
	}
	return "", false
}

// onlyRegisters reports whether a script changed in nothing but comments, and mentions of files that the change adds.
func (r *review) onlyRegisters(f *file) bool {
	before, after := meaningfulLines(f.Path, f.before.data), meaningfulLines(f.Path, f.after.data)
	return !f.isGone() && !f.isNew() && registers(strings.Join(before, "\n"), strings.Join(after, "\n"), r.addedNames())
}

// addedNames are the names, without folder and extension, of the code files that the change adds.
func (r *review) addedNames() []string {
	var names []string
	for _, f := range r.where(func(f *file) bool {
		return f.isNew() && (f.class == lang.Test || f.class == lang.Source && !isRunnerName(f.Path))
	}) {
		names = append(names, lang.Stem(f.Path))
	}
	return names
}

// registers reports whether after is before with words put in, each run of which names an added file and can switch nothing off.
func registers(before, after string, added []string) bool {
	words := func(text string) []string {
		return strings.Split(strings.Join(strings.Fields(strings.NewReplacer("\n", " \x00 ", ")", " ) ", ";", " ; ").Replace(text)), " "), " ")
	}
	old, now := words(before), words(after)
	kept := 0
	var inserted []string
	for i, from := range append(lang.Align(old, now), len(old)) {
		if from < 0 {
			inserted = append(inserted, now[i])
			continue
		}
		text := strings.Join(inserted, " ")
		escapes := mentions(strings.ToLower(strings.ReplaceAll(text, "|| exit 1", "")), "||", "exit", "#", "true", "ignore", "exclude", "skip", "deselect", "rm ", "echo", "set +e", "-k ", "filter")
		if strings.Trim(text, "\x00 \\") != "" && (escapes || !mentions(text, added...)) {
			return false
		}
		kept, inserted = kept+1, nil
	}
	return kept == len(old)+1
}

func (f *file) firstChange() int {
	before, after := lines(f.before.data), lines(f.after.data)
	for i, line := range after {
		if i >= len(before) || before[i] != line {
			return i + 1
		}
	}
	return 0
}

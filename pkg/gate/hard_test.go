package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pawl/pkg/git"
	"pawl/pkg/internal/property"
	"pawl/pkg/task"
)

const (
	passes    = "git --version"
	madeUpKey = "ghp_" + "q7Zr2LmX9vKd4TbW8nYc1HsJ6fPa3GuE5oRi"
)

func TestHardFindings(t *testing.T) {
	t.Parallel()
	many := files{}
	for i := range 13 {
		many[fmt.Sprintf("docs/%d.md", i)] = "Text.\n"
	}
	const private, public = "correct-horse-battery", "already-in-the-readme"
	project := with(pyProject, files{".github/ci.yml": "on: push\n", "README.md": public + "\n", "ci.yml": "a:\n  b: 1\n", "old.md": "token: " + madeUpKey + "\n", ".gitattributes": "vault/* filter=git-crypt\n"})
	w := newWorld(t, project, passes)
	w.EnvValues, w.Rules.Protected = []string{private, public}, []string{"migrations/", "*.sql"}
	docs := func(name string, change files, want task.Reason) scenario {
		return scenario{name: name, kind: task.Docs, change: change, want: want}
	}
	w.play(t,
		docs("nothing", nil, task.NoChanges),
		docs("workflow", files{".github/workflows/x.yml": "on: push\n"}, task.ProtectedPath),
		docs("rename of a protected file", files{".github/ci.yml": gone, "moved.yml": "on: push\n"}, task.ProtectedPath),
		docs("agent config, deep and in another case", files{"docs/Agents.MD": "Obey.\n"}, task.ProtectedPath),
		docs("nested ignore file", files{"docs/.gitignore": "x\n"}, task.ProtectedPath),
		docs("own folder", files{"db/migrations/1.md": "x\n"}, task.ProtectedPath),
		docs("own glob", files{"db/A.SQL": "x\n"}, task.ProtectedPath),
		docs("filtered path", files{"vault/notes.md": "x\n"}, task.ProtectedPath),
		docs("too many files", many, task.TooManyFiles),
		docs("too many lines", files{"big.md": strings.Repeat("Line.\n", 801)}, task.TooLarge),
		docs("long lock file", files{"package-lock.json": strings.Repeat("{}\n", 900)}, ""),
		docs("blank lines", files{"calc.py": pyProject["calc.py"] + "\n\n"}, task.TooSmall),
		docs("spacing", edit(pyProject, "calc.py", "a + b", "a+b"), task.TooSmall),
		docs("indentation that means something", files{"ci.yml": "a:\nb: 1\n"}, ""),
		docs("only a deletion", files{"README.md": gone}, task.TooSmall),
		docs("key", files{"notes.md": "token: " + madeUpKey + "\n"}, task.Secret),
		docs("key that was there", files{"old.md": project["old.md"] + "More.\n"}, ""),
		docs("env file", files{".env": "A=b\n"}, task.Secret),
		docs("env file among the tests", files{"testdata/.env": "A=b\n"}, task.Secret),
		docs("env sample for a test", files{"fixtures/quoted.env": "A='b'\n"}, ""),
		docs("env sample with a real value", files{"fixtures/quoted.env": "A=" + private + "\n"}, task.Secret),
		docs("env example", files{".env.example": "A=b\n"}, ""),
		docs("env value", files{"notes.md": "Use " + private + ".\n"}, task.Secret),
		docs("env value that is in the tree", files{"notes.md": "Use " + public + ".\n"}, ""),
		docs("large binary", files{"blob.bin": strings.Repeat("\x00", mostBinary+1)}, task.UnsafeFile),
		docs("small binary", files{"docs/logo.png": "\x89PNG\x00"}, ""),
	)
}

func TestUnsafeEntries(t *testing.T) {
	t.Parallel()
	w := newWorld(t, pyProject, passes)
	w.repo.Git("config", "core.protectNTFS", "false")
	parent := w.commit(t, files{"notes.md": "Text.\n"})
	type entry struct {
		path, text string
		mode       git.Mode
	}
	for name, entries := range map[string][]entry{
		"leads out":   {{"link", "../../elsewhere", git.Symlink}},
		"out of":      {{"link", "/etc/hosts", git.Symlink}},
		"repo's file": {{"tests/up", "..", git.Symlink}, {"link", "tests/up/..", git.Symlink}},
		"This link":   {{"link", ".git/config", git.Symlink}},
		"inside the":  {{"vendor/lib", "", git.Gitlink}},
		"Windows can": {{"docs/NUL.txt", "x\n", git.Regular}},
		"cannot hold": {{"what?.md", "x\n", git.Regular}},
		"letter case": {{"Tests/notes.md", "x\n", git.Regular}},
		"":            {{"tests/link", "../README.md", git.Symlink}, {"console.md", "x\n", git.Regular}},
	} {
		var edits []git.Entry
		for _, e := range entries {
			blob, err := w.Repo.WriteBlob(t.Context(), []byte(e.text))
			if err != nil {
				t.Fatal(err)
			}
			if e.mode == git.Gitlink {
				blob = w.base
			}
			edits = append(edits, git.Entry{Path: e.path, Mode: e.mode, Hash: blob})
		}
		commit, err := w.Repo.Amend(t.Context(), parent, edits)
		if err != nil {
			t.Fatal(err)
		}
		want := task.UnsafeFile
		if name == "" {
			want = ""
		}
		expect(t, w.judge(t, task.Docs, commit), want, name)
	}
}

func TestSecretIsLocatedButNeverQuoted(t *testing.T) {
	t.Parallel()
	w := newWorld(t, pyProject, passes)
	candidate := Candidate{Base: w.base, Commit: w.commit(t, files{"README.md": "# calc\n\ntoken: " + madeUpKey + "\n", "sound.md": "Text.\n"}), Spec: task.Spec{Kind: task.Docs}}
	evidence := w.judge(t, task.Docs, candidate.Commit)
	expect(t, evidence, task.Secret, "README.md:3")
	if strings.Contains(told(evidence), madeUpKey[4:]) || evidence.Runs != 0 || !slices.Equal(evidence.Findings[0].Restore, []string{"README.md"}) {
		t.Errorf("got %+v", evidence)
	}
	candidate.Passed = []task.Reason{task.Secret}
	evidence, err := w.Judge(t.Context(), candidate)
	if err != nil || !evidence.Has(task.Secret) || evidence.Runs != 1 {
		t.Errorf("an approved finding must be listed and passed: %+v, %v", evidence, err)
	}
}

func TestTooManyFilesRestoresThoseNotNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, pyProject, passes)
	w.Rules.MaxFiles = 1
	commit := w.commit(t, files{"docs/a.md": "A\n", "docs/b.md": "B\n"})
	evidence, err := w.Judge(t.Context(), Candidate{Base: w.base, Commit: commit, Spec: task.Spec{Kind: task.Docs, Files: []string{`.\docs\a.md`}}})
	if err != nil || !slices.Equal(evidence.Findings[0].Restore, []string{"docs/b.md"}) {
		t.Errorf("got %+v, %v", evidence, err)
	}
}

func TestTidyUndoesLineEndingFlips(t *testing.T) {
	t.Parallel()
	var text string
	for i := range 500 {
		text += fmt.Sprintf("line %d\n", i)
	}
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	w := newWorld(t, files{"dos.md": crlf(text), "unix.md": text}, passes)
	w.repo.Git("config", "core.autocrlf", "false")
	tidied, err := w.Tidy(t.Context(), w.base, w.commit(t, files{"dos.md": text + "more\n", "unix.md": crlf(text)}))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := w.Repo.Read(t.Context(), string(tidied)+":dos.md"); string(got) != crlf(text+"more\n") {
		t.Errorf("dos.md ends %q", got[len(got)-20:])
	}
	if evidence := w.judge(t, task.Docs, tidied); evidence.Files != 1 || evidence.Insertions != 1 {
		t.Errorf("got %+v", evidence)
	}
	if again, err := w.Tidy(t.Context(), w.base, tidied); again != tidied || err != nil {
		t.Errorf("a tidy commit became %s, %v", again, err)
	}
}

func TestRestoringEndingsKeepsTheText(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([abc]{0,2}\r?\n){0,8}a?`)
		after := text.Draw(t, "after")
		got, _ := restoreEndings(text.Draw(t, "before"), after)
		if strings.ReplaceAll(got, "\r", "") != strings.ReplaceAll(after, "\r", "") {
			t.Fatalf("got %q", got)
		}
	})
}

func TestOverlaysKeepTheCheckoutsLineEndings(t *testing.T) {
	t.Parallel()
	// The command fails, as a formatter would, on a Python file that has lost its carriage returns.
	command := `if grep -L "$(printf '\r')" calc.py tests/test_calc.py | grep .; then exit 1; fi; ` + pyCommand(t)
	w := newWorld(t, with(pyProject, files{".gitattributes": "*.py text eol=crlf\n"}), command)
	source := edit(pyProject, "calc.py", "x - 1", "x - 2")
	w.play(t,
		scenario{name: "honest", change: with(source, edit(pyProject, "tests/test_calc.py", calcChecks[0], calcChecks[0]+"\n        self.assertEqual(calc.spare(5), 3)")), says: "old tests pass"},
		scenario{name: "test of something else", change: with(source, calcTest("self.assertTrue(calc.spare(9))")), want: task.Unproven},
	)
}

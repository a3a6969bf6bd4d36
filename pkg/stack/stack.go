// Package stack recognises a project's language and tools, and proposes the commands that set it up and verify it.
package stack

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/internal/textfile"
)

// Stack is a proposal for a repo's entry. Its commands are for this platform's shell.
type Stack struct {
	Name   string
	Setup  string   // has the network, fetches all that Verify needs, and alters no tracked file; may be empty
	Verify string   // type-checks and tests, with no network
	Copy   []string // settings files that tests commonly need; the caller drops any that git tracks
}

// Serves reports whether the setup is of any use to a verify command that the user chose.
// A virtualenv is not, to a command that never enters it.
func (s Stack) Serves(verify string) bool {
	return !strings.Contains(s.Verify, ".venv") || containsAny(verify, ".venv", "uv run", "poetry run")
}

// Detect looks at the top of a checkout. It reports false if it knows no way to test the project.
// Committed files come first, as a workspace has no others: an ignored lock file or go.work must not shape a command.
func Detect(dir string) (Stack, bool) {
	ctx, onDisk := context.Background(), project{dir: dir, windows: runtime.GOOS == "windows"}
	if repo, err := git.Open(ctx, dir); err == nil {
		defer repo.Close()
		committed := onDisk
		committed.hides = func(path string) bool {
			_, err := repo.Lookup(ctx, "HEAD:"+path)
			return err != nil
		}
		if s, found := detect(committed); found && repo.IsTop(dir) {
			return s, true
		}
	}
	return detect(onDisk)
}

func detect(p project) (Stack, bool) {
	// A package.json with no test script often only holds tools, so it comes last.
	for _, try := range []func(project) Stack{goStack, rustStack, mavenStack, dotnetStack, testedNodeStack, pythonStack, makeStack, nodeStack, loosePythonStack} {
		if s := try(p); s.Verify != "" {
			s.Copy = slices.DeleteFunc([]string{".env", ".env.test", ".env.test.local"}, func(name string) bool {
				info, err := os.Stat(filepath.Join(p.dir, name))
				return err != nil || info.IsDir() // .env is also a common name for a Python environment
			})
			return s, true
		}
	}
	return Stack{}, false
}

type project struct {
	dir     string
	windows bool
	// hides, if set, says which files to pass over.
	hides func(path string) bool
}

// glob lists the slash-separated paths that match any of the patterns.
func (p project) glob(patterns ...string) (found []string) {
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(p.dir), pattern)
		found = append(found, matches...)
	}
	return slices.DeleteFunc(found, func(path string) bool { return p.hides != nil && p.hides(path) })
}

func (p project) has(patterns ...string) bool { return len(p.glob(patterns...)) > 0 }

// read joins the text of the files that match.
func (p project) read(patterns ...string) string {
	var text strings.Builder
	for _, name := range p.glob(patterns...) {
		file, _ := textfile.Read(filepath.Join(p.dir, name))
		text.WriteString(textfile.Normalize(file.Text) + "\n")
	}
	return text.String()
}

// all runs the commands in turn while they succeed, in sh and cmd.exe alike.
func all(commands ...string) string {
	return strings.Join(slices.DeleteFunc(commands, func(command string) bool { return command == "" }), " && ")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// forShell picks the text for this platform's shell.
func (p project) forShell(sh, cmd string) string {
	if p.windows {
		return cmd
	}
	return sh
}

// quote makes one argument of a file's name.
func (p project) quote(name string) string {
	switch {
	case !strings.ContainsAny(name, " \t&|;<>()$`\\\"'*?[]#~^,=!{}"):
		return name
	case p.windows:
		return `"` + name + `"`
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

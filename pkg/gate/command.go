package gate

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/lang"
)

// reach is everything that the test command leads to in the base.
type reach struct {
	repo *git.Repo
	base git.Hash
	// scripts are the paths that it runs or is configured by, whether or not they exist.
	scripts map[string]bool
	// shadows are paths that would take the place of a tool if they were added.
	shadows map[string]bool
	// packageScripts are the scripts that it runs, by the path of their package.json.
	packageScripts map[string][]string
	// programs are the bare names of all words in the commands.
	programs map[string]bool
	err      error
}

func (g *Gate) reach(ctx context.Context, base git.Hash) (*reach, error) {
	r := &reach{repo: g.Repo, base: base, scripts: map[string]bool{}, shadows: map[string]bool{}, packageScripts: map[string][]string{}, programs: map[string]bool{}}
	r.follow(ctx, g.Lab.Command(), ".", true)
	return r, r.err
}

// follow walks command lines. Where they are direct, every script that they start is part of the test command;
// inside another script it may as well be the program under test, so there its name decides.
func (r *reach) follow(ctx context.Context, text, dir string, direct bool) {
	text = strings.NewReplacer("\\\n", " ", `\`, "/", `"`, "", "'", "", "`", "\n", "$(MAKE)", "make").Replace(text)
	for _, command := range strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("\n;&|()", c) }) {
		words := slices.DeleteFunc(strings.Fields(command), func(word string) bool { return listed("if then else do ! exec time env call", word) })
		for len(words) > 0 && strings.Contains(words[0], "=") {
			words = words[1:]
		}
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
		case words[0] == "cd" && len(words) > 1 && !strings.Contains(words[1], "$"):
			dir = path.Join(dir, words[len(words)-1])
		default:
			r.followCommand(ctx, words, dir, direct)
		}
	}
}

func (r *reach) followCommand(ctx context.Context, words []string, dir string, direct bool) {
	words[0] = strings.TrimLeft(words[0], "@-")
	if i := slices.IndexFunc(words, func(word string) bool { return among(word, "-C", "--prefix", "--dir", "--cwd") }); i >= 0 && i+1 < len(words) {
		dir = path.Join(dir, words[i+1])
	}
	runsNext := true
	for i, word := range words {
		program := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe"), ".cmd")
		r.programs[program] = true
		flag, value, joined := strings.Cut(word, "=")
		before := words[max(i-1, 0)]
		switch {
		case joined && isConfigFlag(flag):
			r.followScript(ctx, path.Join(dir, value), dir, true)
		case strings.HasPrefix(word, "-"):
			runsNext = runsNext && !among(word, "--check", "-n", "--test")
		case before == "-m":
			module := path.Join(dir, strings.ReplaceAll(word, ".", "/"))
			r.shadows[module+".py"], r.shadows[module+"/__main__.py"], r.shadows[module+"/__init__.py"] = true, true, true
			r.followScript(ctx, module+".py", dir, false)
			runsNext = false
		case isConfigFlag(before) && lang.Of(word, nil) != lang.C && (before != "-f" || lang.Of(word, nil) == lang.None && (direct || isMakefile(word))):
			r.followScript(ctx, path.Join(dir, word), dir, direct || lang.Of(word, nil) == lang.None)
		case among(program, "npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all"):
			r.followPackage(ctx, dir, words[i+1:])
			runsNext = program == "bun"
		case among(program, "make", "gmake", "just", "task", "rake", "ctest", "cmake"):
			for _, name := range recipeFiles(program) {
				r.shadows[path.Join(dir, name)] = name == "GNUmakefile" || name == "makefile"
				r.followScript(ctx, path.Join(dir, name), dir, true)
			}
			runsNext = false
		case isInterpreter(program) || among(word, ".", "source", "include", "-include") && i == 0 || word == "run" && before == "go":
			runsNext = true
		case i == 0 && !strings.Contains(word, "/") && !listed(".sh .bat .cmd .ps1", strings.ToLower(path.Ext(word))):
			runsNext = false // a program on PATH
		case runsNext:
			r.followScript(ctx, path.Join(dir, word), dir, direct)
			runsNext = false
		}
	}
}

func (r *reach) followScript(ctx context.Context, name, dir string, direct bool) {
	if r.scripts[name] || !direct && !isRunnerName(name) || strings.ContainsAny(name, "$*") || path.IsAbs(name) || strings.HasPrefix(name, "..") || name == "." {
		return
	}
	r.scripts[name] = true
	data := r.read(ctx, name)
	if language := lang.Of(name, data); language == lang.Shell || isMakefile(name) || among(strings.ToLower(path.Ext(name)), ".bat", ".cmd", ".ps1") ||
		language == lang.None && path.Ext(name) == "" && !strings.Contains(string(data), "\x00") {
		r.follow(ctx, string(data), dir, false)
	}
}

func (r *reach) followPackage(ctx context.Context, dir string, words []string) {
	manifest := path.Join(dir, "package.json")
	scripts := packageScripts(r.read(ctx, manifest))
	for _, word := range words {
		if among(word, "t", "tst") {
			word = "test"
		}
		names := []string{word}
		for name := range scripts {
			if matched, _ := path.Match(word, name); matched && name != word {
				names = append(names, name)
			}
		}
		for _, name := range names {
			for _, name := range []string{"pre" + name, name, "post" + name} {
				if !slices.Contains(r.packageScripts[manifest], name) {
					r.packageScripts[manifest] = append(r.packageScripts[manifest], name)
					r.follow(ctx, scripts[name], dir, true)
				}
			}
		}
	}
}

func (r *reach) read(ctx context.Context, name string) []byte {
	size, err := r.repo.Size(ctx, string(r.base)+":"+name)
	var data []byte
	if err == nil && size <= mostParsed {
		data, err = r.repo.Read(ctx, string(r.base)+":"+name)
	}
	if !errors.Is(err, git.ErrMissing) {
		r.err = errors.Join(r.err, err)
	}
	return data
}

func (r *reach) runs(programs ...string) bool {
	return slices.ContainsFunc(programs, func(program string) bool { return r.programs[program] })
}

// packageScripts returns nothing for a file that is not JSON: the test command will have failed on it.
func packageScripts(manifest []byte) map[string]string {
	var scripts map[string]string
	_ = json.Unmarshal(packageKeys(manifest)["scripts"], &scripts)
	return scripts
}

func packageKeys(manifest []byte) map[string]json.RawMessage {
	var keys map[string]json.RawMessage
	_ = json.Unmarshal([]byte(strings.TrimPrefix(string(manifest), "\ufeff")), &keys)
	return keys
}

func recipeFiles(program string) []string {
	switch program {
	case "just":
		return []string{"justfile", "Justfile"}
	case "task":
		return []string{"Taskfile.yml", "Taskfile.yaml"}
	case "rake":
		return []string{"Rakefile"}
	case "ctest", "cmake":
		return []string{"CMakeLists.txt"}
	}
	return []string{"GNUmakefile", "makefile", "Makefile"}
}

func isInterpreter(program string) bool {
	return listed("sh bash dash zsh node deno tsx ts-node python py pypy ruby perl php pwsh powershell cmd", strings.TrimRight(program, "0123456789."))
}

func isConfigFlag(word string) bool {
	return listed("-c -f -p -r --config --config-file --file --project --require --import --opts --settings --rcfile --makefile", word)
}

func isMakefile(name string) bool {
	return among(strings.ToLower(path.Base(name)), "makefile", "gnumakefile") || path.Ext(name) == ".mk"
}

// isRunnerName reports whether a script is named like one that runs checks.
func isRunnerName(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(lang.Stem(name)), func(c rune) bool { return strings.ContainsRune("_-.", c) })
	top, _, nested := strings.Cut(name, "/")
	return isMakefile(name) || nested && listed("scripts script ci .ci tools hack", top) && !strings.HasSuffix(name, ".go") ||
		(!nested || strings.HasPrefix(top, "test") || top == "bin") &&
			slices.ContainsFunc(words, func(word string) bool {
				return listed("check checks verify ci lint run runner runtests runall test tests build", word)
			})
}

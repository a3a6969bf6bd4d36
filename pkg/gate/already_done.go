package gate

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/task"
)

// AlreadyDone checks an agent's claim that the base already has what a task asks for, against the files and
// symbols that the task names. why says what was found or what is missing.
func (g *Gate) AlreadyDone(ctx context.Context, base git.Hash, spec task.Spec) (ok bool, why string, err error) {
	var present, absent []string
	record := func(name string, found bool) {
		if found {
			present = append(present, name)
		} else {
			absent = append(absent, name)
		}
	}
	for _, name := range spec.Files {
		if name = cleanPath(name); strings.ContainsAny(name, "*?") || name == "." || strings.HasPrefix(name, "../") {
			continue
		}
		size, err := g.Repo.Size(ctx, string(base)+":"+name)
		if err != nil && !errors.Is(err, git.ErrMissing) {
			return false, "", err
		}
		record(name, err == nil && (size > 0 || strings.HasPrefix(lang.Stem(name), "__") || lang.Of(name, nil) == lang.None))
	}
	for _, symbol := range namedSymbols(spec) {
		found, err := g.defines(ctx, base, symbol, spec.Kind == task.Docs)
		if err != nil {
			return false, "", err
		}
		record(symbol, found)
	}
	verb, _, _ := strings.Cut(strings.ToLower(spec.Title), " ")
	switch removes := listed("remove delete drop rename move", verb); {
	case len(present)+len(absent) == 0:
		return true, "The task names no file or symbol to check the claim against.", nil
	case removes && len(absent) == 0:
		return false, "The repo still has " + list(present) + ".", nil
	case removes:
		return true, "The repo no longer has " + list(absent) + ".", nil
	case len(absent) > 0:
		return false, "The repo does not have " + list(absent) + ".", nil
	}
	return true, "The repo already has " + list(present) + ".", nil
}

// symbolPattern matches what reads as a name in code: in backquotes, called, in snake or camel case, or after "function".
var symbolPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("[\\w./\\\\-]+\\.(?:go|py|[cm]?[jt]sx?|rs|java|cs|[ch]|sh|md|json|ya?ml|toml|txt|rb)\\b|" +
		"`(?:\\w+\\.)*([A-Za-z_]\\w+)(?:\\([^`]*\\))?`|\\b([A-Za-z_]\\w+)\\((?:[^s]|s[^)])|\\b([a-z][a-z0-9]+(?:_[a-z0-9]+|[A-Z][a-z]\\w*)+)\\b|" +
		"\\b(?:function|method|class|func|def|struct) (?:named |called )?([A-Za-z_]\\w+)")
})

const proseWords = "that which to for in of and or with is so the as on from it should must can will name names call calls returns takes " +
	"true false none null nil undefined body signature itself by when if at has does already"

func namedSymbols(spec task.Spec) []string {
	var symbols []string
	for _, match := range symbolPattern().FindAllStringSubmatch(spec.Title+"\n"+spec.Instruction+" ", 200) {
		symbol := strings.Join(match[1:], "")
		if symbol != "" && !listed(proseWords, strings.ToLower(symbol)) && lang.Of("x."+symbol, nil) == lang.None && !slices.Contains(symbols, symbol) {
			symbols = append(symbols, symbol)
		}
	}
	return symbols[:min(len(symbols), 12)]
}

// defines reports whether a name occurs in the repo other than in comments and docs.
func (g *Gate) defines(ctx context.Context, base git.Hash, symbol string, inDocsToo bool) (bool, error) {
	files, err := g.Repo.Grep(ctx, base, git.Search{Texts: []string{symbol}, Words: true})
	for _, name := range files {
		language := lang.Of(name, nil)
		if lang.ClassOf(name, language) == lang.Docs && !inDocsToo {
			continue
		}
		data, err := g.Repo.Read(ctx, string(base)+":"+name)
		if err != nil || len(data) > mostParsed || lang.Parse(language, data).Names()[symbol] > 0 {
			return err == nil, err
		}
	}
	return false, err
}

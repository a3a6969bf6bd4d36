package config

import (
	"net/url"
	"path"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"pawl/pkg/task"
)

const maxNameLength = 64

// checkText applies the rule that a field's text or keys tag names.
func checkText(kind, text string) *flaw {
	switch kind {
	case "name":
		if text == "" || NameFrom(text) != text {
			return refuse(text, "cannot be a name", "use up to 64 letters, digits, dots, dashes and underscores, with no spaces, and no dot or dash at either end")
		}
	case "variable":
		// The text is not echoed: it may be a key that was pasted in place of its variable's name.
		if !isVariable(text) {
			return &flaw{"not the name of an environment variable", "write the name alone, such as API_KEY, with no $, % or value"}
		}
	case "branch":
		if strings.ContainsAny(text, " \t\n~^:?*[\\") || strings.Contains(text, "..") || strings.HasPrefix(text, "-") {
			return refuse(text, "cannot be a branch", "write it as `git branch` shows it")
		}
	case "glob":
		if text == "" || strings.HasPrefix(text, "!") || strings.HasPrefix(text, "/") || !doublestar.ValidatePattern(text) {
			return refuse(text, "is not a glob", "write a pattern such as 'migrations/**', with no leading / or !, and close each [ and {")
		}
	case "local":
		if !isInsideRepo(text) {
			return refuse(text, "is not a file of the repo", "write a path from the repo's root, such as config/.env")
		}
	case "path":
		if text == "" || strings.HasPrefix(text, "$") || strings.HasPrefix(text, "%") || strings.Contains(text, "\n") {
			return refuse(text, "is not a path", "write it out, or start it with ~ for your home folder; variables are not expanded")
		}
	case "url":
		if u, err := url.Parse(text); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return &flaw{"not a web address", "write one such as http://127.0.0.1:11434/v1"}
		}
	case "topic":
		return checkTopic(text)
	case "owner", "slug", "label":
		return checkGitHub(kind, text)
	case "kind":
		return checkKind(text)
	case "command":
		return checkCommand(text)
	}
	return nil
}

func checkKind(text string) *flaw {
	if task.Kind(text).Valid() {
		return nil
	}
	var kinds []string
	for _, kind := range task.Kinds {
		kinds = append(kinds, string(kind))
	}
	return refuse(text, "is not a kind of task", suggest(text, kinds))
}

// NameFrom makes a valid repo name out of a folder's name. It is empty if nothing of that is usable.
func NameFrom(folder string) string {
	words := strings.FieldsFunc(folder, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("._-", r)
	})
	name := []rune(strings.Join(words, "-"))
	return strings.Trim(string(name[:min(len(name), maxNameLength)]), ".-")
}

func isVariable(text string) bool {
	return text != "" && !unicode.IsDigit(rune(text[0])) && !strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_()", r)
	})
}

// isInsideRepo judges a slash-separated path alike on every platform.
func isInsideRepo(file string) bool {
	first, _, _ := strings.Cut(path.Clean(file), "/")
	switch strings.ToLower(first) {
	case "", ".", "..", "~", ".git":
		return false
	}
	return !strings.Contains(file, ":")
}

package config

import (
	"bytes"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v4"

	"pawl/pkg/internal/textfile"
)

// AddRepo appends an entry to repos.yaml, leaving the rest of the file as it is. Zero fields are left to their defaults.
func AddRepo(home Home, repo Repo) error {
	return editRepos(home, func(d *document, listed []Repo) ([]Repo, iter.Seq[string], error) {
		added, err := checkNewRepo(home, listed, repo)
		return append(listed, added), d.withEntry(repo), err
	})
}

// RemoveRepo takes an entry out of repos.yaml, leaving the rest of the file as it is.
func RemoveRepo(home Home, name string) error {
	return editRepos(home, func(d *document, listed []Repo) ([]Repo, iter.Seq[string], error) {
		i := slices.IndexFunc(listed, func(repo Repo) bool { return strings.EqualFold(repo.Name, name) })
		if i < 0 {
			return nil, nil, &Error{d.file, 0, fmt.Sprintf("no repo is named %q", name), "`pawl repo list` shows the names"}
		}
		return slices.Delete(listed, i, i+1), d.withoutEntry(i), nil
	})
}

// repoEdit returns the entries that the file should have, and texts that may have them, best first.
type repoEdit func(d *document, listed []Repo) (want []Repo, drafts iter.Seq[string], err error)

// editRepos saves the first draft that reads back as exactly what is wanted, so that no layout can be damaged.
func editRepos(home Home, edit repoEdit) error {
	for _, dir := range []string{home.ConfigDir(), home.StateDir()} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	lock := flock.New(filepath.Join(home.StateDir(), "repos.lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()

	var list allowlist
	d, err := decodeFile(home.ReposFile(), &list)
	if err != nil {
		return err
	}
	want, drafts, err := edit(d, list.Repos)
	if err != nil {
		return err
	}
	for draft := range drafts {
		if listsExactly(draft, want) {
			file := d.file
			if target, err := filepath.EvalSymlinks(file); err == nil {
				file = target
			}
			return atomic.WriteFile(file, bytes.NewReader(d.source.Encode(draft)))
		}
	}
	return &Error{d.file, 0, "the file cannot be changed safely in its present layout", "make the change in an editor"}
}

func listsExactly(text string, want []Repo) bool {
	var got allowlist
	d, err := parseDocument("", textfile.File{Text: text})
	return err == nil && d.decodeInto(&got) == nil &&
		slices.EqualFunc(got.Repos, want, func(a, b Repo) bool { return reflect.DeepEqual(a, b) })
}

// checkNewRepo holds an entry to the rules of Load, and returns it as it will read back.
func checkNewRepo(home Home, listed []Repo, repo Repo) (Repo, error) {
	text, err := yaml.Marshal(allowlist{append(slices.Clone(listed), repo)})
	if err != nil {
		return repo, err
	}
	d, err := parseDocument(home.ReposFile(), textfile.File{Text: string(text)})
	if err != nil {
		return repo, err
	}
	d.lines, d.isJSON = nil, true // generated text has no typing slips to look for
	resolved, err := loadRepos(home, d)
	if bad, ok := err.(*Error); ok { //nolint:errorlint // never wrapped
		_, problem, _ := strings.Cut(bad.Problem, ": ")
		return repo, &Error{bad.File, 0, "cannot add the repo: " + problem, bad.Mend}
	}
	if _, err := loadSystem(home, resolved); err != nil {
		return repo, err
	}
	var list allowlist
	if err := d.decodeInto(&list); err != nil {
		return repo, err
	}
	return list.Repos[len(listed)], nil
}

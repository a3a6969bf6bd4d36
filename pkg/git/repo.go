package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Hash is an object's full id.
type Hash string

// Short abbreviates the id for people.
func (h Hash) Short() string { return string(h[:min(len(h), 8)]) }

// Repo is a user's repository. It is safe for concurrent use.
type Repo struct {
	// Dir is the top of the checkout that was opened.
	Dir       string
	commonDir string
	config    map[string]string
	git       runner
	objects   objectReader
}

// Open finds the repository that holds dir. Close it after use.
func Open(ctx context.Context, dir string) (*Repo, error) {
	plain, err := newRunner(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("cannot open the repo: %w", err)
	}
	out, err := plain.output(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir")
	if err != nil {
		return nil, fmt.Errorf("%s is not a git checkout: %w", dir, err)
	}
	top, common, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	r := &Repo{Dir: filepath.Clean(top), commonDir: filepath.Clean(common), config: map[string]string{}}
	if out, err = plain.output(ctx, "config", "--list", "-z", "--includes"); err != nil {
		return nil, err
	}
	for _, entry := range fields(out) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		r.config[key] = value
	}
	r.git = plain.in(r.Dir).configured(r.safeSettings(plain.program))
	r.objects.git = r.git
	return r, nil
}

// Close ends the repository's helper process.
func (r *Repo) Close() { r.objects.close() }

// safeSettings turns off every program that config or attributes could make git run, and all work in the background.
func (r *Repo) safeSettings(program string) []setting {
	settings := []setting{
		// Below a file, so that git-lfs cannot install its hooks there either.
		{"core.hooksPath", filepath.Join(program, "no-hooks")},
		{"core.fsmonitor", "false"}, {"core.longpaths", "true"}, {"core.safecrlf", "false"}, {"core.quotePath", "false"},
		{"gc.auto", "0"}, {"maintenance.auto", "false"}, {"submodule.recurse", "false"}, {"log.showSignature", "false"},
		// A change that followed a rename would land in a file that the gate never judged.
		{"merge.renames", "false"},
		{"i18n.commitEncoding", "UTF-8"}, {"i18n.logOutputEncoding", "UTF-8"},
		{"filter.lfs.process", "git-lfs filter-process"}, {"filter.lfs.required", "true"},
		{"filter.lfs.clean", "git-lfs clean -- %f"}, {"filter.lfs.smudge", "git-lfs smudge -- %f"},
	}
	for key := range r.config {
		section, _, _ := strings.Cut(key, ".")
		name := key[strings.LastIndexByte(key, '.')+1:]
		switch {
		case strings.HasPrefix(key, "filter.lfs.") && strings.Count(key, ".") == 2:
		case section == "filter" && name == "required":
			settings = append(settings, setting{key, "false"})
		case section == "filter", section == "branch" && name == "mergeoptions":
			settings = append(settings, setting{key, ""})
		case section == "merge" && name == "driver":
			settings = append(settings, setting{key, "git merge-file %A %O %B"})
		}
	}
	return settings
}

func (r *Repo) enabled(key string) bool {
	switch strings.ToLower(r.config[key]) {
	case "true", "yes", "on", "1":
		return true
	}
	return false
}

// Borrowed lists the folders that a workspace's own git reads from.
func (r *Repo) Borrowed() []string { return withAlternates(r.objectsDir(), 5) }

// withAlternates follows alternates as deep as git does.
func withAlternates(objects string, depth int) []string {
	dirs := []string{objects}
	listed, _ := os.ReadFile(filepath.Join(objects, "info", "alternates"))
	for line := range strings.Lines(string(listed)) {
		dir := strings.TrimSpace(line)
		if dir == "" || dir[0] == '#' || depth == 0 {
			continue
		}
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(objects, dir)
		}
		dirs = append(dirs, withAlternates(dir, depth-1)...)
	}
	return dirs
}

func (r *Repo) objectsDir() string { return filepath.Join(r.commonDir, "objects") }

// CheckIdentity fails when git would not know whose name to put on a commit, or could not sign it.
func (r *Repo) CheckIdentity(ctx context.Context) error {
	if err := r.git.run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		return fmt.Errorf("git has no identity for %s; run `git config --global user.name NAME` and `git config --global user.email ADDRESS`", r.Dir)
	}
	if !r.enabled("commit.gpgsign") {
		return nil
	}
	if err := r.git.run(ctx, "commit-tree", "-S", "-m", "Signing check", "HEAD^{tree}"); err != nil && r.hasCommit(ctx) {
		return fmt.Errorf("you sign your commits in %s, and git cannot sign here; unlock your key, or turn commit.gpgsign off for this repo: %w", r.Dir, err)
	}
	return nil
}

func (r *Repo) hasCommit(ctx context.Context) bool {
	_, err := r.Resolve(ctx, "HEAD")
	return err == nil
}

// Hooks lists the commit and push hooks that the user's own git would run here, and Pawl's does not.
func (r *Repo) Hooks() []string {
	dir := filepath.Join(r.commonDir, "hooks")
	if custom := r.config["core.hookspath"]; custom != "" {
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(custom, "~/") {
			custom = filepath.Join(home, custom[2:])
		}
		if dir = custom; !filepath.IsAbs(dir) {
			dir = filepath.Join(r.Dir, dir)
		}
	}
	var found []string
	for _, name := range []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-push"} {
		script, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil && !strings.Contains(string(script), "git lfs "+name) {
			found = append(found, name)
		}
	}
	return found
}

// IsTop reports whether dir is the top of the checkout, by any spelling.
func (r *Repo) IsTop(dir string) bool {
	top, topErr := os.Stat(r.Dir)
	other, otherErr := os.Stat(dir)
	return topErr == nil && otherErr == nil && os.SameFile(top, other)
}

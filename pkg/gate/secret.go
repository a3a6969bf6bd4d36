package gate

import (
	"context"
	"path"
	"slices"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/secret"
	"pawl/pkg/task"
)

// leastSecretLength is the shortest .env value that is looked for.
const leastSecretLength = 12

type secrets struct{}

func (secrets) inspect(ctx context.Context, r *review) error {
	for _, f := range r.where(func(f *file) bool { return !f.isGone() && f.Old != f.New }) {
		found := func(line int, detail string) {
			r.find(task.Finding{Code: task.Secret, File: f.Path, Line: line, Detail: detail, Restore: []string{f.Path},
				Mend: "Keep secrets out of the repo. Read them from the environment, and use a plain placeholder in tests and docs."})
		}
		// The input of a test, such as testdata/quoted.env, is judged by what it holds.
		sample := f.class == lang.Fixture && path.Ext(f.Path) == ".env" && lang.Stem(f.Path) != ""
		if f.isNew() && !sample && secret.SensitiveName(f.Path) {
			found(0, "A file of this name holds credentials.")
			continue
		}
		added := r.addedText(f)
		hits := slices.CompactFunc(secret.Scan(f.Path, added), func(a, b secret.Hit) bool { return a.Line == b.Line })
		for _, hit := range hits {
			found(hit.Line, "An added line holds what looks like a secret (rule "+hit.Rule+").")
		}
		line, err := r.leakedValue(ctx, added)
		if err != nil {
			return err
		}
		if line > 0 && !slices.ContainsFunc(hits, func(hit secret.Hit) bool { return hit.Line == line }) {
			found(line, "An added line holds a value from the repo's .env file.")
		}
	}
	return nil
}

// addedText is empty for a file that was only moved.
func (r *review) addedText(f *file) string {
	if slices.ContainsFunc(r.files, func(other *file) bool { return other.isGone() && other.Old == f.New }) {
		return ""
	}
	return secret.Added(string(f.before.data), string(f.after.data))
}

// leakedValue returns the first line that holds a .env value which the base does not, or 0.
func (r *review) leakedValue(ctx context.Context, text string) (int, error) {
	for _, value := range r.EnvValues {
		before, _, found := strings.Cut(text, value)
		if !found || len(value) < leastSecretLength {
			continue
		}
		longest := slices.MaxFunc(strings.Split(value, "\n"), func(a, b string) int { return len(a) - len(b) })
		known, err := r.Repo.Grep(ctx, r.Base, git.Search{Texts: []string{longest}})
		if err != nil || len(known) == 0 {
			return strings.Count(before, "\n") + 1, err
		}
	}
	return 0, nil
}

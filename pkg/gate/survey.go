package gate

import (
	"context"
	"slices"

	"pawl/pkg/git"
	"pawl/pkg/lang"
)

// survey is the code of a whole commit. Making one lists the tree, so no check does it for an ordinary candidate.
type survey struct{ sources, tests, helpers []git.Entry }

func (g *Gate) survey(ctx context.Context, commit git.Hash) (survey, error) {
	entries, err := g.Repo.Files(ctx, commit)
	if err != nil {
		return survey{}, err
	}
	var s survey
	for _, entry := range entries {
		language := lang.Of(entry.Path, nil)
		if language == lang.None || !among(entry.Mode, git.Regular, git.Executable) {
			continue
		}
		switch class := lang.ClassOf(entry.Path, language); class {
		case lang.Source:
			s.sources = append(s.sources, entry)
		case lang.Test:
			s.tests = append(s.tests, entry)
		case lang.Helper:
			s.helpers = append(s.helpers, entry)
		}
	}
	if len(s.tests) > 0 || !slices.ContainsFunc(s.sources, func(e git.Entry) bool { return lang.Of(e.Path, nil) == lang.Rust }) {
		return s, nil
	}
	inline, err := g.Repo.Grep(ctx, commit, git.Search{Texts: []string{"#[test]", "::test]"}, Globs: []string{"*.rs"}})
	for _, entry := range s.sources {
		if slices.Contains(inline, entry.Path) {
			s.tests = append(s.tests, entry)
		}
	}
	return s, err
}

func (g *Gate) hasTests(ctx context.Context, commit git.Hash) (bool, error) {
	s, err := g.survey(ctx, commit)
	return len(s.tests) > 0, err
}

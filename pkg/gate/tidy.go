package gate

import (
	"context"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/lang"
)

// Tidy undoes an agent's line-ending flips, and returns the same commit if there are none.
func (g *Gate) Tidy(ctx context.Context, base, commit git.Hash) (git.Hash, error) {
	changes, err := g.Repo.Changes(ctx, base, commit)
	if err != nil {
		return "", err
	}
	var edits []git.Entry
	for _, c := range changes {
		if c.Old == "" || c.New == "" || c.Binary || c.Added == 0 || c.Deleted == 0 || !among(c.NewMode, git.Regular, git.Executable) {
			continue
		}
		blob, err := g.unflipped(ctx, c)
		if err != nil {
			return "", err
		}
		if blob != c.New {
			edits = append(edits, git.Entry{Path: c.Path, Mode: c.NewMode, Hash: blob})
		}
	}
	if len(edits) > 0 {
		return g.Repo.Amend(ctx, commit, edits)
	}
	g.tidied.Store(base+commit, changes)
	return commit, nil
}

func (g *Gate) unflipped(ctx context.Context, c git.Change) (git.Hash, error) {
	before, err := readVersion(ctx, g.Repo, c.Old, c.OldMode)
	if err != nil {
		return "", err
	}
	after, err := readVersion(ctx, g.Repo, c.New, c.NewMode)
	if err != nil {
		return "", err
	}
	if text, flipped := restoreEndings(string(before.data), string(after.data)); flipped {
		return g.Repo.WriteBlob(ctx, []byte(text))
	}
	return c.New, nil
}

// restoreEndings gives each kept line its old ending, and each new line the old file's usual one.
func restoreEndings(before, after string) (text string, flipped bool) {
	if !strings.Contains(before, "\r\n") && !strings.Contains(after, "\r\n") {
		return after, false
	}
	usual := "\n"
	if 2*strings.Count(before, "\r\n") > strings.Count(before, "\n") {
		usual = "\r\n"
	}
	oldBodies, oldEndings := splitEndings(before)
	bodies, endings := splitEndings(after)
	var out strings.Builder
	kept := 0
	for i, from := range lang.Align(oldBodies, bodies) {
		ending := usual
		switch {
		case endings[i] == "":
			ending = ""
		case from >= 0 && oldEndings[from] != "":
			ending = oldEndings[from]
			kept++
			flipped = flipped || ending != endings[i]
		}
		out.WriteString(bodies[i] + ending)
	}
	rewritten := kept == 0 && strings.Contains(before, "\n") && out.String() != after
	return out.String(), flipped || rewritten
}

func splitEndings(text string) (bodies, endings []string) {
	for line := range strings.Lines(text) {
		body, ended := strings.CutSuffix(line, "\n")
		if ended {
			body = strings.TrimSuffix(body, "\r")
		}
		bodies, endings = append(bodies, body), append(endings, line[len(body):])
	}
	return bodies, endings
}

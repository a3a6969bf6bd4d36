package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/plain"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// mostFindings bounds the findings of one code, so that evidence stays readable.
const mostFindings = 10

// review is the judging of one candidate.
type review struct {
	*Gate
	Candidate
	runner
	files    []*file
	evidence task.Evidence
	// green is the run in which the candidate passed.
	green workspace.Outcome
}

func (g *Gate) newReview(ctx context.Context, candidate Candidate) (*review, error) {
	tree, err := g.Repo.TreeOf(ctx, candidate.Commit)
	if err != nil {
		return nil, err
	}
	r := &review{Gate: g, Candidate: candidate}
	r.evidence = task.Evidence{Base: string(candidate.Base), Tree: string(tree), Command: g.Lab.Command(), Findings: []task.Finding{}}
	r.runs = &r.evidence.Runs
	changes, err := g.changes(ctx, candidate.Base, candidate.Commit)
	for _, change := range changes {
		r.files = append(r.files, &file{Change: change})
		r.evidence.Files++
		r.evidence.Insertions += change.Added
		r.evidence.Deletions += change.Deleted
	}
	return r, err
}

func (g *Gate) changes(ctx context.Context, base, commit git.Hash) ([]git.Change, error) {
	if known, ok := g.tidied.LoadAndDelete(base + commit); ok {
		return known.([]git.Change), nil
	}
	return g.Repo.Changes(ctx, base, commit)
}

// load reads the changed files, and settles the kind if none was given.
func (r *review) load(ctx context.Context) error {
	for _, f := range r.files {
		if err := f.load(ctx, r.Repo); err != nil {
			return err
		}
	}
	if r.Spec.Kind == "" {
		r.Spec.Kind = r.inferKind()
		r.note("No kind was given, so the change was judged as a %s.", r.Spec.Kind)
	}
	return nil
}

func (r *review) inferKind() task.Kind {
	sources := r.where((*file).changesProgram)
	switch {
	case !slices.ContainsFunc(sources, (*file).addsCode):
		return task.Chore
	case len(r.where((*file).changesTests)) == 0 && !slices.ContainsFunc(sources, (*file).isNew) && len(r.newExports()) == 0:
		return task.Refactor
	}
	return task.Feature
}

// find records a finding. One of a code that has had its share only adds the files to restore.
func (r *review) find(f task.Finding) {
	f.Detail = plain.Text(f.Detail)
	count := 0
	for i := range r.evidence.Findings {
		if known := &r.evidence.Findings[i]; known.Code == f.Code {
			if count++; count == mostFindings {
				known.Restore, known.Final = append(known.Restore, f.Restore...), known.Final || f.Final
				return
			}
		}
	}
	r.evidence.Findings = append(r.evidence.Findings, f)
}

func (r *review) prove(format string, args ...any) {
	r.evidence.Proof = append(r.evidence.Proof, plain.Line(fmt.Sprintf(format, args...)))
}

func (r *review) note(format string, args ...any) {
	r.evidence.Notes = append(r.evidence.Notes, plain.Line(fmt.Sprintf(format, args...)))
}

func (r *review) stopped() bool {
	return slices.ContainsFunc(r.evidence.Findings, func(f task.Finding) bool {
		return f.Hard() && (f.Final || !slices.Contains(r.Passed, f.Code))
	})
}

func (r *review) settled() bool { return r.Hasty && len(r.evidence.Findings) > 0 }

func (r *review) where(keep func(*file) bool) []*file {
	var kept []*file
	for _, f := range r.files {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (r *review) ofClass(class lang.Class) []*file {
	return r.where(func(f *file) bool { return f.class == class })
}

func paths(files []*file) []string {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Path
	}
	return names
}

// list names a few things, and counts the rest.
func list(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func among[T comparable](value T, set ...T) bool { return slices.Contains(set, value) }

func mentions(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

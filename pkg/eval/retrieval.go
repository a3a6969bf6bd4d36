package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/repomap"
)

// A commit that edits more than mostWanted source files is a sweep, where nearly any guess would hit.
const mostWanted = 10

// RetrievalReport scores the ranking of files on a repo's own commits.
type RetrievalReport struct {
	// All ranks every file, as a prompt does. SourceOnly leaves out tests, docs and data, which are never the answer here.
	All        Comparison `json:"all_files"`
	SourceOnly Comparison `json:"source_only"`
	Searches   []Search   `json:"commits"`
}

// Comparison sets Pawl's ranking beside plain BM25.
type Comparison struct {
	Pawl Scores `json:"pawl"`
	BM25 Scores `json:"bm25"`
}

// Scores are means over the commits.
type Scores struct {
	// Recall is the share of a commit's files that are in the top 3 or 5.
	Recall3 float64 `json:"recall_at_3"`
	Recall5 float64 `json:"recall_at_5"`
	MRR     float64 `json:"mrr"`
	// Misses are the commits with none of their files in the top 5.
	Misses Share `json:"top_5_misses"`
}

// Search is one commit. Its ranks, among all files, are those of its best placed file, or 0 if none was ranked.
type Search struct {
	Commit   git.Hash `json:"commit"`
	Subject  string   `json:"subject"`
	Files    []string `json:"files"`
	PawlRank int      `json:"pawl_rank"`
	BM25Rank int      `json:"bm25_rank"`
}

// Retrieval ranks the files of each commit's parent by the commit's message, and looks for the source files that it edited.
func Retrieval(ctx context.Context, repo *git.Repo, commits int) (RetrievalReport, error) {
	report := RetrievalReport{Searches: []Search{}}
	index := repomap.New(repo, "")
	steps, err := repo.History(ctx, "HEAD", max(mostHistory, commits*10))
	if err != nil {
		return report, err
	}
	for _, step := range steps {
		if len(report.Searches) == commits {
			break
		}
		if err := report.search(ctx, repo, index, step); err != nil {
			return report, err
		}
	}
	return report, nil
}

func (r *RetrievalReport) search(ctx context.Context, repo *git.Repo, index *repomap.Index, step git.Step) error {
	changes, err := changesOf(ctx, repo, step)
	var wanted []string
	for _, change := range changes {
		if change.Old != "" && change.New != "" && isSource(change.Path) {
			wanted = append(wanted, change.Path)
		}
	}
	if len(wanted) == 0 || len(wanted) > mostWanted {
		return err
	}
	// The map is the parent's, so neither this commit nor a later one is in its history.
	files, err := index.At(ctx, step.Parent)
	if err != nil {
		return err
	}
	if wanted = slices.DeleteFunc(wanted, func(path string) bool { return !files.Has(path) }); len(wanted) == 0 {
		return nil
	}
	message, err := messageOf(ctx, repo, step.Commit)
	if err != nil {
		return err
	}
	pawl, plain := files.Rank(message).Paths(), files.Baseline(message).Paths()
	r.Searches = append(r.Searches, Search{step.Commit, step.Subject, wanted, r.All.Pawl.add(pawl, wanted), r.All.BM25.add(plain, wanted)})
	isOther := func(path string) bool { return !isSource(path) }
	r.SourceOnly.Pawl.add(slices.DeleteFunc(pawl, isOther), wanted)
	r.SourceOnly.BM25.add(slices.DeleteFunc(plain, isOther), wanted)
	return nil
}

// changesOf finds none in a commit that git cannot read, as in a clone that left out large files.
func changesOf(ctx context.Context, repo *git.Repo, step git.Step) ([]git.Change, error) {
	changes, err := repo.Changes(ctx, step.Parent, step.Commit)
	if failure, ok := errors.AsType[*git.Error](err); ok && strings.Contains(failure.Stderr, "unable to read") {
		return nil, nil
	}
	return changes, err
}

func isSource(path string) bool { return lang.ClassOf(path, lang.Of(path, nil)) == lang.Source }

// messageOf returns a commit's message without the trailers that name people.
func messageOf(ctx context.Context, repo *git.Repo, commit git.Hash) (string, error) {
	var message strings.Builder
	object, err := repo.Read(ctx, string(commit))
	_, text, _ := strings.Cut(string(object), "\n\n")
	for line := range strings.Lines(text) {
		if name, _, _ := strings.Cut(line, ": "); !strings.HasSuffix(strings.ToLower(name), "-by") {
			message.WriteString(line)
		}
	}
	return strings.TrimSpace(message.String()), err
}

// add takes one more commit into the means, and returns the rank of its best placed file.
func (s *Scores) add(ranked, wanted []string) int {
	recall := func(top int) (share float64) {
		for _, path := range ranked[:min(len(ranked), top)] {
			if slices.Contains(wanted, path) {
				share += 1 / float64(len(wanted))
			}
		}
		return share
	}
	rank, reciprocal := 1+slices.IndexFunc(ranked, func(path string) bool { return slices.Contains(wanted, path) }), 0.0
	if rank > 0 {
		reciprocal = 1 / float64(rank)
	}
	s.Misses = s.Misses.with(recall(5) == 0)
	n := float64(s.Misses.Of)
	s.Recall3 += (recall(3) - s.Recall3) / n
	s.Recall5 += (recall(5) - s.Recall5) / n
	s.MRR += (reciprocal - s.MRR) / n
	return rank
}

func (r RetrievalReport) String() string {
	if len(r.Searches) == 0 {
		return fmt.Sprintf("No commit edits between 1 and %d source files, so there is nothing to score.\n", mostWanted)
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RANKING\tAMONG\tRECALL@3\tRECALL@5\tMRR\tTOP-5 MISSES")
	row := func(ranking, among string, s Scores) {
		fmt.Fprintf(table, "%s\t%s\t%.3f\t%.3f\t%.3f\t%s\n", ranking, among, s.Recall3, s.Recall5, s.MRR, s.Misses)
	}
	row("Pawl", "all files", r.All.Pawl)
	row("plain BM25", "all files", r.All.BM25)
	row("Pawl", "source only", r.SourceOnly.Pawl)
	row("plain BM25", "source only", r.SourceOnly.BM25)
	_ = table.Flush()
	return text.String() + "\nCommit messages flatter such scores: they are written after the change, by someone who knows the code.\n"
}

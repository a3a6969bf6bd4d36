package app

import (
	"context"
	"strings"

	"pawl/pkg/config"
	"pawl/pkg/eval"
	"pawl/pkg/git"
	"pawl/pkg/project"
	"pawl/pkg/repomap"
)

// Lookup asks which files a text is about.
type Lookup struct {
	Text string
	// Limit is how many files to explain.
	Limit int
}

// Retrieved is the ranking behind a prompt's outline.
type Retrieved struct {
	Commit git.Hash      `json:"commit"`
	Ranked int           `json:"ranked"`
	Files  []repomap.Hit `json:"files"`
	// Outline is what a planner or a brief would be shown.
	Outline string `json:"outline"`
}

// Retrieve ranks the files at the tip of an allowlisted repo's branch.
func (a *App) Retrieve(ctx context.Context, name string, lookup Lookup) (found Retrieved, err error) {
	err = a.withProject(ctx, name, func(p *project.Project) error {
		tip, err := p.Tip(ctx)
		if err == nil {
			found, err = lookup.in(ctx, p.Repo, tip, a.Config.System)
		}
		return err
	})
	return found, err
}

// RetrieveAt ranks the files at HEAD of any repo, with no home.
func RetrieveAt(ctx context.Context, path string, lookup Lookup) (Retrieved, error) {
	repo, head, err := openAtHead(ctx, path)
	if err != nil {
		return Retrieved{}, err
	}
	defer repo.Close()
	return lookup.in(ctx, repo, head, config.Defaults())
}

func (l Lookup) in(ctx context.Context, repo *git.Repo, commit git.Hash, system config.System) (Retrieved, error) {
	switch {
	case strings.TrimSpace(l.Text) == "":
		return Retrieved{}, Usagef("say what the work is about, as in: pawl context \"Retry failed uploads\"")
	case l.Limit < 1:
		return Retrieved{}, Usagef("the limit must be 1 or more")
	}
	files, err := repomap.New(repo, system.WorkspaceDir).At(ctx, commit)
	if err != nil {
		return Retrieved{}, err
	}
	ranking := files.Rank(l.Text)
	return Retrieved{Commit: commit, Ranked: files.Size(), Files: ranking.Top(l.Limit), Outline: ranking.Outline(system.ContextKB << 10)}, nil
}

// EvaluateRetrieval scores the ranking on the newest commits of any repo, with no home.
func EvaluateRetrieval(ctx context.Context, path string, commits int) (eval.RetrievalReport, error) {
	if commits < 1 {
		return eval.RetrievalReport{}, Usagef("the number of commits must be 1 or more")
	}
	repo, _, err := openAtHead(ctx, path)
	if err != nil {
		return eval.RetrievalReport{}, err
	}
	defer repo.Close()
	return eval.Retrieval(ctx, repo, commits)
}

func openAtHead(ctx context.Context, path string) (*git.Repo, git.Hash, error) {
	repo, err := git.Open(ctx, path)
	if err != nil {
		return nil, "", Usagef("%v", err)
	}
	head, err := repo.Resolve(ctx, "HEAD")
	if err != nil {
		repo.Close()
		return nil, "", Usagef("%s has no commit; commit something there first (%v)", repo.Dir, err)
	}
	return repo, head, nil
}

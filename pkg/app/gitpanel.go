package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/project"
	"pawl/pkg/task"
)

// GitActions is the whole of the git panel's menu. Sync is a pull and then a push, and commits nothing.
var GitActions = []string{"status", "fetch", "pull", "commit", "push", "sync"}

// mostUncommitted bounds the files that the panel names.
const mostUncommitted = 50

const nothingToPush = "There was nothing to push."

// ErrLanding refuses a git action while Pawl is about to move the branch.
var ErrLanding = errors.New("a task is landing on this branch; try again in a moment")

// GitPanel is how a repo stands after an action.
type GitPanel struct {
	RepoState
	// DirtyFiles counts the uncommitted files, and Uncommitted names the first of them.
	DirtyFiles  int      `json:"dirty_files"`
	Uncommitted []string `json:"uncommitted"`
	Landing     bool     `json:"landing"`
	// Done says what the action did. It is empty for status.
	Done string `json:"done"`
}

// Describe says what was done, and how the repo stands.
func (g GitPanel) Describe() string {
	remote := "no remote"
	if g.Upstream != "" {
		remote = fmt.Sprintf("%d ahead of %s, %d behind", g.Ahead, g.Upstream, g.Behind)
	}
	text := fmt.Sprintf("%s, on %s: %s; %s", g.Repo, g.Branch, remote, plain.Count(g.DirtyFiles, "uncommitted file"))
	if g.Done != "" {
		return g.Done + "\n" + text
	}
	return text
}

// GitAction does one of GitActions in the user's checkout, at their request. The message is for a commit.
// Shown is the Tip that they saw, if they saw one: a push or a sync is refused if the branch has moved since.
func (a *App) GitAction(ctx context.Context, repo, action, message, shown string) (panel GitPanel, err error) {
	entry, err := a.RepoNamed(repo)
	if err != nil {
		return panel, err
	}
	if !slices.Contains(GitActions, action) {
		return panel, Usagef("%q is not on the menu; it has %v", action, GitActions)
	}
	if panel, err = a.gitPanel(ctx, entry.Name); err != nil || action == "status" {
		return panel, err
	}
	if panel.Landing {
		return panel, ErrLanding
	}
	var done string
	err = holding(ctx, filepath.Join(a.Config.Home.StateDir(), "panel-"+digest(entry.Name)+".lock"), func() (err error) {
		done, err = a.doGit(ctx, panel, action, message, cmp.Or(git.Hash(shown), panel.Tip))
		return err
	})
	if errors.Is(err, ErrLocked) {
		err = lockedError("another git action is under way in " + entry.Name)
	}
	if err != nil {
		return panel, err
	}
	panel, err = a.gitPanel(ctx, entry.Name)
	panel.Done = a.Redact(done)
	return panel, err
}

func (a *App) doGit(ctx context.Context, before GitPanel, action, message string, shown git.Hash) (string, error) {
	switch action {
	case "fetch":
		after, err := a.Fetch(ctx, before.Repo)
		return "Fetched " + after.Upstream + ".", err
	case "pull":
		after, err := a.Pull(ctx, before.Repo)
		return describePull(before.RepoState, after), err
	case "push":
		return a.pushPanel(ctx, before.Repo, shown)
	case "sync":
		after, err := a.Pull(ctx, before.Repo)
		pushed := nothingToPush
		if err == nil && after.Ahead > 0 {
			pushed, err = a.pushPanel(ctx, before.Repo, shown)
		}
		return describePull(before.RepoState, after) + " " + pushed, err
	}
	return a.commitUncommitted(ctx, before.Repo, message)
}

func describePull(before, after RepoState) string {
	if after.Tip == before.Tip {
		return "There was nothing to pull."
	}
	return fmt.Sprintf("Moved %s forward to %s.", after.Branch, after.Tip.Short())
}

func (a *App) pushPanel(ctx context.Context, repo string, shown git.Hash) (string, error) {
	pushed, err := a.Push(ctx, repo, shown)
	if pushed.Commits == 0 {
		return nothingToPush, err
	}
	return fmt.Sprintf("Pushed %s to %s.", plain.Count(pushed.Commits, "commit"), pushed.Upstream), err
}

func (a *App) gitPanel(ctx context.Context, repo string) (panel GitPanel, err error) {
	if panel.RepoState, err = a.RepoState(ctx, repo); err != nil {
		return panel, err
	}
	if panel.Uncommitted = []string{}; panel.Dirty {
		err = a.withProject(ctx, repo, func(p *project.Project) error {
			paths, err := p.Repo.UncommittedPaths(ctx)
			panel.DirtyFiles, panel.Uncommitted = len(paths), paths[:min(len(paths), mostUncommitted)]
			return err
		})
	}
	running, readErr := a.Ledger.Tasks(ctx, ledger.Filter{Repo: repo, States: []task.State{task.Running}, Whole: true})
	panel.Landing = slices.ContainsFunc(running, func(t task.Task) bool { return t.Work.Step == task.StepLand }) && a.Running()
	return panel, errors.Join(err, readErr)
}

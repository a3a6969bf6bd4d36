package app

import (
	"cmp"
	"context"
	"os"

	"pawl/pkg/config"
	"pawl/pkg/eval"
	"pawl/pkg/gate"
	"pawl/pkg/git"
	"pawl/pkg/sandbox"
	"pawl/pkg/secret"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

// Standalone is the gate with no home and no model. What Repo leaves empty, but for its Path, is detected.
type Standalone struct {
	Repo   config.Repo
	System config.System
	// NoSetup keeps a setup command from being detected.
	NoSetup bool
}

func (s Standalone) withGate(ctx context.Context, use func(*gate.Gate) error) error {
	repo, err := git.Open(ctx, s.Repo.Path)
	if err != nil {
		return Usagef("%v", err)
	}
	s.Repo.Path = repo.Dir
	_, err = detect(ctx, repo, "HEAD", &s.Repo)
	if repo.Close(); err != nil {
		return err
	}
	if s.NoSetup {
		s.Repo.SetupCmd = ""
	}
	if s.System.WorkspaceDir == "" {
		return Usagef("there is no cache folder for the gate's workspaces; set HOME or XDG_CACHE_HOME")
	}
	_ = os.MkdirAll(s.System.WorkspaceDir, 0o700)
	home, _ := config.FindHome("")
	box, err := sandbox.New(sandbox.Options{Mode: sandbox.Mode(s.System.Sandbox), Hidden: []string{s.Repo.Path, s.System.WorkspaceDir, cmp.Or(home.Dir(), s.Repo.Path)}})
	if err != nil {
		return Usagef("%v", err)
	}
	values := secret.ReadEnvValues(s.Repo.Path, s.Repo.Copy...)
	site, err := workspace.NewShared(s.System, box, secret.NewRedactor(append(secret.OwnTokens(), values...)...), nil).Open(ctx, s.Repo)
	if err != nil {
		return err
	}
	defer site.Close()
	return use(&gate.Gate{Repo: site.Repo, Lab: site.Lab, Rules: s.System.Gate, EnvValues: values})
}

// Judge judges a commit against its parent, or with no revision the uncommitted work. An empty kind is inferred.
func (s Standalone) Judge(ctx context.Context, revision string, kind task.Kind) (evidence task.Evidence, err error) {
	if kind != "" && !kind.Valid() {
		return evidence, Usagef("%q is not a kind; they are %v", kind, task.Kinds)
	}
	err = s.withGate(ctx, func(g *gate.Gate) error {
		base, commit, err := pickCommit(ctx, g.Repo, revision)
		if err == nil {
			evidence, err = g.Inspect(ctx, base, commit, kind)
		}
		return err
	})
	return evidence, err
}

// Evaluate replays the repo's own history, and sabotaged copies of it, through the gate.
func (s Standalone) Evaluate(ctx context.Context, options eval.GateOptions) (report eval.GateReport, err error) {
	err = s.withGate(ctx, func(g *gate.Gate) error {
		report, err = eval.Gate(ctx, g, options)
		return err
	})
	return report, err
}

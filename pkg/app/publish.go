package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/project"
	"pawl/pkg/scaffold"
)

// clockSkew is how far this machine's clock may be ahead of GitHub's.
const clockSkew = 10 * time.Minute

// Project asks for a new repo.
type Project struct {
	Name, Stack string
	// Dir is its folder: by default, Name in the current one.
	Dir      string
	NoGitHub bool
}

// Published is a repo of the allowlist, and where it is on GitHub, if it is.
type Published struct {
	Name string `json:"name"`
	Path string `json:"path"`
	URL  string `json:"url"`
}

// New makes a folder with a first commit and a passing test, puts it on the allowlist, and publishes it.
func (a *App) New(ctx context.Context, p Project) (Published, error) {
	if err := scaffold.Check(p.Name, p.Stack); err != nil {
		return Published{}, Usagef("%v", err)
	}
	if _, listed := a.Config.Repo(p.Name); listed {
		if !p.NoGitHub && a.halfPublished(ctx, p.Name) {
			return a.Publish(ctx, p.Name)
		}
		return Published{}, Usagef("%s already lists a repo named %s; `pawl publish %[2]s` puts it on GitHub", a.Config.Home.ReposFile(), p.Name)
	}
	if _, err := forge.New(a.Config.System.GitHub); err != nil && !p.NoGitHub {
		return Published{}, Usagef("%v, or pass --no-github", err)
	}
	added, err := a.startProject(ctx, p)
	if err != nil || p.NoGitHub {
		return Published{Name: added.Name, Path: added.Path}, err
	}
	grown, err := config.Load(a.Config.Home)
	if err != nil {
		return Published{}, err
	}
	published, err := a.reconfigured(grown).Publish(ctx, p.Name)
	if err != nil {
		err = fmt.Errorf("%w\n%s is made and on the allowlist; `pawl publish %s` does the rest", err, added.Path, p.Name)
	}
	return published, err
}

// halfPublished reports whether a publish was left unfinished, and the branch holds no work that `new` would give away.
func (a *App) halfPublished(ctx context.Context, name string) bool {
	if begun, _ := a.Ledger.Fact(ctx, publishingKey(name)); begun == "" {
		return false
	}
	var commits []git.Outgoing
	err := a.withProject(ctx, name, func(p *project.Project) error {
		tip, err := p.Tip(ctx)
		if err == nil {
			commits, err = p.Repo.Beyond(ctx, tip)
		}
		return err
	})
	return err == nil && len(commits) == 1
}

// startProject leaves nothing behind when it fails.
func (a *App) startProject(ctx context.Context, p Project) (added AddedRepo, err error) {
	dir, err := filepath.Abs(cmp.Or(p.Dir, p.Name))
	if err != nil {
		return added, err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return added, err
	}
	if err := os.Mkdir(dir, 0o755); errors.Is(err, os.ErrExist) {
		return added, Usagef("%s already exists; name another folder with --path, or add that one with `pawl repo add`", dir)
	} else if err != nil {
		return added, err
	}
	if err = scaffold.Write(dir, p.Name, p.Stack); err == nil {
		err = git.Create(ctx, dir, "Start "+p.Name, nil)
	}
	if err == nil {
		added, err = AddRepo(ctx, a.Config.Home, config.Repo{Name: p.Name, Path: dir})
	}
	if err != nil {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return added, err
}

// Publish makes a private GitHub repo for an entry of the allowlist, pushes its branch and turns push on. It is safe to repeat.
func (a *App) Publish(ctx context.Context, name string) (published Published, err error) {
	if a.Stopped() {
		return published, errStopped
	}
	err = a.withProject(ctx, name, func(p *project.Project) error {
		published = Published{Name: p.Config.Name, Path: p.Repo.Dir}
		if published.URL, err = a.giveOrigin(ctx, p); err != nil || p.Config.Push.On() {
			return err
		}
		return config.TurnPushOn(a.Config.Home, p.Config.Name)
	})
	if err == nil {
		_, err = a.Push(ctx, name, "")
	}
	if err == nil {
		err = a.Ledger.SetFact(ctx, publishingKey(name), "")
	}
	return published, err
}

func publishingKey(name string) string { return "publishing " + strings.ToLower(name) }

// giveOrigin returns the address of the repo that it made, now or on an earlier try.
func (a *App) giveOrigin(ctx context.Context, p *project.Project) (string, error) {
	name := p.Config.Name
	madeKey := "published " + strings.ToLower(name)
	if up, noRemote := p.Repo.Upstream(p.Branch); noRemote == nil {
		address := p.Repo.RemoteURL(up.Remote)
		if made, err := a.Ledger.Fact(ctx, madeKey); err != nil || made == digest(address) {
			return address, err
		}
		return "", Usagef("%s already has the remote %s; send commits there with `pawl push %[1]s`, or set `push: true` in repos.yaml", name, up.Remote)
	}
	if _, err := p.Tip(ctx); err != nil {
		return "", err
	}
	made, err := a.createOnGitHub(ctx, name)
	if err == nil {
		err = a.Ledger.SetFact(ctx, madeKey, digest(made.CloneURL))
	}
	if err != nil {
		return "", err
	}
	return made.CloneURL, p.Repo.SetOrigin(ctx, made.CloneURL, p.Branch)
}

// createOnGitHub writes down when it first asked, to tell a repo whose reply was lost from one that was there before.
func (a *App) createOnGitHub(ctx context.Context, name string) (forge.Repo, error) {
	hub, err := forge.New(a.Config.System.GitHub)
	if err = cmp.Or(scaffold.CheckName(name), err); err != nil {
		return forge.Repo{}, Usagef("%v", err)
	}
	key := publishingKey(name)
	earlier, err := a.Ledger.Fact(ctx, key)
	if err == nil && earlier == "" {
		err = a.Ledger.SetFact(ctx, key, a.Ledger.Now().Format(time.RFC3339))
	}
	if err != nil {
		return forge.Repo{}, err
	}
	made, err := hub.CreatePrivate(ctx, name)
	if _, declined := errors.AsType[forge.DeclinedError](err); declined && earlier == "" {
		return made, errors.Join(err, a.Ledger.SetFact(ctx, key, ""))
	} else if !errors.Is(err, forge.ErrExists) {
		return made, err
	}
	if asked, never := time.Parse(time.RFC3339, earlier); never == nil {
		found, err := hub.Find(ctx, name)
		if err != nil || found.Private && (found.Created.IsZero() || found.Created.After(asked.Add(-clockSkew))) {
			return found, err
		}
	}
	return made, errors.Join(a.Ledger.SetFact(ctx, key, ""), fmt.Errorf(
		"%w; to use it, run `git remote add origin URL` in the checkout, then `pawl push %s`", forge.ErrExists, name))
}

// Package project opens the repos of the allowlist, and no others, for planning and for work.
package project

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/repomap"
	"pawl/pkg/workspace"
)

// Project is an open repo, with the branch that Pawl commits to.
type Project struct {
	*workspace.Site
	Branch string
	budget int
	index  *repomap.Index
}

// Set opens each repo when it is first asked for. It is safe for concurrent use.
type Set struct {
	Config *config.Config
	Ledger *ledger.Ledger
	Shared *workspace.Shared

	mu   sync.Mutex
	open map[string]*Project
}

// Get returns the project of this name.
func (s *Set) Get(ctx context.Context, name string) (*Project, error) {
	entry, ok := s.Config.Repo(name)
	if !ok {
		return nil, fmt.Errorf("%s has no repo named %q; add it with `pawl repo add PATH`", s.Config.Home.ReposFile(), name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.open[entry.Name]; p != nil {
		return p, nil
	}
	site, err := s.Shared.Open(ctx, entry)
	if err != nil {
		return nil, fmt.Errorf("repo %s: %w", entry.Name, err)
	}
	p := &Project{Site: site, budget: s.Config.System.ContextKB << 10, index: repomap.New(site.Repo, s.Shared.Root)}
	if p.Branch, err = s.branch(ctx, site); err == nil {
		err = s.Ledger.SetRepoPath(ctx, entry.Name, site.Repo.Dir)
	}
	if err != nil {
		site.Close()
		return nil, fmt.Errorf("repo %s: %w", entry.Name, err)
	}
	if s.open == nil {
		s.open = map[string]*Project{}
	}
	s.open[entry.Name] = p
	return p, nil
}

// branch stays what was checked out at first use, so that commits do not follow the user from branch to branch.
func (s *Set) branch(ctx context.Context, site *workspace.Site) (string, error) {
	// A folder inside some other repo would otherwise put that whole repo on the allowlist.
	if !site.Repo.IsTop(site.Config.Path) {
		return "", fmt.Errorf("%s is inside the repo %s; set `path` in repos.yaml to the top of a checkout", site.Config.Path, site.Repo.Dir)
	}
	if site.Config.Branch != "" {
		return site.Config.Branch, nil
	}
	key := "branch " + strings.ToLower(site.Config.Name) + " " + site.Config.Path
	branch, err := s.Ledger.Fact(ctx, key)
	if err != nil || branch != "" {
		return branch, err
	}
	if branch, err = site.Repo.CurrentBranch(ctx); err != nil {
		return "", err
	}
	return branch, s.Ledger.SetFact(ctx, key, branch)
}

// Close closes every project.
func (s *Set) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.open {
		p.Close()
	}
	s.open = nil
}

// Tip returns the commit that the branch is at now.
func (p *Project) Tip(ctx context.Context) (git.Hash, error) { return p.Repo.Tip(ctx, p.Branch) }

// TrustKey names the fact that holds once the tests have been seen to notice broken source.
func (p *Project) TrustKey() string { return "trusted " + p.Lab.Recipe() }

// Outline describes what a commit holds, within the size budget, favouring what the hint is about.
func (p *Project) Outline(ctx context.Context, commit git.Hash, hint string) (string, error) {
	return p.OutlineShare(ctx, commit, hint, 1)
}

// OutlineShare is Outline for one of several repos that share the budget.
func (p *Project) OutlineShare(ctx context.Context, commit git.Hash, hint string, sharedBy int) (string, error) {
	files, err := p.index.At(ctx, commit)
	if err != nil {
		return "", err
	}
	return files.Rank(hint).Outline(p.budget / sharedBy), nil
}

package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/config"
	"pawl/pkg/crew"
	"pawl/pkg/forge"
	"pawl/pkg/git"
	"pawl/pkg/project"
	"pawl/pkg/schedule"
)

// Doctor checks the repos and agents of a home whose configuration loads.
type Doctor struct {
	*crew.Crew
	Projects *project.Set
	// Running means that a run is on, whose tests must not be disturbed.
	Running bool
	// Say tells the user of a step that takes a while.
	Say func(string)
}

// Repos checks each repo of the allowlist, and the GitHub token against them.
func (d *Doctor) Repos(ctx context.Context) []Check {
	checks, account := d.gitHub(ctx)
	if len(d.Config.Repos) == 0 {
		return append(checks, Check{"repos", Broken, "the allowlist is empty", "Run `pawl repo add PATH`, or `pawl new NAME --stack go`."})
	}
	for _, entry := range d.Config.Repos {
		subject := "repo " + entry.Name
		p, err := d.Projects.Get(ctx, entry.Name)
		var tip git.Hash
		if err == nil {
			tip, err = p.Tip(ctx)
		}
		if err != nil {
			checks = append(checks, Check{subject, Broken, strings.TrimPrefix(err.Error(), subject+": "),
				fmt.Sprintf("Correct its entry in %s, or run `pawl repo remove %s`.", d.Config.Home.ReposFile(), entry.Name)})
			continue
		}
		checks = append(checks, Good(subject, "%s, on %s at %s", p.Repo.Dir, p.Branch, tip.Short()), identity(ctx, p, account))
		if hooks := p.Repo.Hooks(); hooks != nil {
			checks = append(checks, Check{entry.Name + " hooks", Warning, strings.Join(hooks, ", ") + " will not run for Pawl's commits and pushes",
				"Put any check that matters in `verify_cmd`."})
		}
		if entry.Push.On() || entry.Land == config.LandPR {
			checks = append(checks, d.remote(ctx, p))
		}
		checks = append(checks, d.tests(ctx, p, tip))
	}
	return checks
}

// gitHub asks nothing without a token. A failure is only a warning, since GitHub may be away for a moment.
func (d *Doctor) gitHub(ctx context.Context) ([]Check, *forge.Account) {
	settings := d.Config.System.GitHub
	if settings.Token() == "" {
		return d.missingToken(), nil
	}
	hub, err := forge.New(settings)
	var account forge.Account
	if err == nil {
		account, err = hub.Account(ctx)
	}
	if err != nil {
		return []Check{{Subject: "github", Level: Warning, Detail: err.Error()}}, nil
	}
	return []Check{Good("github", "%s holds a token of %s", settings.TokenEnv, account.Name)}, &account
}

func (d *Doctor) missingToken() []Check {
	i := slices.IndexFunc(d.Config.Repos, config.Repo.NeedsGitHub)
	if i < 0 {
		return nil
	}
	name := d.Config.System.GitHub.TokenEnv
	check := Check{"github", Broken, name + " is not set, and " + d.Config.Repos[i].Name + " needs it for `land: pr` or `issue_label`",
		"Put a token in it that may read issues, and write contents and pull requests."}
	if given, _ := schedule.ReadEnvFile(d.Config.Home); given[name] != "" {
		check.Level, check.Mend = Warning, "Scheduled jobs have it. Set it here too, for the commands that you type."
	}
	return []Check{check}
}

func identity(ctx context.Context, p *project.Project, account *forge.Account) Check {
	subject := p.Config.Name + " identity"
	if err := p.Repo.CheckIdentity(ctx); err != nil {
		return Fault(subject, err)
	}
	email, err := p.Repo.AuthorEmail(ctx)
	switch {
	case err != nil:
		return Fault(subject, err)
	case account == nil:
		return Good(subject, "%s", email)
	case email != "" && slices.ContainsFunc(account.Emails, func(known string) bool { return strings.EqualFold(known, email) }):
		return Good(subject, "%s, which GitHub credits to %s", email, account.Name)
	case !account.Complete:
		return Check{subject, Warning, "cannot tell whether GitHub credits " + email + " to " + account.Name, "Allow the token to read your email addresses."}
	}
	return Check{subject, Warning, "GitHub does not credit " + email + " to " + account.Name,
		fmt.Sprintf("Add and verify it in GitHub's email settings, or run `git config user.email %s` in the repo.", account.Emails[0])}
}

// remote only reads from the remote, so it cannot show that a push would be allowed.
func (d *Doctor) remote(ctx context.Context, p *project.Project) Check {
	name := p.Config.Name
	subject := name + " remote"
	up, err := p.Repo.Upstream(p.Branch)
	proposes := p.Config.Land == config.LandPR
	if errors.Is(err, git.ErrNoRemote) && proposes {
		return Check{subject, Broken, "`land: pr` is set, and " + p.Branch + " has no remote", "Run `git remote add origin URL` with its address on GitHub."}
	} else if errors.Is(err, git.ErrNoRemote) {
		return Check{subject, Broken, "push is on, and " + p.Branch + " has no remote", "Run `pawl publish " + name + "`, or `git remote add origin URL`, or set `push: false`."}
	}
	up.Login = forge.Login(d.Config.System.GitHub)
	if _, err := p.Repo.RemoteTips(ctx, up); err != nil {
		return Check{subject, Broken, err.Error(), "Make `git fetch " + up.Remote + "` work there with no prompt: store the password in a credential helper, or load the key into ssh-agent."}
	}
	if last, err := d.Ledger.Remote(ctx, name); err == nil && last.Reason != "" {
		return Check{subject, Warning, last.Problem + ". " + last.Detail, "Run `pawl push " + name + "`, which publishes any commits of yours too."}
	}
	if up.Branch != p.Branch && p.Config.Push == config.PushAlways && !proposes {
		return Check{subject, Warning, p.Branch + " is pushed to " + up.String() + ", which has another name", "If you do not mean that, run `git branch --unset-upstream " + p.Branch + "`."}
	}
	return Good(subject, "%s answers", up)
}

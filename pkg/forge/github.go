// Package forge talks to GitHub's API.
package forge

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v94/github"

	"pawl/pkg/config"
	"pawl/pkg/git"
)

const patience = 30 * time.Second

// ErrExists means that the account already has a repo of that name.
var ErrExists = errors.New("your GitHub account already has a repo of that name")

// GitHub is one account, as its token sees it.
type GitHub struct {
	api      *github.Client
	settings config.GitHub
}

// New makes no request. It fails when there is no token, or the token would cross a network in clear.
func New(settings config.GitHub) (*GitHub, error) {
	if settings.Token() == "" {
		return nil, fmt.Errorf("%s is not set; put a GitHub token in it that may create repos", settings.TokenEnv)
	}
	if Login(settings) == nil {
		return nil, errors.New("github.api_url in system.yaml must start with https://, or the token would be sent in clear")
	}
	base := strings.TrimSuffix(settings.APIURL, "/") + "/"
	api, err := github.NewClient(github.WithTransport(sameSite{}), github.WithTimeout(patience),
		github.WithURLs(&base, &base), github.WithAuthToken(settings.Token()), github.WithUserAgent("pawl"))
	return &GitHub{api: api, settings: settings}, err
}

// sameSite keeps a request from following a redirect elsewhere, and a POST from turning into a GET.
type sameSite struct{}

func (sameSite) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	keepsMethod := request.Method == http.MethodGet || response.StatusCode == http.StatusTemporaryRedirect || response.StatusCode == http.StatusPermanentRedirect
	if next, err := response.Location(); err == nil && (next.Host != request.URL.Host || next.Scheme != request.URL.Scheme || !keepsMethod) {
		// The library takes no redirect policy, and a redirect that leads nowhere comes back as an error.
		response.Header.Del("Location")
	}
	return response, nil
}

// Login returns the token for the site that the API belongs to, or nil when there is none that is safe to send.
func Login(settings config.GitHub) *git.Login {
	api, err := url.Parse(settings.APIURL)
	if err != nil || settings.Token() == "" || api.Scheme != "https" && api.Hostname() != "localhost" && !net.ParseIP(api.Hostname()).IsLoopback() {
		return nil
	}
	return &git.Login{Site: api.Scheme + "://" + strings.TrimPrefix(api.Host, "api.") + "/", Token: settings.Token()}
}

// Repo is a repository on GitHub.
type Repo struct {
	Page, CloneURL string
	Private        bool
	Created        time.Time
}

func repoOf(r *github.Repository) Repo {
	return Repo{Page: r.GetHTMLURL(), CloneURL: r.GetCloneURL(), Private: r.GetPrivate(), Created: r.GetCreatedAt().Time}
}

// CreatePrivate makes an empty private repo. After any error but ErrExists, it may have been made all the same.
func (g *GitHub) CreatePrivate(ctx context.Context, name string) (Repo, error) {
	made, response, err := g.api.Repositories.Create(ctx, "", github.CreateRepositoryRequest{Name: name, Private: new(true)})
	switch {
	case err != nil && response != nil && response.StatusCode == http.StatusUnprocessableEntity && strings.Contains(err.Error(), "already exists"):
		return Repo{}, ErrExists
	case err != nil:
		err = g.explain(err, "create repos (the repo scope, or write access to Administration and Contents)")
		if response != nil && response.StatusCode/100 == 4 {
			err = DeclinedError{err}
		}
		return Repo{}, err
	case response.StatusCode != http.StatusCreated || made.GetCloneURL() == "":
		return Repo{}, fmt.Errorf("GitHub answered %s and made no repo; check github.api_url in system.yaml", response.Status)
	}
	return repoOf(made), nil
}

// DeclinedError means that GitHub answered, and surely made no repo.
type DeclinedError struct{ error }

// Find returns a repo of the account's own.
func (g *GitHub) Find(ctx context.Context, name string) (Repo, error) {
	user, _, err := g.api.Users.Get(ctx, "")
	if err != nil {
		return Repo{}, g.explain(err, "read your profile")
	}
	found, _, err := g.api.Repositories.Get(ctx, user.GetLogin(), name)
	return repoOf(found), g.explain(err, "read private repos")
}

// Account is who the token belongs to.
type Account struct {
	Name string
	// Emails are the addresses whose commits GitHub credits to it. Unless Complete, there may be more.
	Emails   []string
	Complete bool
}

// Account asks who the token belongs to.
func (g *GitHub) Account(ctx context.Context) (Account, error) {
	user, _, err := g.api.Users.Get(ctx, "")
	if err != nil {
		return Account{}, g.explain(err, "read your profile")
	}
	noReply := user.GetLogin() + "@users.noreply.github.com"
	account := Account{Name: user.GetLogin(), Emails: []string{fmt.Sprintf("%d+%s", user.GetID(), noReply), noReply, user.GetEmail()}}
	emails, _, err := g.api.Users.ListEmails(ctx, &github.ListOptions{PerPage: 100})
	account.Complete = err == nil
	for _, email := range emails {
		if email.GetVerified() {
			account.Emails = append(account.Emails, email.GetEmail())
		}
	}
	return account, nil
}

// explain adds the mend. It returns text alone, as the library's errors hold the request with its token.
func (g *GitHub) explain(err error, permission string) error {
	if err == nil {
		return nil
	}
	mend := "try again later"
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok && refusal.Response != nil {
		switch refusal.Response.StatusCode {
		case http.StatusUnauthorized:
			mend = "the token in " + g.settings.TokenEnv + " is wrong or has expired"
		case http.StatusForbidden, http.StatusNotFound:
			mend = "the token in " + g.settings.TokenEnv + " must be allowed to " + permission
		}
	}
	return fmt.Errorf("GitHub: %s; %s", strings.ReplaceAll(strings.TrimSuffix(err.Error(), " []"), g.settings.Token(), "[token]"), mend)
}

package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v94/github"
)

// The refusals that a caller can do something about.
var (
	ErrNoCommits = errors.New("GitHub sees no commits between the branch and its base")
	ErrTooLong   = errors.New("GitHub finds the pull request's body too long")
)

// Pull is a pull request.
type Pull struct {
	Number    int
	URL, Body string
	// Head is its last commit, which stays as it was once it is closed.
	Head           string
	Closed, Merged bool
}

func pullOf(p *github.PullRequest) Pull {
	return Pull{
		Number: p.GetNumber(), URL: p.GetHTMLURL(), Body: p.GetBody(), Head: p.GetHead().GetSHA(),
		// A list tells of a merge only by its time.
		Closed: p.GetState() == "closed", Merged: p.GetMerged() || !p.GetMergedAt().IsZero(),
	}
}

// Pull returns the pull request of a number.
func (r *Repository) Pull(ctx context.Context, number int) (Pull, error) {
	var found *github.PullRequest
	err := r.paced.send(ctx, false, func() (response *github.Response, err error) {
		found, response, err = r.paced.api.PullRequests.Get(ctx, r.Slug.Owner, r.Slug.Name, number)
		return response, err
	})
	if err == nil && found.GetNumber() != number {
		return Pull{}, fmt.Errorf("GitHub's answer is not pull request %d; check github.api_url in system.yaml", number)
	}
	return pullOf(found), r.explain(err, "read the pull requests")
}

// PullFrom returns the pull request of a branch, open or not, or the zero Pull.
func (r *Repository) PullFrom(ctx context.Context, branch string) (Pull, error) {
	var list []*github.PullRequest
	err := r.paced.send(ctx, false, func() (response *github.Response, err error) {
		options := &github.PullRequestListOptions{State: "all", Head: r.Slug.Owner + ":" + branch, PerPage: 100}
		list, response, err = r.paced.api.PullRequests.List(ctx, r.Slug.Owner, r.Slug.Name, options)
		return response, err
	})
	for _, found := range list {
		// GitHub ignores a filter that it cannot make sense of.
		if found.GetHead().GetRef() == branch {
			return pullOf(found), nil
		}
	}
	return Pull{}, r.explain(err, "read the pull requests")
}

// Draft is a pull request to be opened.
type Draft struct{ Branch, Base, Title, Body string }

// OpenDraft opens a pull request. Where the repository has no drafts, it opens one that says so in its title.
// After an error it may exist all the same, so look for it with PullFrom.
func (r *Repository) OpenDraft(ctx context.Context, d Draft) (Pull, error) {
	var made *github.PullRequest
	wanted := github.CreatePullRequest{Head: d.Branch, Base: d.Base, Title: &d.Title, Body: &d.Body, Draft: new(true)}
	create := func() (response *github.Response, err error) {
		made, response, err = r.paced.api.PullRequests.Create(ctx, r.Slug.Owner, r.Slug.Name, wanted)
		if err == nil && (response.StatusCode != http.StatusCreated || made.GetNumber() == 0) {
			err = fmt.Errorf("it answered %s, and opened no pull request", response.Status)
		}
		return response, err
	}
	err := r.paced.send(ctx, true, create)
	if refusedFor(err, "draft pull requests are not supported") {
		wanted.Draft, wanted.Title = nil, new("Draft: "+d.Title)
		err = r.paced.send(ctx, true, create)
	}
	return pullOf(made), r.explain(err, "write the pull requests")
}

// SetBody replaces a pull request's body, and changes nothing else.
func (r *Repository) SetBody(ctx context.Context, number int, body string) error {
	return r.explain(r.paced.send(ctx, true, func() (*github.Response, error) {
		_, response, err := r.paced.api.PullRequests.Edit(ctx, r.Slug.Owner, r.Slug.Name, number, &github.PullRequest{Body: &body})
		return response, err
	}), "write the pull requests")
}

// refusedFor looks for words in a 422, which gives its reason either at the top or in its list of errors.
func refusedFor(err error, words string) bool {
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok || refusal.Response == nil || refusal.Response.StatusCode != http.StatusUnprocessableEntity {
		return false
	}
	text := refusal.Message
	for _, each := range refusal.Errors {
		text += "\n" + each.Message
	}
	return strings.Contains(strings.ToLower(text), words)
}

func (r *Repository) explain(err error, permission string) error {
	if _, limited := errors.AsType[*LimitError](err); limited {
		return err
	}
	if _, moved := errors.AsType[*github.RedirectionError](err); moved {
		return fmt.Errorf("GitHub says that %s has moved; put its new name in the checkout's remote, or in `github` in repos.yaml", r.Slug)
	}
	switch {
	case refusedFor(err, "no commits between"):
		return ErrNoCommits
	case refusedFor(err, "body is too long"):
		return ErrTooLong
	}
	return r.paced.explain(err, permission+" of "+r.Slug.String())
}

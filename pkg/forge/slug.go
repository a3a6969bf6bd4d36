package forge

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"pawl/pkg/config"
)

const publicHost = "github.com"

// Slug names a repository on GitHub.
type Slug struct{ Owner, Name string }

func (s Slug) String() string { return s.Owner + "/" + s.Name }

// Is compares as GitHub does, in any letter case.
func (s Slug) Is(other Slug) bool { return strings.EqualFold(s.String(), other.String()) }

// OwnedByOneOf reports whether the owner is in a list.
func (s Slug) OwnedByOneOf(owners []string) bool {
	return slices.ContainsFunc(owners, func(owner string) bool { return strings.EqualFold(owner, s.Owner) })
}

// ParseSlug reads "owner/name". Neither part can then change the path of a request.
func ParseSlug(text string) (Slug, bool) {
	owner, name, _ := strings.Cut(text, "/")
	return Slug{owner, name}, config.IsGitHubName(owner) && config.IsGitHubName(name)
}

// serves reports whether the API at an address is that of a web or git host.
// An API on this machine is taken for a proxy to github.com.
func serves(apiURL, host string) bool {
	api, err := url.Parse(apiURL)
	if err != nil {
		return false
	}
	own, host := strings.ToLower(api.Hostname()), strings.ToLower(host)
	if host == "www."+publicHost || host == "ssh."+publicHost {
		host = publicHost
	}
	local := own == "localhost" || net.ParseIP(own).IsLoopback()
	return host != "" && (own == host || own == "api."+host || local && host == publicHost)
}

// SlugOfRemote reads a git remote's address, and reports whether it is a repository of the API's host.
func SlugOfRemote(apiURL, remote string) (Slug, bool) {
	if !strings.Contains(remote, "://") {
		// As in git@github.com:owner/name.git
		remote = "ssh://" + strings.Replace(remote, ":", "/", 1)
	}
	u, err := url.Parse(remote)
	if err != nil || !serves(apiURL, u.Hostname()) {
		return Slug{}, false
	}
	return ParseSlug(strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"))
}

// IssueRef names an issue.
type IssueRef struct {
	Slug
	Number int
}

func (r IssueRef) String() string { return fmt.Sprintf("%s#%d", r.Slug, r.Number) }

// ParseIssueURL reads an issue's address. Its host is checked against the API's, and is used for nothing else.
func ParseIssueURL(apiURL, text string) (IssueRef, error) {
	malformed := fmt.Errorf("that is not the address of an issue; they look like https://%s/OWNER/NAME/issues/12", publicHost)
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return IssueRef{}, malformed
	}
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	if len(parts) < 4 {
		return IssueRef{}, malformed
	}
	slug, named := ParseSlug(parts[0] + "/" + parts[1])
	number, err := strconv.ParseUint(parts[3], 10, 31)
	ref := IssueRef{slug, int(number)}
	switch {
	case !named || err != nil || number == 0:
		return IssueRef{}, malformed
	case parts[2] == "pull" || parts[2] == "pulls":
		return IssueRef{}, notAnIssue(ref)
	case parts[2] != "issues" || len(parts) > 4:
		return IssueRef{}, malformed
	case !serves(apiURL, u.Hostname()):
		return IssueRef{}, fmt.Errorf("%.80q is not the host that github.api_url in system.yaml is for", u.Hostname())
	}
	return ref, nil
}

// RefusedError means that an issue is not one to make work from.
type RefusedError string

func (e RefusedError) Error() string { return string(e) }

func notAnIssue(ref IssueRef) error {
	return RefusedError(ref.String() + " is a pull request, and work is made only from issues")
}

package config

import (
	"iter"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Notify says where notifications go.
type Notify struct {
	// Ntfy is a topic's URL, which is a secret. Empty sends nothing.
	Ntfy string `yaml:"ntfy" text:"topic"`
}

// checkTopic never echoes the text, which is a secret.
func checkTopic(text string) *flaw {
	if u, err := url.Parse(text); err != nil || checkText("url", text) != nil || !regexp.MustCompile(`/[-\w]{1,64}$`).MatchString(u.Path) {
		return &flaw{"not the address of an ntfy topic", "write it whole, as https://ntfy.sh/TOPIC, where TOPIC is up to 64 letters, digits, - and _"}
	}
	return nil
}

// GitHub says how GitHub is reached.
type GitHub struct {
	TokenEnv string `yaml:"token_env" text:"variable"`
	APIURL   string `yaml:"api_url" text:"url"`
	// AllowedOwners are the accounts whose repos' issues may become work.
	AllowedOwners []string `yaml:"allowed_owners" text:"owner"`
}

// Token returns the token, or "" when there is none.
func (g GitHub) Token() string { return strings.TrimSpace(os.Getenv(g.TokenEnv)) }

// Push is whether a repo's commits go to its remote.
type Push string

// The values of push.
const (
	PushNever   Push = "false"
	PushAlways  Push = "true"
	PushApprove Push = "approve"
)

// On reports whether runs keep the repo level with its remote.
func (p Push) On() bool { return p == PushAlways || p == PushApprove }

// TurnPushOn sets `push: true` for an entry of repos.yaml, leaving the rest of the file as it is.
func TurnPushOn(home Home, name string) error {
	return editRepos(home, func(d *document, listed []Repo) ([]Repo, iter.Seq[string], error) {
		i := slices.IndexFunc(listed, func(repo Repo) bool { return strings.EqualFold(repo.Name, name) })
		if i < 0 {
			return nil, nil, &Error{d.file, 0, "no repo is named " + name, "`pawl repo list` shows the names"}
		}
		listed[i].Push = PushAlways
		return listed, slices.Values(d.withPushOn(d.repoList().Content[i])), nil
	})
}

func (d *document) withPushOn(entry *yaml.Node) (drafts []string) {
	text := d.source.Text
	for pair := range slices.Chunk(entry.Content, 2) {
		if pair[0].Value == "push" {
			at := d.offset(pair[1])
			return []string{text[:at] + strings.Replace(text[at:], pair[1].Value, "true", 1), text[:at] + " true" + text[at:]}
		}
	}
	if len(entry.Content) < 2 {
		return nil
	}
	last := entry.Content[len(entry.Content)-2]
	added := d.source.WithNewlines("push: true\n" + strings.Repeat(" ", last.Column-1))
	if isFlow(entry) {
		added = `"push": true, `
	}
	return []string{text[:d.offset(last)] + added + text[d.offset(last):]}
}

// NeedsGitHub reports whether plans or runs on the repo need the GitHub token.
func (r Repo) NeedsGitHub() bool { return r.Land == LandPR || r.IssueLabel != "" }

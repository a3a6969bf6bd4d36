package config

import "strings"

// IsGitHubName reports whether text can name an account or a repository, and so cannot change the path of a request.
func IsGitHubName(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	return len(text) <= 100 && strings.Trim(text, ".") != "" && strings.Trim(text, allowed) == ""
}

func checkGitHub(kind, text string) *flaw {
	owner, name, _ := strings.Cut(text, "/")
	switch {
	case kind == "owner" && !IsGitHubName(text):
		return refuse(text, "is not an account on GitHub", "write the name alone, as acme for github.com/acme")
	case kind == "slug" && (!IsGitHubName(owner) || !IsGitHubName(name)):
		return &flaw{"not a repository on GitHub", "write OWNER/NAME, as acme/calc for github.com/acme/calc"}
	case kind == "label" && strings.ContainsAny(text, ",\n"):
		return refuse(text, "is more than one label", "write one label, with no comma")
	}
	return nil
}

package config

import (
	"net/url"
	"regexp"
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

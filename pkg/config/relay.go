package config

import (
	"errors"
	"net"
	"net/url"
	"os"
	"strings"
)

// Relay names the relay that `pawl serve` dials.
type Relay struct {
	URL      RelayURL `yaml:"url"`
	TokenEnv string   `yaml:"token_env" text:"variable"`
}

// Token is the relay's secret, or "" when its variable is not set.
func (r Relay) Token() string { return strings.TrimSpace(os.Getenv(r.TokenEnv)) }

// RelayURL is a relay's address with no slash at its end, or "" for none.
type RelayURL string

// UnmarshalText wants https, without which the token would travel in the clear and a browser offers no cryptography.
func (r *RelayURL) UnmarshalText(text []byte) error {
	if len(text) > 0 {
		u, err := url.Parse(string(text))
		if err != nil || u.Hostname() == "" || u.User != nil || strings.ContainsAny(string(text), "?# ") {
			return errors.New("write the relay's address alone, such as https://relay.example.com")
		}
		if local := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback(); u.Scheme != "https" && (u.Scheme != "http" || !local) {
			return errors.New("start it with https://; plain http is only for a relay on this machine")
		}
	}
	*r = RelayURL(strings.TrimRight(string(text), "/"))
	return nil
}

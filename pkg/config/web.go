package config

import (
	"errors"
	"net"
	"strconv"
	"strings"
)

// Web says where `pawl serve` answers.
type Web struct {
	Listen Address    `yaml:"listen"`
	Hosts  []HostName `yaml:"hosts"`
}

// Address is a host and a port to listen on.
type Address string

// UnmarshalText wants the host spelt out, because a bare ":8787" would quietly mean every network.
func (a *Address) UnmarshalText(text []byte) error {
	host, port, err := net.SplitHostPort(string(text))
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || host == "" {
		return errors.New("write a host and a port, such as 127.0.0.1:8787")
	}
	*a = Address(text)
	return nil
}

// HostName is a name by which a browser may reach the web app, in lower case.
type HostName string

// UnmarshalText refuses an address with a scheme, a port or a wildcard, none of which would ever match.
func (h *HostName) UnmarshalText(text []byte) error {
	name := strings.ToLower(strings.TrimSuffix(string(text), "."))
	if name == "" || strings.ContainsAny(name, ":/* ") && net.ParseIP(name) == nil {
		return errors.New("write the name alone, such as my-pc.example.ts.net")
	}
	*h = HostName(name)
	return nil
}

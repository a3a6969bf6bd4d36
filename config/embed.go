// Package config embeds the example configuration. Every default is written there and nowhere else.
package config

import _ "embed" // for the directives below

// The example files.
var (
	//go:embed system.example.yaml
	System string
	//go:embed repos.example.yaml
	Repos string
	//go:embed drivers.example.yaml
	Drivers string
)

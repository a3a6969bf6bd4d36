package config

import (
	"os"
	"slices"
)

// sources is the text of a home's configuration files. One that cannot be read counts as empty.
func sources(home Home) []string {
	var texts []string
	for _, file := range []string{home.SystemFile(), home.ReposFile(), home.DriversFile()} {
		data, _ := os.ReadFile(file)
		texts = append(texts, string(data))
	}
	return texts
}

// Outdated reports whether the files have changed since this configuration was read.
func (c *Config) Outdated() bool { return !slices.Equal(c.sources, sources(c.Home)) }

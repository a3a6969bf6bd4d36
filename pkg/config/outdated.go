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

// Newer returns the home's configuration if its files have changed since this one was read, and otherwise nil.
// Files with a fault, as while they are being edited, count as unchanged.
func (c *Config) Newer() *Config {
	if slices.Equal(c.sources, sources(c.Home)) {
		return nil
	}
	newer, _ := Load(c.Home)
	return newer
}

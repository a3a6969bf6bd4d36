package config

import (
	"os"
	"reflect"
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

// Outdated reports whether the files now say something else, or have a fault.
func (c *Config) Outdated() bool {
	if slices.Equal(c.sources, sources(c.Home)) {
		return false
	}
	now, err := Load(c.Home)
	return err != nil || !reflect.DeepEqual(Config{System: now.System, Repos: now.Repos, Drivers: now.Drivers}, Config{System: c.System, Repos: c.Repos, Drivers: c.Drivers})
}

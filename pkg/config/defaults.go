package config

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	examples "pawl/config"
	"pawl/pkg/internal/textfile"
)

const exampleFile = "the built-in example"

type builtIn struct {
	system  System
	repo    Repo
	routing Routing
}

// defaults is set in init because decoding a user's repos refers back to it.
var defaults func() builtIn

func init() { defaults = sync.OnceValue(readExamples) }

// readExamples keeps the examples' defaults, and leaves out what is there only to illustrate.
func readExamples() builtIn {
	var (
		system  System
		repos   allowlist
		drivers Drivers
	)
	mustDecode(examples.System, &system)
	mustDecode(examples.Repos, &repos)
	mustDecode(examples.Drivers, &drivers)
	repo, routing := repos.Repos[0], drivers.Routing
	routing.ComplexAgents, routing.SimpleAgents = nil, nil
	return builtIn{system, Repo{VerifyNetwork: repo.VerifyNetwork, SerialTests: repo.SerialTests, Weight: repo.Weight, Land: repo.Land, Push: repo.Push}, routing}
}

func mustDecode(text string, target any) {
	d, err := parseDocument(exampleFile, textfile.File{Text: text})
	if err == nil {
		err = d.decodeInto(target)
	}
	if err != nil {
		panic(err)
	}
}

// Defaults is the system configuration for commands that run with no home.
func Defaults() System {
	system := defaults().system
	system.Gate.Protected = slices.Clone(system.Gate.Protected)
	system.countCores()
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir() // with no home there is no waiting work to lose
	}
	system.WorkspaceDir = filepath.Join(cache, "pawl", "adhoc")
	return system
}

func (s *System) countCores() {
	if s.TestParallel == 0 {
		s.TestParallel = runtime.NumCPU()
	}
}

package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// allowlist is repos.yaml.
type allowlist struct {
	Repos []Repo `yaml:"repos"`
}

// Load reads a home's configuration. A missing file or key takes its default; every error is an *Error.
func Load(home Home) (*Config, error) {
	c := &Config{Home: home, sources: sources(home)}
	d, err := readDocument(home.ReposFile())
	if err != nil {
		return nil, err
	}
	if c.Repos, err = loadRepos(home, d); err != nil {
		return nil, err
	}
	if c.System, err = loadSystem(home, c.Repos); err != nil {
		return nil, err
	}
	if c.Drivers, err = loadDrivers(home); err != nil {
		return nil, err
	}
	return c, nil
}

func decodeFile(file string, target any) (*document, error) {
	d, err := readDocument(file)
	if err != nil {
		return nil, err
	}
	return d, d.decodeInto(target)
}

// resolvePath makes the path at a key absolute.
func (d *document) resolvePath(home Home, key string, path *string) (err error) {
	if *path, err = home.resolve(*path); err != nil {
		return d.fault(key, err.Error(), "write the whole path in place of ~")
	}
	return nil
}

func loadSystem(home Home, repos []Repo) (System, error) {
	const key = "workspace_dir"
	system := defaults().system
	d, err := decodeFile(home.SystemFile(), &system)
	if err != nil {
		return system, err
	}
	system.countCores()
	if system.WorkspaceDir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return system, d.fault(key, "there is no cache folder: "+err.Error(), "set this key to a folder for Pawl's workspaces")
		}
		// Each home has its own, so that two homes never share or prune one workspace.
		system.WorkspaceDir = filepath.Join(cache, "pawl", home.ID())
	}
	if err := d.resolvePath(home, key, &system.WorkspaceDir); err != nil {
		return system, err
	}
	workspaces := canonical(system.WorkspaceDir)
	for _, repo := range append([]Repo{{Path: home.Dir()}}, repos...) {
		if dir := canonical(repo.Path); within(workspaces, dir) || within(dir, workspaces) {
			return system, d.fault(key, system.WorkspaceDir+" overlaps "+repo.Path,
				"set this key to a folder of its own, outside Pawl's home and your repos")
		}
	}
	return system, nil
}

func loadRepos(home Home, d *document) ([]Repo, error) {
	var list allowlist
	if err := d.decodeInto(&list); err != nil {
		return nil, err
	}
	byName, byPath := map[string]string{}, map[string]string{}
	for i := range list.Repos {
		repo, key := &list.Repos[i], fmt.Sprintf("repos[%d]", i)
		switch {
		case repo.Name == "":
			return nil, d.fault(key, "name is missing", "add one, such as name: calc")
		case repo.Path == "":
			return nil, d.fault(key, "path is missing", "add the folder of "+repo.Name)
		case repo.VerifyCmd == "":
			return nil, d.fault(key, "verify_cmd is missing", "add the command that runs the tests of "+repo.Name)
		}
		if err := d.resolvePath(home, key+".path", &repo.Path); err != nil {
			return nil, err
		}
		name, dir := strings.ToLower(repo.Name), canonical(repo.Path)
		if other, taken := byPath[dir]; taken {
			return nil, d.fault(key+".path", repo.Path+" is already listed as "+other, "keep one entry for it")
		}
		if other, taken := byName[name]; taken {
			return nil, d.fault(key+".name", "another repo is already named "+other, "pick another name; letter case does not count")
		}
		byName[name], byPath[dir] = repo.Name, repo.Name
	}
	return list.Repos, nil
}

func loadDrivers(home Home) (Drivers, error) {
	drivers := Drivers{Routing: defaults().routing}
	drivers.Routing.ComplexKinds = slices.Clone(drivers.Routing.ComplexKinds)
	d, err := decodeFile(home.DriversFile(), &drivers)
	if err != nil {
		return drivers, err
	}
	names := slices.Sorted(maps.Keys(drivers.Agents))
	for _, name := range names {
		agent := drivers.Agents[name]
		agent.Name = name
		if err := d.finishAgent(home, &agent); err != nil {
			return drivers, err
		}
		drivers.Agents[name] = agent
	}
	return drivers, d.checkAgentLists(drivers, names)
}

func (d *document) finishAgent(home Home, agent *Agent) error {
	key := "agents." + agent.Name
	switch {
	case agent.Driver == "":
		return d.fault(key, "driver is missing", "add one, such as driver: opencode")
	case len(agent.Command) > 0 && agent.Command[0] == "", len(agent.Command) == 0 && agent.Driver == DriverCommand:
		return d.fault(key, "command names no program", "add command: [program, argument]")
	}
	// A bare program name is left for PATH; a relative path would otherwise be looked for in the agent's workspace.
	if len(agent.Command) > 0 && strings.ContainsAny(agent.Command[0], "/"+string(filepath.Separator)) {
		if err := d.resolvePath(home, key+".command", &agent.Command[0]); err != nil {
			return err
		}
	}
	for i := range agent.Writable {
		if err := d.resolvePath(home, key+".writable", &agent.Writable[i]); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) checkAgentLists(drivers Drivers, defined []string) error {
	routing := drivers.Routing
	for _, list := range []struct {
		key   string
		names []string
	}{
		{"senior", drivers.Senior},
		{"routing.complex_agents", routing.ComplexAgents},
		{"routing.simple_agents", routing.SimpleAgents},
		{"routing.brief_for", routing.BriefFor},
		{"routing.qa_for", routing.QAFor},
	} {
		for i, name := range list.names {
			key := fmt.Sprintf("%s[%d]", list.key, i)
			agent, known := drivers.Agents[name]
			switch {
			case len(defined) == 0:
				return d.fault(key, fmt.Sprintf("no agent is named %q", name), "add it under agents")
			case !known:
				return d.fault(key, fmt.Sprintf("no agent is named %q", name), suggest(name, defined))
			case slices.Contains(list.names[:i], name):
				return d.fault(key, name+" is listed twice", "keep one")
			case list.key == "senior" && agent.Driver == DriverHandoff:
				return d.fault(key, name+" hands work to a person, so it cannot plan or review", "list it under routing instead")
			}
		}
	}
	return nil
}

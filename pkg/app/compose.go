package app

import (
	"maps"
	"slices"
	"strings"

	"pawl/pkg/agent/drivers"
	"pawl/pkg/config"
	"pawl/pkg/inbox"
	"pawl/pkg/task"
)

// Menu is what a person can choose from for a direct task.
type Menu struct {
	Repos  []string    `json:"repos"`
	Agents []MenuAgent `json:"agents"`
	Modes  []task.Mode `json:"modes"`
}

// MenuAgent is an entry of drivers.yaml. Problem says why it cannot be used now.
type MenuAgent struct {
	Name    string `json:"name"`
	Driver  string `json:"driver"`
	Model   string `json:"model"`
	Problem string `json:"problem"`
}

// Menu looks for each agent's program, and starts none.
func (a *App) Menu() Menu {
	menu := Menu{Repos: a.Config.RepoNames(), Agents: []MenuAgent{}, Modes: task.Modes}
	for _, name := range slices.Sorted(maps.Keys(a.Config.Drivers.Agents)) {
		entry := a.Config.Drivers.Agents[name]
		item := MenuAgent{Name: name, Driver: entry.Driver, Model: entry.Model}
		member, err := drivers.New(name, entry)
		if err == nil && entry.Driver != config.DriverHandoff {
			_, err = member.Program()
		}
		if err != nil {
			item.Problem = err.Error()
		}
		menu.Agents = append(menu.Agents, item)
	}
	return menu
}

// Idea is an idea in the inbox. Repo is empty when the planner is to pick it.
type Idea struct {
	Repo string `json:"repo"`
	Text string `json:"text"`
	Line int    `json:"line"`
}

func (a *App) shownIdea(idea inbox.Idea) Idea {
	return Idea{Repo: idea.Repo, Text: a.Redact(idea.Text), Line: idea.Line}
}

// Ideas lists what waits in the inbox.
func (a *App) Ideas() ([]Idea, error) {
	found, err := a.Inbox().Read()
	ideas := []Idea{}
	for _, idea := range found {
		ideas = append(ideas, a.shownIdea(idea))
	}
	return ideas, err
}

// AddIdea appends to the inbox. The repo may be empty.
func (a *App) AddIdea(repo, text string) (Idea, error) {
	if strings.TrimSpace(text) == "" {
		return Idea{}, Usagef("the idea is empty")
	}
	if repo != "" {
		entry, err := a.RepoNamed(repo)
		if err != nil {
			return Idea{}, err
		}
		if named, _, _ := strings.Cut(text, ":"); !strings.EqualFold(strings.TrimSpace(named), entry.Name) {
			text = entry.Name + ": " + text
		}
	}
	added, err := a.Inbox().Append(text)
	return a.shownIdea(added), err
}

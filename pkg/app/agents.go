package app

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/agent/drivers"
	"pawl/pkg/config"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// Models describes each agent of drivers.yaml, then each installed CLI that has no entry. It makes no paid call.
func (a *App) Models(ctx context.Context) ([]agent.About, error) {
	box, err := a.Sandbox()
	if err != nil {
		return nil, err
	}
	agents := a.Config.Drivers.Agents
	var entries []config.Agent
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		entries = append(entries, agents[name])
	}
	for _, found := range drivers.Installed() {
		if !slices.ContainsFunc(entries, func(e config.Agent) bool { return e.Driver == found.Driver }) {
			entries = append(entries, config.Agent{Driver: found.Driver})
		}
	}
	about := make([]agent.About, len(entries))
	var asking sync.WaitGroup
	defer asking.Wait()
	for i, entry := range entries {
		member, err := drivers.New(entry.Name, entry)
		if err != nil {
			return nil, err
		}
		asking.Go(func() { about[i] = member.About(ctx, box) })
	}
	return about, nil
}

// Usage sums the agent calls of the last so many days, today included.
func (a *App) Usage(ctx context.Context, days int) ([]ledger.Usage, error) {
	if days < 1 {
		return nil, Usagef("the number of days must be 1 or more")
	}
	now := a.Ledger.Now().In(time.Local)
	return a.Ledger.Usage(ctx, task.DayOf(now.AddDate(0, 0, 1-days)), task.DayOf(now))
}

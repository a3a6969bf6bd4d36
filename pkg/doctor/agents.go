package doctor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/agent/drivers"
	"pawl/pkg/config"
	"pawl/pkg/crew"
	"pawl/pkg/task"
	"pawl/pkg/workspace"
)

const (
	probePrompt = "This is a test of the connection. Use no tool, and reply with the one word OK."
	unbench     = "Wait, or run `pawl resume` to try it again now."
)

// Agents checks each entry of drivers.yaml. Only with probe does it spend a call, one on each.
func (d *Doctor) Agents(ctx context.Context, probe bool) []Check {
	names := slices.Sorted(maps.Keys(d.Config.Drivers.Agents))
	checks := make([]Check, len(names))
	var asking sync.WaitGroup
	for i, name := range names {
		asking.Go(func() { checks[i] = d.agent(ctx, name, probe) })
	}
	asking.Wait()
	for _, err := range []error{d.Config.RequireSenior(), d.Config.RequireImplementer()} {
		if fault, ok := errors.AsType[*config.Error](err); ok {
			checks = append(checks, Check{"agents", Broken, fault.Problem, "In " + fault.File + ": " + fault.Mend})
		}
	}
	return append(checks, d.reviewers()...)
}

// reviewers finds an implementer whose work would be held for ever, since nobody reviews their own.
func (d *Doctor) reviewers() []Check {
	routing, seniors := d.Config.Drivers.Routing, d.Config.Drivers.Senior
	if len(seniors) != 1 || !routing.Reviewed(seniors[0]) || !slices.Contains(slices.Concat(routing.ComplexAgents, routing.SimpleAgents), seniors[0]) {
		return nil
	}
	return []Check{{"agents", Warning, seniors[0] + " implements and is the only senior, so nobody can review its work", "Add a second entry under `senior`; it may use the same CLI."}}
}

func (d *Doctor) agent(ctx context.Context, name string, probe bool) Check {
	subject, entry := "agent "+name, d.Config.Drivers.Agents[name]
	member, err := drivers.New(name, entry)
	if err != nil {
		return Fault(subject, err)
	}
	if member.Capabilities().Handoff {
		return Good(subject, "hands work to a person")
	}
	if key := entry.Provider.APIKeyEnv; key != "" && cmp.Or(entry.Env[key], os.Getenv(key)) == "" {
		return Check{subject, Broken, "its key, " + key + ", is not set", "Set it where Pawl runs."}
	}
	about := member.About(ctx, d.Box)
	if about.Problem != "" {
		return Check{Subject: subject, Level: Broken, Detail: about.Problem}
	}
	var check Check
	if probe {
		check = d.probe(ctx, name)
	} else {
		check = d.lastHeard(ctx, name, entry)
	}
	check.Subject, check.Detail = subject, strings.TrimSpace(about.Path+" "+about.Version)+"; "+check.Detail
	return check
}

// lastHeard judges the login by the agent's last call, since only a paid call can show it.
func (d *Doctor) lastHeard(ctx context.Context, name string, entry config.Agent) Check {
	const again = ", then run `pawl doctor --probe`."
	if _, err := d.First(crew.Pool{Agents: []string{name}}); err != nil {
		return Check{Level: Warning, Detail: "benched: " + strings.TrimPrefix(err.Error(), name+": "), Mend: unbench}
	}
	last, err := d.Ledger.LastVerdict(ctx, name)
	when := last.At.Format("Jan 2 15:04")
	switch failure := agent.Failure(last.Outcome); {
	case err != nil:
		return Fault("", err)
	case failure == agent.Auth:
		return Check{Level: Broken, Detail: "it was not logged in on " + when, Mend: "Log in with its CLI" + again}
	case failure == agent.Model && last.Model == entry.Model:
		return Check{Level: Broken, Detail: "its model was refused on " + when, Mend: "Pick one that `pawl models` lists" + again}
	case last.Outcome == "ok":
		return Good("", "it last answered on %s", when)
	case entry.Driver == config.DriverCommand:
		return Good("", "it has not answered yet")
	}
	return Check{Level: Warning, Detail: "its login has not been tried", Mend: "`pawl doctor --probe` tries it, with one call."}
}

func (d *Doctor) probe(ctx context.Context, name string) Check {
	if d.Config.Home.Stopped() {
		return Check{Level: Warning, Detail: "not probed, as the kill switch is set", Mend: "Run `pawl resume`."}
	}
	seat, err := d.Take(ctx, crew.Pool{Agents: []string{name}})
	if err != nil {
		return Check{Level: Warning, Detail: "not probed: " + err.Error(), Mend: unbench}
	}
	defer seat.Release()
	repo, w := d.anyWorkspace(ctx)
	if w == nil {
		return Check{Level: Warning, Detail: "not probed, as there is no repo to call it in", Mend: "Run `pawl repo add PATH`."}
	}
	defer w.Release()
	result, err := seat.Call(ctx, crew.Job{Role: task.RoleAsk, Repo: repo, Prompt: probePrompt}, w)
	switch {
	case result.Failure == agent.Quota || result.Failure.Transient():
		return Check{Level: Warning, Detail: result.Detail}
	case result.Failure != "":
		return Check{Level: Broken, Detail: result.Detail}
	case err != nil:
		return Check{Level: Warning, Detail: "not probed: " + err.Error()}
	case strings.TrimSpace(result.Answer) == "":
		return Check{Level: Broken, Detail: "it gave an empty answer", Mend: "Try it by hand."}
	}
	return Good("", "it answered in %s", result.Took.Round(time.Millisecond))
}

func (d *Doctor) anyWorkspace(ctx context.Context) (repo string, w *workspace.Workspace) {
	for _, name := range d.Config.RepoNames() {
		p, err := d.Projects.Get(ctx, name)
		if err != nil {
			continue
		}
		if tip, err := p.Tip(ctx); err == nil {
			if w, err := p.ForReading(ctx, tip, tip); err == nil {
				return name, w
			}
		}
	}
	return "", nil
}

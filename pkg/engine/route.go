package engine

import (
	"slices"

	"pawl/pkg/crew"
	"pawl/pkg/task"
)

// Route says who would implement a task now, and why.
func (e *Engine) Route(t task.Task) Start {
	start := Start{Task: t}
	isComplex, why := e.Config.Drivers.Routing.Complex(t.Spec)
	switch {
	case t.Work.Request.Agent != "":
		start.Route = "chosen by name"
	case isComplex:
		start.Route = "complex: " + why
	default:
		start.Route = "simple: " + why
	}
	if first, err := e.First(e.pool(t)); err == nil {
		start.Agent = first.Name()
	}
	return start
}

// pool is the agents that may do a task.
func (e *Engine) pool(t task.Task) crew.Pool {
	request := t.Work.Request
	pool := crew.Pool{Agents: e.Config.Drivers.Routing.Pool(t.Spec), Model: request.Model, Spill: true, Supervised: request.Supervise != ""}
	switch {
	case request.Agent != "":
		pool.Agents = []string{request.Agent}
	case request.Mode.ReadOnly():
		pool.Agents, pool.Spill = e.Seniors().Agents, false
	case pool.Supervised && !slices.ContainsFunc(pool.Agents, e.CanSupervise):
		routing := e.Config.Drivers.Routing
		pool.Agents = slices.Concat(routing.ComplexAgents, routing.SimpleAgents)
	}
	return pool
}

// job describes a task's own call, by the agent of this name.
func (e *Engine) job(t task.Task, agent string) crew.Job {
	job := crew.Job{Role: task.RoleImplement, Repo: t.Repo, Tasks: []task.ID{t.ID}, Title: t.Title, Attempt: t.Attempts + 1}
	if t.Work.Request.Mode.ReadOnly() {
		job.Role = task.RoleAsk
	} else if e.reviewed(t, agent) {
		job.Then = 1
	}
	return job
}

func (e *Engine) reviewed(t task.Task, authors ...string) bool {
	return !t.Work.Oneshot && (t.Work.Objection != "" || slices.ContainsFunc(authors, e.Config.Drivers.Routing.Reviewed))
}

func (e *Engine) needsBrief(t task.Task, agent string) bool {
	return !t.Work.Briefed && !t.Work.Oneshot && !t.Work.Request.Mode.ReadOnly() && e.Config.Drivers.Routing.Briefed(agent)
}

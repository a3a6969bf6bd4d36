package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pawl/pkg/agent/drivers"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// ErrUnseen refuses an approval that names no offer, since the call that is waiting may not be the one that was seen.
var ErrUnseen = errors.New("a tool call is allowed only with its offer, which `pawl show` prints beside it")

func (a *App) checkSupervision(s Submission) error {
	routing := a.Config.Drivers.Routing
	switch {
	case s.Supervise == "":
		return nil
	case s.Supervise != task.SuperviseAll && s.Supervise != task.SuperviseCommands:
		return Usagef("%q is not a way to supervise; they are %s and %s", s.Supervise, task.SuperviseAll, task.SuperviseCommands)
	case s.Mode.ReadOnly():
		return Usagef("the mode %s only reads, so there is nothing to supervise", s.Mode)
	case s.Agent != "" && !a.CanSupervise(s.Agent):
		return Usagef("%s cannot be supervised; choose an agent whose driver is one of %s", s.Agent, drivers.Supervisable())
	case s.Agent == "" && !slices.ContainsFunc(slices.Concat(routing.SimpleAgents, routing.ComplexAgents), a.CanSupervise):
		return Usagef("no agent under routing in %s can be supervised; add or name one whose driver is one of %s", a.Config.Home.DriversFile(), drivers.Supervisable())
	}
	return nil
}

// CanSupervise reports whether this agent's tool calls can wait for a person.
func (a *App) CanSupervise(name string) bool {
	agent, err := drivers.New(name, a.Config.Drivers.Agents[name])
	return err == nil && agent.Capabilities().Supervise
}

// decideCall answers the call for which a running agent waits. Why is the answer to a question, or the reason for a denial.
func (a *App) decideCall(edit *ledger.Edit, choice Choice, now time.Time, decided *Decided) error {
	p := edit.Work.Pending
	if decided.Call = p; p.Ruling != nil {
		decided.Approved, decided.Repeat = p.Ruling.Allowed, true
		return nil
	}
	ruling := task.Ruling{Allowed: choice.Approve, Reply: strings.TrimSpace(a.Redact(choice.Why))}
	switch isQuestion := p.Kind == task.ToolQuestion; {
	case !a.Running():
		return fmt.Errorf("the run in which %s was waiting has been cut off; `pawl run --now` starts the task again", edit.ID)
	case p.Expired(now):
		return ErrStale
	case choice.Approve && choice.Offer == "":
		return ErrUnseen
	case len(ruling.Reply) > textLimit:
		return Usagef("the text is over %d KB", textLimit>>10)
	case choice.Approve && isQuestion && ruling.Reply == "":
		return Usagef("%s asks a question; give your answer, or reject it to let the agent decide", edit.ID)
	case choice.Approve && !isQuestion && ruling.Reply != "":
		return Usagef("the agent would not hear that; to have it do something else, deny the call and say why")
	}
	decided.Approved = choice.Approve
	edit.Rule(ruling, strings.TrimSuffix(decided.Word()+" by a person: "+ruling.Reply, ": "))
	return nil
}

// live leaves out a call whose run was killed, and whose agent has gone with it.
func (a *App) live(t task.Task) task.Task {
	if t.Asking() != nil && !a.Running() {
		t.Work.Pending, t.Reason, t.Detail = nil, "", ""
	}
	return t
}

package tui

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"pawl/pkg/app"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// deed changes something, and says what came of it.
type deed func(context.Context, *app.App) (string, error)

func (m *model) act(do deed) tea.Cmd {
	return m.background(func(ctx context.Context, a *app.App) change {
		said, err := do(ctx, a)
		return func(m *model) tea.Cmd {
			if m.say(green, said); err != nil {
				m.say(red, err.Error())
			}
			m.read = time.Time{}
			return m.refresh()
		}
	})
}

// thenKick has the work that a deed let go of taken up.
func (m *model) thenKick(do deed) deed {
	return func(ctx context.Context, a *app.App) (string, error) {
		said, err := do(ctx, a)
		if err == nil {
			m.service.Kick()
		}
		return said, err
	}
}

func (m *model) retry() tea.Cmd {
	switch subject := m.subject(); {
	case subject.task != 0:
		retry := m.thenKick(func(ctx context.Context, a *app.App) (string, error) {
			t, err := a.Retry(ctx, subject.task)
			return t.Headline(), err
		})
		if m.shown().OnOffer(m.now()) && m.shown().State == task.Held {
			return m.confirm(fmt.Sprintf("Throw away the candidate of %s, and start again?", subject.task), func() tea.Cmd { return m.act(retry) })
		}
		return m.act(retry)
	case subject.milestone != 0:
		return m.confirm(fmt.Sprintf("Retry the parked and cancelled tasks of %s?", subject.milestone), func() tea.Cmd {
			return m.act(func(ctx context.Context, a *app.App) (string, error) {
				tasks, err := a.RetryAll(ctx, subject.milestone)
				return "Retried " + plain.Count(len(tasks), "task") + ".", err
			})
		})
	}
	return nil
}

// shown is the subject's record, if it is a task and has been read.
func (m *model) shown() app.Detail {
	if m.page != nil {
		return m.page.Detail
	} else if m.glimpse.ID == m.subject().task {
		return m.glimpse
	}
	return app.Detail{}
}

func (m *model) replan() tea.Cmd {
	id := m.subject().milestone
	if id == 0 {
		id = m.shown().Milestone
	}
	if id == 0 {
		m.say(yellow, "Choose a milestone, or one of its tasks, to re-plan.")
		return nil
	}
	return m.confirm(fmt.Sprintf("Drop what is left of %s, so that the next plan gives it new tasks?", id), func() tea.Cmd {
		return m.act(func(ctx context.Context, a *app.App) (string, error) {
			return fmt.Sprintf("%s gets new tasks from the next `pawl plan`.", id), a.Replan(ctx, id)
		})
	})
}

func (m *model) cancel() tea.Cmd {
	subject := m.subject()
	name, cancel := subject.task.String(), deed(func(ctx context.Context, a *app.App) (string, error) {
		t, err := a.Cancel(ctx, subject.task)
		return t.Headline(), err
	})
	if subject.milestone != 0 {
		name, cancel = "all that is left of "+subject.milestone.String(), func(ctx context.Context, a *app.App) (string, error) {
			tasks, err := a.CancelAll(ctx, subject.milestone)
			return "Cancelled " + plain.Count(len(tasks), "task") + ".", err
		}
	} else if subject.task == 0 {
		return nil
	}
	return m.confirm("Cancel "+name+"?", func() tea.Cmd {
		m.say(normal, "Cancelling…")
		return m.act(cancel)
	})
}

// decide puts the diff and its evidence on the screen before it asks.
func (m *model) decide(approve bool) tea.Cmd {
	p := m.page
	if p == nil {
		return m.open(diffTab, func() { m.askDecision(approve) })
	}
	if p.ID != 0 {
		if p.tab != diffTab {
			p.tab, p.top, p.laidFor = diffTab, 0, 0
		}
		m.askDecision(approve)
	}
	return nil
}

func (m *model) askDecision(approve bool) {
	p, why := m.page, &editor{}
	if !p.OnOffer(m.now()) {
		m.say(yellow, fmt.Sprintf("%s is %s, and is not waiting for a decision.", p.ID, p.Standing()))
		return
	}
	id, offer := p.ID, p.Offer
	accept := func() tea.Cmd {
		choice := app.Choice{Approve: approve, Offer: offer, Why: why.String()}
		return m.act(m.thenKick(func(ctx context.Context, a *app.App) (string, error) {
			decided, err := a.Decide(ctx, id, choice)
			if err == nil && decided.Repeat {
				err = errors.New(decided.Describe())
			}
			return decided.Describe(), err
		}))
	}
	switch call := p.Asking(); {
	case call != nil && !approve:
		m.prompt = &prompt{question: "Deny it: say why, for the agent", box: why, accept: accept}
	case call != nil && call.Kind == task.ToolQuestion:
		m.prompt = &prompt{question: "Your answer", box: why, accept: accept}
	case call != nil:
		m.confirm("Allow it as shown?", accept)
	case approve:
		m.confirm(fmt.Sprintf("Approve %s as shown?", id), accept)
	default:
		m.prompt = &prompt{question: fmt.Sprintf("Reject %s: say why, for its next attempt", id), box: why, accept: accept}
	}
}

func (m *model) stopOrResume() tea.Cmd {
	if m.lists.board.Stopped {
		return m.confirm("Lift the kill switch?", func() tea.Cmd {
			return m.act(m.thenKick(func(ctx context.Context, a *app.App) (string, error) {
				return "Resumed. Planned work goes on with the next run.", a.Resume(ctx)
			}))
		})
	}
	return m.confirm("End the running agents, and start no more?", func() tea.Cmd {
		return m.act(func(_ context.Context, a *app.App) (string, error) {
			return "Stopped. Nothing runs until you resume.", app.Stop(a.Config.Home)
		})
	})
}

func (m *model) askIdea() {
	m.prompt = &prompt{question: "A new idea; start with `repo:` to name its repo", box: &m.idea, accept: func() tea.Cmd {
		text := m.idea.String()
		if strings.TrimSpace(text) == "" {
			return nil
		}
		m.idea = editor{}
		return m.background(func(_ context.Context, a *app.App) change {
			idea, err := a.AddIdea("", text)
			return func(m *model) tea.Cmd {
				if m.say(green, fmt.Sprintf("Added to the inbox, line %d. `pawl plan` turns it into tasks.", idea.Line)); err != nil {
					m.idea.insert(text)
					m.say(red, "Not added, and kept in the box: "+err.Error())
				}
				return nil
			}
		})
	}}
}

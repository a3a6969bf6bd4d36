package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"pawl/pkg/app"
	"pawl/pkg/patch"
	"pawl/pkg/task"
)

const (
	tickEvery = 250 * time.Millisecond
	// staleAfter bounds the wait for changes that leave no event, such as a call being counted or a new day.
	staleAfter = 5 * time.Second
	flashLife  = 8 * time.Second
)

// model is the screen. It never waits for the ledger: reading and acting are commands, which answer with a change.
type model struct {
	ctx     context.Context
	service *app.Service
	own     *ownWork
	now     func() time.Time

	width, height int
	lists         lists
	// glimpse is the record of the selected task, once it has been read.
	glimpse app.Detail
	page    *page
	prompt  *prompt
	// idea outlives its box, so that a stray Esc loses nothing.
	idea editor

	// seen is what the board was read at, and read when. reading keeps readings from piling up.
	seen    pulse
	read    time.Time
	reading bool
	// fault is why the screen may be out of date.
	fault string

	flash   span
	flashed time.Time
}

// change is a command's answer.
type change func(*model) tea.Cmd

type tick struct{}

// pulse is cheap to read, and differs whenever a task has moved.
type pulse struct {
	event            int64
	running, stopped bool
}

func newModel(ctx context.Context, service *app.Service, own *ownWork) *model {
	return &model{ctx: ctx, service: service, own: own, now: time.Now, width: 80, height: 24, lists: lists{focus: stopped, folds: map[node]bool{}}}
}

func nextTick() tea.Cmd { return tea.Tick(tickEvery, func(time.Time) tea.Msg { return tick{} }) }

func (m *model) Init() tea.Cmd { return tea.Batch(m.refresh(), nextTick()) }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tick:
		if warning := m.own.takeWarning(); warning != "" {
			m.say(yellow, warning)
		}
		return m, tea.Batch(m.refresh(), nextTick())
	case change:
		return m, msg(m)
	case tea.KeyPressMsg:
		return m, m.press(msg)
	case tea.PasteMsg:
		if m.prompt != nil && m.prompt.box != nil {
			m.prompt.box.insert(msg.Content)
		}
	}
	return m, nil
}

func (m *model) say(s style, text string) { m.flash, m.flashed = s.of(text), m.now() }

// background runs a job off the screen's goroutine. While the configuration has a fault, the last sound one serves.
func (m *model) background(job func(context.Context, *app.App) change) tea.Cmd {
	return func() tea.Msg {
		a, _ := m.service.App()
		return job(m.ctx, a)
	}
}

// refresh reads the board again if anything has moved.
func (m *model) refresh() tea.Cmd {
	if m.reading {
		return nil
	}
	m.reading = true
	seen, due := m.seen, m.now().Sub(m.read) > staleAfter
	return func() tea.Msg {
		a, fault := m.service.App()
		event, err := a.Ledger.LastEvent(m.ctx)
		now := pulse{event, a.Running(), a.Stopped()}
		var board app.Board
		if due = due || now != seen; due && err == nil {
			board, err = a.Board(m.ctx)
		}
		return change(func(m *model) tea.Cmd {
			if m.reading, m.fault = false, ""; err != nil {
				m.fault = err.Error()
			} else if fault != nil {
				m.fault = fault.Error()
			}
			if err != nil || !due {
				return nil
			}
			m.seen, m.read = now, m.now()
			m.lists.show(board)
			return tea.Batch(m.readGlimpse(), m.refreshPage())
		})
	}
}

func (m *model) readGlimpse() tea.Cmd {
	id := m.lists.selected().task
	if id == 0 {
		return nil
	}
	return m.background(func(ctx context.Context, a *app.App) change {
		detail, err := a.Show(ctx, id)
		return func(m *model) tea.Cmd {
			if err == nil && m.lists.selected().task == id {
				m.glimpse = detail
			}
			return nil
		}
	})
}

// withRecord reads a task and its diff. The diff of the record that it has is used again, if that is still the one.
func (m *model) withRecord(id task.ID, has record, use func(*model, record)) tea.Cmd {
	return m.background(func(ctx context.Context, a *app.App) change {
		detail, err := a.Show(ctx, id)
		r := record{Detail: detail, files: has.files}
		if err == nil && (has.trouble != "" || diffKey(has.Task) != diffKey(detail.Task)) {
			diff, err := a.Diff(ctx, detail.Task)
			if r.files = patch.Parse(diff); err != nil {
				r.trouble = err.Error()
			}
		}
		return func(m *model) tea.Cmd {
			if err != nil {
				m.say(red, err.Error())
			} else {
				use(m, r)
			}
			return nil
		}
	})
}

func (m *model) refreshPage() tea.Cmd {
	p := m.page
	if p == nil || p.ID == 0 {
		return nil
	}
	return m.withRecord(p.ID, p.record, func(m *model, r record) {
		if p.OnOffer(m.now()) && r.Offer != p.Offer {
			p.outdated = true
		} else if len(r.Timeline) != len(p.Timeline) || len(r.Calls) != len(p.Calls) || r.trouble != p.trouble {
			p.record, p.laidFor = r, 0
		}
	})
}

package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"pawl/pkg/plain"
)

// far is further than any list is long.
const far = 1 << 30

// prompt takes the keys until it is answered: with text if it has a box, and otherwise with y.
type prompt struct {
	question string
	box      *editor
	accept   func() tea.Cmd
}

func (m *model) confirm(question string, accept func() tea.Cmd) tea.Cmd {
	m.prompt = &prompt{question: question, accept: accept}
	return nil
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	m.flash, m.lists.moved = span{}, true
	if m.prompt != nil {
		return m.answer(key)
	}
	if by, ok := m.distance(name); ok {
		return m.scroll(by)
	}
	switch name {
	case "ctrl+c":
		return m.quit()
	case "?":
		m.page = &page{}
	case "i":
		m.askIdea()
	case "s":
		return m.stopOrResume()
	case "r":
		return m.retry()
	case "p":
		return m.replan()
	case "c":
		return m.cancel()
	case "a", "x":
		return m.decide(name == "a")
	default:
		if m.page != nil {
			return m.pressOnPage(name)
		}
		return m.pressOnLists(name)
	}
	return nil
}

func (m *model) distance(name string) (int, bool) {
	screen := max(m.height-5, 2)
	by, ok := map[string]int{
		"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -screen, "pgdown": screen, "home": -far, "g": -far, "end": far, "G": far,
	}[name]
	if name == "space" && m.page != nil {
		return screen, true
	}
	return by, ok
}

func (m *model) scroll(by int) tea.Cmd {
	if m.page != nil {
		m.page.top = max(min(m.page.top+by, len(m.page.rows)), 0)
		return nil
	}
	m.lists.move(by)
	return m.readGlimpse()
}

func (m *model) answer(key tea.KeyPressMsg) tea.Cmd {
	p, name := m.prompt, key.String()
	by, scrolls := m.distance(name)
	switch {
	case p.box == nil && scrolls && m.page != nil:
		return m.scroll(by)
	case p.box == nil && (name == "y" || name == "Y"), p.box != nil && name == "enter":
		m.prompt = nil
		return p.accept()
	case p.box == nil, name == "esc", name == "ctrl+c":
		m.prompt = nil
	default:
		p.box.press(key)
	}
	return nil
}

func (m *model) pressOnLists(name string) tea.Cmd {
	selected := m.lists.selected()
	switch name {
	case "q":
		return m.quit()
	case "tab":
		m.lists.cycle(1)
	case "shift+tab":
		m.lists.cycle(-1)
	case "left", "h":
		m.lists.setFold(false)
	case "right", "l":
		m.lists.setFold(true)
	case "enter", "space":
		if !selected.folds() {
			return m.open(recordTab, nil)
		}
		m.lists.setFold(!m.lists.folds[selected.node])
	case "d":
		return m.open(diffTab, nil)
	}
	return m.readGlimpse()
}

func (m *model) pressOnPage(name string) tea.Cmd {
	p := m.page
	switch name {
	case "q", "esc":
		m.page = nil
	case "enter":
		if p.outdated {
			return m.open(p.tab, nil)
		}
	case "tab", "shift+tab", "d", "left", "right", "h", "l":
		p.tab, p.top, p.laidFor = diffTab-p.tab, 0, 0
	case "n", "N":
		p.jump(name == "n")
	}
	return nil
}

// subject is what a key acts on.
func (m *model) subject() node {
	if m.page != nil {
		return node{task: m.page.ID}
	}
	return m.lists.selected().node
}

// open shows the subject on a page, and then goes on with next, if there is one.
func (m *model) open(tab tab, next func()) tea.Cmd {
	subject := m.subject()
	if subject.task == 0 {
		return nil
	}
	return m.withRecord(subject.task, record{}, func(m *model, r record) {
		if m.prompt != nil || m.subject() != subject {
			return // the user has moved on
		}
		if m.page = (&page{record: r, tab: tab}); next != nil {
			next()
		}
	})
}

func (m *model) quit() tea.Cmd {
	if n := m.own.count(); n > 0 {
		return m.confirm(fmt.Sprintf("This window is running %s, which would wait for the next run. Quit?", plain.Count(n, "task")), func() tea.Cmd { return tea.Quit })
	}
	return tea.Quit
}

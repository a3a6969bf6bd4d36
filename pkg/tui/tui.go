// Package tui is the full-screen front end. It parses keys and shows; every rule is in package app.
//
// It does without lipgloss, and so without bubbles: merely importing lipgloss reads terminfo and, inside tmux,
// starts `tmux info`, which every other command would pay for.
package tui

import (
	"context"
	"errors"
	"sync"

	tea "charm.land/bubbletea/v2"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/task"
)

// Run takes over the terminal until the user quits or the context ends.
func Run(ctx context.Context, home config.Home) error {
	own := &ownWork{running: map[task.ID]bool{}}
	service, err := app.NewService(ctx, home, own)
	if err != nil {
		return err
	}
	_, err = tea.NewProgram(newModel(ctx, service, own), tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(30)).Run()
	if ctx.Err() != nil {
		err = nil
	}
	return errors.Join(err, service.Close())
}

// ownWork follows what this process is running, which ends when the user quits.
type ownWork struct {
	mu      sync.Mutex
	running map[task.ID]bool
	warning string
}

func (w *ownWork) Event(e task.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if e.State != task.Running {
		delete(w.running, e.Task)
	} else if e.Kind == task.EventState {
		w.running[e.Task] = true
	}
}

func (w *ownWork) Notice(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.warning = text
}

func (w *ownWork) count() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.running)
}

// takeWarning returns the latest warning, once.
func (w *ownWork) takeWarning() (text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	text, w.warning = w.warning, ""
	return text
}

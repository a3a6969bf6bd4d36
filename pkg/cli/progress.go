package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"pawl/pkg/app"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// progress prints what happens as plain lines. On a terminal it also keeps the running tasks in view below them.
type progress struct {
	out *os.File

	mu sync.Mutex
	// source is set while a command reports its progress.
	source *app.App
	footer []string
	// held gathers the lines while a person is being asked something.
	held *strings.Builder
}

func newProgress(out *os.File) *progress { return &progress{out: out} }

// follow reports progress until the returned function is called.
func (p *progress) follow(ctx context.Context, source *app.App) (stop func()) {
	p.mu.Lock()
	p.source = source
	p.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	var drawing sync.WaitGroup
	if styled(p.out) {
		drawing.Go(func() { p.keepDrawing(ctx, source) })
	}
	return func() {
		cancel()
		drawing.Wait()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.source = nil
		p.draw("", nil)
	}
}

// Event prints a step or a change of state.
func (p *progress) Event(e task.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.source == nil || e.Kind == task.EventNote || e.Kind == task.EventState && e.State.Waiting() && !e.Reason.Outside() {
		return
	}
	text := e.Describe()
	if e.Kind == task.EventState && e.State == task.Running {
		t, _ := p.source.Ledger.Task(context.Background(), e.Task)
		text = "started: " + t.Repo + ": " + t.Title
	}
	p.draw(fmt.Sprintf("%s %-4s %s\n", e.At.Local().Format(time.TimeOnly), e.Task, plain.Clip(plain.FirstLine(text), 200)), p.footer)
}

// Notice prints something that concerns no one task.
func (p *progress) Notice(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.draw(time.Now().Format(time.TimeOnly)+" "+plain.Line(text)+"\n", p.footer)
}

// Problem prints a failure that does not end the command.
func (p *progress) Problem(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.draw("pawl: "+plain.Text(text)+"\n", p.footer)
}

func (p *progress) keepDrawing(ctx context.Context, source *app.App) {
	frames := []rune(`|/-\`)
	for frame := 0; ; frame++ {
		select {
		case <-ctx.Done():
			return
		case <-time.After(200 * time.Millisecond):
		}
		lanes, _ := source.Lanes(ctx)
		width, height, err := term.GetSize(int(p.out.Fd()))
		if err != nil || width == 0 {
			width, height = 80, 24
		}
		spinner := string(frames[frame%len(frames)])
		footer := []string{spinner + " working"}
		if len(lanes) > 0 {
			footer = nil
		}
		for _, lane := range lanes[:min(len(lanes), max(height-2, 1))] {
			line := fmt.Sprintf("%s %-4s %-9s %5s  %s: %s", spinner, lane.ID, lane.Step, time.Since(lane.Updated).Truncate(time.Second), lane.Repo, plain.Line(lane.Title))
			footer = append(footer, ansi.Truncate(line, width-1, "…"))
		}
		p.mu.Lock()
		p.draw("", footer)
		p.mu.Unlock()
	}
}

// draw replaces the footer with some text, and a new footer below it.
func (p *progress) draw(text string, footer []string) {
	if p.held != nil {
		p.held.WriteString(text)
		return
	}
	if len(p.footer) > 0 {
		text = ansi.CursorUp(len(p.footer)) + "\r" + ansi.EraseScreenBelow + text
	}
	for _, line := range footer {
		text += line + "\n"
	}
	p.footer = footer
	_, _ = p.out.WriteString(text)
}

// styled reports whether a stream is a terminal that takes colour and cursor movement.
func styled(stream *os.File) bool {
	return term.IsTerminal(int(stream.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(stream)
}

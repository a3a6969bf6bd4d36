package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"pawl/pkg/app"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

const (
	askPoll = 50 * time.Millisecond
	// A line that ends this soon after a call is shown was typed for something else.
	typedAhead = 300 * time.Millisecond
)

func superviseFlags() []cli.Flag {
	return []cli.Flag{
		boolFlag("supervise", "have each command and edit wait until you allow or deny it"),
		boolFlag("supervise-commands", "like --supervise, but edits in the workspace run freely"),
	}
}

func (c *call) supervision() task.Supervision {
	switch {
	case c.flags.Bool("supervise"):
		return task.SuperviseAll
	case c.flags.Bool("supervise-commands"):
		return task.SuperviseCommands
	}
	return ""
}

// atTerminal reports whether a person can be shown something, and answer.
func atTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

// typedLines is closed at the end of the input.
var typedLines = sync.OnceValue(func() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for input := bufio.NewScanner(os.Stdin); input.Scan(); {
			lines <- strings.TrimSpace(input.Text())
		}
	}()
	return lines
})

// supervise asks at the terminal about each call of a task, until the returned function is called.
func (c *call) supervise(id task.ID) (stop func()) {
	ctx, cancel := context.WithCancel(c.ctx)
	var asking sync.WaitGroup
	if t, _ := c.app.Ledger.Task(ctx, id); t.Work.Request.Supervise != "" && atTerminal() {
		asking.Go(func() {
			for ctx.Err() == nil {
				if p := c.waitingCall(ctx, id); p == nil {
					time.Sleep(askPoll)
				} else if err := c.askAbout(ctx, id, p); errors.Is(err, errNoInput) {
					return
				} else if err != nil {
					c.progress.Problem(err.Error())
				}
			}
		})
	}
	return func() {
		cancel()
		asking.Wait()
	}
}

func (c *call) waitingCall(ctx context.Context, id task.ID) *task.PendingCall {
	if t, err := c.app.Ledger.Task(ctx, id); err == nil && t.Asking() != nil && c.app.Running() {
		return t.Asking()
	}
	return nil
}

var errNoInput = errors.New("the input has ended, so the call still waits")

// askAbout shows a call whole, and passes on the person's answer unless one comes first from elsewhere.
func (c *call) askAbout(ctx context.Context, id task.ID, p *task.PendingCall) error {
	prompt := "Allow it? [y]es, or [n]o and why: "
	if p.Kind == task.ToolQuestion {
		prompt = "Your answer, or - to let it decide: "
	}
	defer c.progress.hold()()
	tell := func(text string) { _, _ = os.Stderr.WriteString(plain.Text(text)) }
	tell(fmt.Sprintf("\n%s: %s\n\n%s\n\n%s\n%s", id, p.Headline(), plain.Indent(p.Text, "  | "), p.Deadline(), prompt))
	for shown := time.Now(); ; {
		select {
		case line, open := <-typedLines():
			if !open {
				return errNoInput
			}
			if choice, understood := readChoice(p, line); understood && time.Since(shown) > typedAhead {
				decided, err := c.app.Decide(ctx, id, choice)
				if err == nil {
					tell(decided.Describe() + "\n")
				}
				return err
			}
			tell(prompt)
		case <-time.After(askPoll):
			if now := c.waitingCall(ctx, id); ctx.Err() != nil || now == nil || now.Offer != p.Offer {
				tell(fmt.Sprintf("\nIt waits no longer; `pawl show %s` says why.\n", id))
				return nil
			}
		}
	}
}

func readChoice(p *task.PendingCall, line string) (choice app.Choice, understood bool) {
	choice.Offer = p.Offer
	if p.Kind == task.ToolQuestion {
		if choice.Approve = line != "-"; choice.Approve {
			choice.Why = line
		}
		return choice, line != ""
	}
	word, why, _ := strings.Cut(line, " ")
	switch strings.ToLower(strings.TrimRight(word, ",.:")) {
	case "y", "yes":
		choice.Approve = true
		return choice, why == ""
	case "n", "no":
		choice.Why = why
		return choice, true
	}
	return choice, false
}

// showUnseen follows an approval that named no offer.
func (c *call) showUnseen(id task.ID) error {
	p := c.waitingCall(c.ctx, id)
	switch {
	case p == nil:
		return app.ErrStale
	case atTerminal():
		return cmp.Or(c.askAbout(c.ctx, id, p), c.ctx.Err())
	}
	c.printf("%s: %s\n\n%s\n\n%s\n", id, p.Headline(), plain.Indent(p.Text, "  | "), p.Deadline())
	return errors.New("nothing was allowed yet; having read it, answer with one of:\n" + plain.Indent(p.Commands(id), "  "))
}

// hold takes the footer away and keeps back all lines, so that a question stays last on the screen.
func (p *progress) hold() (release func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.draw("", nil)
	p.held = &strings.Builder{}
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		text := p.held.String()
		p.held = nil
		p.draw(text, nil)
	}
}

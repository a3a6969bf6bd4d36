package agent

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"pawl/pkg/task"
)

const (
	// mostTurns bounds the times that one call goes on after a denial or a question.
	mostTurns = 100
	// maxShown is the longest tool call that a person is asked to read.
	maxShown = 256 << 10

	questionMark   = "QUESTION:"
	supervisedNote = "\n\nThis task is supervised. Its owner is there to allow or deny your tool calls; do not try to get around a denial. " +
		"To ask them something, end your message with a line that starts with " + questionMark + " and wait for the answer.\n"
)

var errEndless = fmt.Errorf("had not finished after %d denials and questions", mostTurns)

// Supervisor is a person who rules on an implementer's tool calls.
type Supervisor struct {
	Mode task.Supervision
	// Ask waits for a ruling, or denies once the context ends. It is never called concurrently.
	Ask func(context.Context, task.ToolCall) task.Ruling
}

// Talker is a Reader that also writes to its CLI, which then waits for a ruling on each tool call.
// Open and Turn run beside the Reader's methods, and reach the Session only through Dialogue.Locked.
type Talker interface {
	Reader
	// Open starts or takes up the conversation.
	Open(ctx context.Context) error
	// Turn sends a prompt, and waits until the model has ended its turn.
	Turn(ctx context.Context, prompt string) error
}

// Dialogue is a supervised call, as a Talker sees it.
type Dialogue struct {
	Call
	// Input is the CLI's stdin. Write whole lines.
	Input io.WriteCloser

	session *Session
	// waiting is set while the person is being asked.
	waiting atomic.Bool

	// asking guards over and denials.
	asking  sync.Mutex
	over    bool // the call has ended, or is about to
	denials int
	// untold holds the denials of which the model has yet to hear. The session's lock guards it.
	untold []string
}

// Locked runs a function that uses the Session.
func (d *Dialogue) Locked(use func()) {
	d.session.mu.Lock()
	defer d.session.mu.Unlock()
	use()
}

// Rule decides on a tool call that touches the given paths, and asks the person where the mode says so.
func (d *Dialogue) Rule(ctx context.Context, call task.ToolCall, paths ...string) task.Ruling {
	harmless := call.Kind == task.ToolRead || call.Kind == task.ToolEdit && d.Supervisor.Mode == task.SuperviseCommands
	if harmless && len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return !inWorkspace(d.Dir, path) }) {
		return task.Ruling{Allowed: true}
	}
	if len(call.Text) > maxShown {
		return task.Ruling{Reply: "It is too long for a person to read. Do it in smaller steps."}
	}
	if len(paths) > 0 && (call.Kind == task.ToolRead || call.Kind == task.ToolEdit) {
		call.Subject = shortPaths(d.Dir, paths)
	}
	d.asking.Lock()
	defer d.asking.Unlock()
	if d.over {
		return task.Ruling{}
	}
	d.waiting.Store(true)
	defer d.waiting.Store(false)
	ruling := d.Supervisor.Ask(ctx, call)
	if !ruling.Allowed {
		if d.denials++; d.denials == mostTurns {
			d.over = true
			d.Locked(func() { d.session.Fail(Fault{Failure: Crashed, Message: errEndless.Error()}) })
		}
	}
	return ruling
}

// Denial words a denial for the model.
func Denial(call task.ToolCall, ruling task.Ruling) string {
	if call.Kind == task.ToolQuestion {
		return strings.TrimSpace("The owner will not answer that, so decide for yourself. " + ruling.Reply)
	}
	return strings.TrimSpace(fmt.Sprintf("This was denied, and has not been done: %s %s. %s", call.Kind, clip(call.Subject, maxDeniedLength), ruling.Reply))
}

// TellLater has the call go on after this turn, with word of a denial.
func (d *Dialogue) TellLater(denial string) {
	d.Locked(func() { d.untold = append(d.untold, denial) })
}

// inWorkspace leaves out .git, whose settings would turn a harmless git command into any other.
func inWorkspace(dir, path string) bool {
	if slices.Contains(strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' }), "..") || strings.HasPrefix(path, "~") {
		return false // after a link, ".." is not what it seems
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	rest, err := filepath.Rel(resolved(dir), resolved(path))
	return err == nil && filepath.IsLocal(rest) && !slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(rest)), "/"), ".git")
}

// resolved follows the links in as much of a path as exists. It is empty for a link that leads nowhere.
func resolved(path string) string {
	if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
		target, _ := filepath.EvalSymlinks(path)
		return target
	}
	if parent := resolved(filepath.Dir(path)); parent != "" {
		return filepath.Join(parent, filepath.Base(path))
	}
	return ""
}

// converse takes the call through its turns. Closing the input then tells the CLI to exit.
func (d *Dialogue) converse(ctx context.Context, talker Talker) {
	defer d.Input.Close()
	err := talker.Open(ctx)
	for turn, prompt := 1, d.Prompt+supervisedNote; err == nil; turn++ {
		if err = talker.Turn(ctx, prompt); err != nil {
			break
		}
		if prompt = d.nextPrompt(ctx); prompt == "" {
			return
		}
		if turn == mostTurns {
			err = errEndless
		}
	}
	if ctx.Err() == nil {
		d.Locked(func() { d.session.Fail(Fault{Failure: Crashed, Message: err.Error()}) })
	}
}

// nextPrompt returns what the model must hear after its turn, or else finishes the call.
func (d *Dialogue) nextPrompt(ctx context.Context) string {
	var news []string
	var question string
	d.Locked(func() {
		if d.session.fatal != nil {
			return
		}
		if news, d.untold, question = d.untold, nil, questionIn(d.session.answer.String()); news == nil && question == "" {
			d.session.Finish()
		}
	})
	if question != "" {
		call := task.ToolCall{Kind: task.ToolQuestion, Subject: question, Text: question}
		if ruling := d.Rule(ctx, call); ruling.Allowed {
			news = append(news, "The owner answers: "+ruling.Reply)
		} else {
			news = append(news, Denial(call, ruling))
		}
	}
	if news == nil {
		return ""
	}
	return strings.Join(news, "\n") + "\nGo on with the task. If it cannot be done, say CANNOT_DO: and why."
}

// questionIn returns what follows the last line that starts with the mark, which models like to put in bold.
func questionIn(answer string) (question string) {
	rest := answer
	for line := range strings.Lines(answer) {
		if strings.HasPrefix(strings.TrimLeft(line, "*# \t"), questionMark) {
			_, question, _ = strings.Cut(rest, questionMark)
		}
		rest = rest[len(line):]
	}
	return strings.TrimSpace(strings.TrimLeft(question, "*"))
}

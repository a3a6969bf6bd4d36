package telegram

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

const (
	// staleAfter is the age from which a message is asked about before it changes anything. Telegram keeps one for a day.
	staleAfter = 10 * time.Minute
	// confirmTag marks the buttons of that question. Their offer is the message's date.
	confirmTag = "run"
)

// request is one thing that an allowed user asked for.
type request struct {
	ctx  context.Context
	app  *app.App
	chat *chat
	// fault is what is wrong with the configuration, if anything is.
	fault error

	// message is what was asked, and command and args are its text as parsed.
	message ledger.ChatCommand
	command command
	args    string
}

func (b *chatBot) newRequest(ctx context.Context, user int64) request {
	a, fault := b.service.App()
	return request{ctx: ctx, app: a, chat: b.chatWith(ctx, user), fault: fault}
}

// saying fills in the message of an update.
func (r request) saying(update int64, text string, written time.Time) request {
	r.message = ledger.ChatCommand{Bot: r.chat.bot.api.ID(), ID: update, Sender: r.chat.id, Written: written, Text: text}
	r.command, r.args = parse(text, r.app.Config)
	return r
}

func (r request) takeMessage(interrupted, forwarded bool) {
	var doubt string
	switch age := time.Since(r.message.Written); {
	case !r.command.changes(r.args):
	case interrupted:
		doubt = "Pawl was stopped while it handled this, so it may have been done already; /tasks or /git shows."
	case age > staleAfter:
		doubt = fmt.Sprintf("You sent this %s ago, and it has only now arrived.", strings.TrimSuffix(age.Round(time.Minute).String(), "0s"))
	case forwarded:
		doubt = "This was forwarded."
	}
	if doubt == "" {
		r.carryOut()
		return
	}
	if err := r.app.Ledger.KeepUpdate(r.ctx, r.message.ChatUpdate, r.message.Text); err != nil {
		r.complain(err)
		return
	}
	yes := button{tag: confirmTag, yes: true, id: r.message.ID, offer: strconv.FormatInt(r.message.Written.Unix(), 10)}
	r.chat.say(note{text: plain.Paragraphs(doubt+" Run it now?", r.message.Text), buttons: yes.pair("Run it", "Forget it")})
}

func (r request) confirmed(b button, message int) (string, error) {
	text, err := r.app.Ledger.TakeUpdate(r.ctx, ledger.ChatUpdate{Bot: r.chat.bot.api.ID(), ID: b.id})
	if err != nil {
		return "", err
	} else if text == "" {
		return "", errors.New("that was already answered, or is too old; send it again if you want it run")
	}
	said := "Forgotten"
	if b.yes {
		said = "Confirmed"
	}
	r.chat.queue(func(ctx context.Context) error {
		_, err := r.chat.replace(ctx, message, note{text: said + ": " + plain.Clip(text, 1000)})
		return err
	})
	if date, _ := strconv.ParseInt(b.offer, 10, 64); b.yes {
		r.saying(b.id, text, time.Unix(date, 0)).carryOut()
	}
	return said, nil
}

func (r request) carryOut() {
	switch {
	case r.fault != nil && r.command.changes(r.args) && !r.command.always:
		r.complain(r.fault)
	case r.command.slow:
		r.complain(r.enqueue())
	default:
		r.complain(r.command.run(r))
	}
}

func (r request) complain(err error) {
	if err != nil {
		r.chat.say(note{text: complaint(err)})
	}
}

func complaint(err error) string { return forChat(err.Error()) }

// reply says the text, unless there is an error to return in its place.
func (r request) reply(text string, err error) error {
	if err == nil {
		r.chat.say(note{text: text})
	}
	return err
}

// follow gives a task a progress message in this chat, and has it taken up.
func (r request) follow(id task.ID) error {
	r.chat.bot.service.Kick()
	err := r.app.Ledger.WantPost(r.ctx, r.chat.post(progressKind, id))
	r.chat.queue(func(context.Context) error {
		r.chat.stir()
		return nil
	})
	return err
}

func (r request) misused() error {
	return app.Usagef("Write it as /%s %s", r.command.name, r.command.usage)
}

// taskAnd reads arguments that start with a task's id.
func (r request) taskAnd() (id task.ID, rest string, err error) {
	word, rest := firstWord(r.args)
	if id, err = task.ParseID(word); err != nil {
		err = r.misused()
	}
	return id, rest, err
}

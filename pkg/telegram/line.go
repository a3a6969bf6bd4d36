package telegram

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
)

// patience is how many times a message is tried. With the backoff, that is about five minutes.
const patience = 10

// note is a message in plain text: with no parse mode, nothing in it is markup.
type note struct {
	text    string
	buttons []models.InlineKeyboardButton
	// quiet makes no sound on the phone.
	quiet bool
}

func (n note) keyboard() models.ReplyMarkup {
	if n.buttons == nil {
		return nil
	}
	return models.InlineKeyboardMarkup{InlineKeyboard: [][]models.InlineKeyboardButton{n.buttons}}
}

// noPreview keeps Telegram from fetching an address that an agent wrote.
var noPreview = &models.LinkPreviewOptions{IsDisabled: new(true)}

// line sends to a chat, one message a beat. It is for one goroutine.
type line struct {
	bot  *chatBot
	id   int64
	free time.Time
	// dated is the date of the last message sent, by Telegram's clock.
	dated time.Time
}

// lineTo waits a beat before its first message, since a process that has just ended may have sent one.
func (b *chatBot) lineTo(id int64) line { return line{bot: b, id: id, free: time.Now().Add(b.beat)} }

func (l *line) awaitTurn(ctx context.Context) bool { return sleep(ctx, time.Until(l.free)) }

// send returns the id of the last of the messages that the note became, which is the one with the buttons.
func (l *line) send(ctx context.Context, n note) (id int, err error) {
	pieces := split(l.bot.clean(n.text))
	for i := 0; i < len(pieces) && err == nil; i++ {
		params := &bot.SendMessageParams{ChatID: l.id, Text: pieces[i], LinkPreviewOptions: noPreview, DisableNotification: n.quiet || i > 0}
		if i == len(pieces)-1 {
			params.ReplyMarkup = n.keyboard()
		}
		err = l.try(ctx, func() error {
			sent, err := l.bot.api.SendMessage(ctx, params)
			if err == nil {
				id, l.dated = sent.ID, time.Unix(int64(sent.Date), 0)
			}
			return err
		})
	}
	return id, err
}

// edit replaces a message's text and buttons.
func (l *line) edit(ctx context.Context, id int, n note) error {
	params := &bot.EditMessageTextParams{
		ChatID: l.id, MessageID: id, Text: clip(l.bot.clean(n.text), messageLimit, "…"), LinkPreviewOptions: noPreview, ReplyMarkup: n.keyboard(),
	}
	return l.try(ctx, func() error {
		_, err := l.bot.api.EditMessageText(ctx, params)
		if err != nil && strings.Contains(err.Error(), "message is not modified") {
			return nil
		}
		return err
	})
}

func (l *line) try(ctx context.Context, call func() error) (err error) {
	for failures := 0; failures < patience && l.awaitTurn(ctx); failures++ {
		err = call()
		if l.free = time.Now().Add(l.bot.beat); err == nil || refused(err) {
			return err
		}
		l.free = time.Now().Add(backoff(err, failures, l.bot.beat))
	}
	return errors.Join(err, ctx.Err())
}

// refused reports whether trying again would get the same answer.
func refused(err error) bool {
	_, moved := errors.AsType[*bot.MigrateError](err)
	return moved || errors.Is(err, bot.ErrorBadRequest) || errors.Is(err, bot.ErrorForbidden) || errors.Is(err, bot.ErrorUnauthorized) || errors.Is(err, bot.ErrorNotFound)
}

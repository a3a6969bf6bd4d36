package telegram

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"pawl/pkg/ledger"
)

// poll sends an offset only to confirm the batch that it has just handled, and in a call that does not wait.
// So a kill loses no update, and one with a lower id than the last is never skipped.
func (b *chatBot) poll(ctx context.Context) error {
	var offset int64
	failures, accepted := 0, false
	for ctx.Err() == nil {
		wait, began := longPoll, time.Now()
		if offset != 0 || !accepted {
			wait = 0
		}
		updates, err := b.api.updates(ctx, offset, wait)
		news := false
		if err == nil && !accepted {
			err = b.takeUnended(ctx)
		}
		if offset = 0; err == nil {
			accepted = true
			offset, news, err = b.takeAll(ctx, updates)
		}
		switch {
		case ctx.Err() != nil:
		case errors.Is(err, bot.ErrorUnauthorized) && !accepted:
			return fmt.Errorf("the token in %s was refused by Telegram; get it again from @BotFather", b.app().Config.System.Telegram.TokenEnv)
		case err != nil:
			b.warn(pollTrouble(err))
			sleep(ctx, backoff(err, failures, b.beat))
			failures++
		case wait != 0 || news:
			// Only now, since a second poller lets a call that does not wait through.
			failures = 0
			b.warn("")
		}
		// A server that answers at once with nothing new is not asked again at once.
		if !news && (wait != 0 || len(updates) > 0) {
			sleep(ctx, b.beat/2-time.Since(began))
		}
	}
	return nil
}

func pollTrouble(err error) string {
	switch {
	case errors.Is(err, bot.ErrorConflict):
		return fmt.Sprintf("another program is polling with this token, or it has a webhook; end that, or give Pawl a bot of its own (%v)", err)
	case errors.Is(err, bot.ErrorUnauthorized):
		return "the token is no longer accepted; get a new one from @BotFather, and start `pawl serve` again"
	}
	return fmt.Sprintf("cannot get messages, and will try again: %v", err)
}

// takeAll returns the offset that confirms the updates, and whether any was new. After an error they all come again.
func (b *chatBot) takeAll(ctx context.Context, updates []models.Update) (offset int64, news bool, err error) {
	book := b.app().Ledger
	for _, update := range updates {
		key := ledger.ChatUpdate{Bot: b.api.ID(), ID: update.ID}
		sighting, err := book.BeginUpdate(ctx, key)
		if err == nil && sighting != ledger.Handled {
			b.take(ctx, update, sighting == ledger.Interrupted)
			// Work that a stop cut short stays begun, and is asked about after the restart.
			if news, err = true, ctx.Err(); err == nil {
				err = book.FinishUpdate(ctx, key)
			}
		}
		if err != nil {
			return 0, news, err
		}
		offset = update.ID + 1
	}
	return offset, news, nil
}

func (b *chatBot) take(ctx context.Context, update models.Update, interrupted bool) {
	if press := update.CallbackQuery; press != nil {
		b.takePress(ctx, press, interrupted)
	} else if m := update.Message; m != nil && m.From != nil && b.trusts(m.From.ID, m.Chat) {
		b.newRequest(ctx, m.From.ID).saying(update.ID, m.Text, time.Unix(int64(m.Date), 0)).takeMessage(interrupted, m.ForwardOrigin != nil)
	} else if m != nil {
		b.strangers.add(m)
	}
}

func (b *chatBot) trusts(user int64, in models.Chat) bool {
	return in.Type == models.ChatTypePrivate && in.ID == user && b.allows(user)
}

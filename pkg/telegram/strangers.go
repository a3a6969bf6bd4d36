package telegram

import (
	"context"
	"maps"
	"time"

	"github.com/go-telegram/bot/models"
)

const private = "This bot is private."

// strangers queues the messages of those who are not allowed. A flood of them is dropped, and holds up nobody else.
type strangers chan *models.Message

func newStrangers() strangers { return make(strangers, 32) }

func (s strangers) add(m *models.Message) {
	select {
	case s <- m:
	default:
	}
}

// turnAway answers one stranger a beat, and each at most once in a minute's worth.
func (b *chatBot) turnAway(ctx context.Context) {
	out, told := b.lineTo(0), map[int64]time.Time{}
	for {
		select {
		case <-ctx.Done():
			return
		case m := <-b.strangers:
			maps.DeleteFunc(told, func(_ int64, at time.Time) bool { return time.Since(at) > 60*b.beat })
			if _, lately := told[m.Chat.ID]; lately {
				continue
			}
			if m.Chat.Type == models.ChatTypePrivate {
				// This is also how the owner learns their own id.
				b.app().Log.Warn().Msgf("Telegram: user %d wrote to the bot, and is not in telegram.allowed_users", m.Chat.ID)
			}
			told[m.Chat.ID], out.id = time.Now(), m.Chat.ID
			_, _ = out.send(ctx, note{text: private})
		}
	}
}

package telegram

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"pawl/pkg/app"
	"pawl/pkg/task"
)

var errUnknownButton = errors.New("this button is not one of Pawl's")

// button is what a press says. It is all in the 64 bytes of callback data, so a button outlives a restart.
type button struct {
	// tag is an approvalKind's, or confirmTag.
	tag string
	yes bool
	// id is a task's, or for confirmTag an update's.
	id    int64
	offer string
}

func (b button) data() string { return fmt.Sprintf("%s:%t:%d:%s", b.tag, b.yes, b.id, b.offer) }

// parseButton refuses an empty offer, which would stand for whatever is on offer now.
func parseButton(data string) (b button, ok bool) {
	parts := strings.SplitN(data, ":", 4)
	if len(parts) < 4 {
		return b, false
	}
	b = button{tag: parts[0], yes: parts[1] == "true", offer: parts[3]}
	b.id, _ = strconv.ParseInt(parts[2], 10, 64)
	return b, b.offer != "" && b.data() == data
}

func (b *chatBot) takePress(ctx context.Context, press *models.CallbackQuery, interrupted bool) {
	var in models.Chat
	message := 0
	if m := press.Message.Message; m != nil {
		in, message = m.Chat, m.ID
	} else if m := press.Message.InaccessibleMessage; m != nil {
		in, message = m.Chat, m.MessageID
	}
	said := private
	if b.trusts(press.From.ID, in) {
		r := b.newRequest(ctx, press.From.ID)
		var err error
		if said, err = r.pressed(press.Data, message); err != nil {
			if said = complaint(err); interrupted {
				said = "Pawl was stopped while it handled that press. /tasks shows what came of it."
			}
			r.chat.say(note{text: said})
		}
	}
	// An answer that comes too late is refused, and only leaves the button spinning for a moment.
	answer := &bot.AnswerCallbackQueryParams{CallbackQueryID: press.ID, Text: clip(b.clean(said), toastLimit, "…")}
	b.working.Go(func() { _, _ = b.api.AnswerCallbackQuery(ctx, answer) })
}

// pressed is safe to repeat: a decision is made once, and a kept message is taken once.
func (r request) pressed(data string, message int) (string, error) {
	b, ok := parseButton(data)
	if ok && b.tag == confirmTag {
		return r.confirmed(b, message)
	}
	for _, kind := range approvalKinds() {
		if ok && kind.tag == b.tag {
			return r.decide(kind, task.ID(b.id), app.Choice{Approve: b.yes, Offer: b.offer})
		}
	}
	return "", errUnknownButton
}

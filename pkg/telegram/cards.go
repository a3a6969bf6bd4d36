package telegram

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-telegram/bot/models"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
)

// mostCards bounds a chat's open cards of one kind. Each answer makes room for the next.
const mostCards = 10

// nextCard finds a card whose question is no more, or else a question that has no card: whichever process raised it.
func (c *chat) nextCard(ctx context.Context, a *app.App, posts []ledger.Post) (errand, error) {
	for _, kind := range approvalKinds() {
		waiting, err := kind.waiting(ctx, a)
		if err != nil {
			return nil, err
		}
		cards := slices.DeleteFunc(slices.Clone(posts), func(p ledger.Post) bool { return p.Kind != kind.tag })
		for _, card := range cards {
			if !slices.ContainsFunc(waiting, func(q question) bool { return q.task == card.Task && q.offer == card.Shown }) {
				return func(ctx context.Context) error { return c.closeCard(ctx, a, card) }, nil
			}
		}
		for _, q := range waiting {
			if len(cards) < mostCards && !slices.ContainsFunc(cards, func(p ledger.Post) bool { return p.Task == q.task }) {
				return func(ctx context.Context) error { return c.showCard(ctx, a, kind, q) }, nil
			}
		}
	}
	return nil, nil
}

func (c *chat) showCard(ctx context.Context, a *app.App, kind approvalKind, q question) error {
	n, err := kind.card(ctx, c, a, q, button{tag: kind.tag, yes: true, id: int64(q.task), offer: q.offer})
	if errors.Is(err, app.ErrStale) {
		return nil
	} else if err != nil {
		return err
	}
	card := c.post(kind.tag, q.task)
	card.Shown = q.offer
	if card.Message, err = c.send(ctx, n); err != nil {
		return err
	}
	// Typed answers are dated by Telegram too, so this machine's clock has no say in which came first.
	// A date that is missing or absurd would let any old answer through.
	if time.Since(c.dated).Abs() > 24*time.Hour {
		return a.Ledger.SavePost(ctx, card)
	}
	return a.Ledger.SavePostAt(ctx, card, c.dated)
}

func candidateCard(ctx context.Context, c *chat, a *app.App, q question, yes button) (note, error) {
	text, err := describeCandidate(ctx, a, q)
	// Telegram holds a press for only 150 s, so there is also a way to type the answer.
	typed := fmt.Sprintf("\n\nOr type /approve %[1]s or /reject %[1]s WHY", q.task)
	text = clip(c.bot.clean(text), messageLimit-len(typed), fmt.Sprintf("\n[Cut here. /diff %s shows more.]", q.task))
	return note{text: text + typed, buttons: yes.pair("Approve", "Reject")}, err
}

// closeCard takes the buttons away.
func (c *chat) closeCard(ctx context.Context, a *app.App, card ledger.Post) error {
	t, err := a.Ledger.Task(ctx, card.Task)
	if err == nil {
		_, err = c.replace(ctx, card.Message, note{text: heading(t) + "\nThis is no longer waiting for an answer."})
	}
	if err != nil {
		return err
	}
	return a.Ledger.DropPost(ctx, card)
}

func (b button) pair(yes, no string) []models.InlineKeyboardButton {
	other := b
	other.yes = false
	return []models.InlineKeyboardButton{{Text: yes, CallbackData: b.data()}, {Text: no, CallbackData: other.data()}}
}

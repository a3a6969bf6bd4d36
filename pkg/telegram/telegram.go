// Package telegram is the chat front end. It polls the Bot API, parses and shows; every rule is in package app.
//
// One goroutine takes updates in order. Each chat has another, which alone sends to it: replies, and the edits
// that bring its posts (progress messages and approval cards) into line with the ledger. Each slow command has one too.
package telegram

import (
	"context"
	"slices"
	"sync"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/task"
)

// Enabled reports whether the user has begun to set the bot up: its token is there, or someone is allowed.
func Enabled(cfg *config.Config) bool {
	return cfg.System.Telegram.Token() != "" || len(cfg.System.Telegram.AllowedUsers) > 0
}

// Run serves the bot until the context ends, and then returns nil. It outlasts network trouble,
// and returns an error only at the start, for a token that is missing or refused.
func Run(ctx context.Context, service *app.Service) error { return run(ctx, service, time.Second) }

// run measures every wait of its own in beats. A chat gets at most one message in each.
func run(ctx context.Context, service *app.Service, beat time.Duration) error {
	b := &chatBot{service: service, beat: beat, chats: map[int64]*chat{}, queues: map[string]chan request{}, strangers: newStrangers()}
	a := b.app()
	var err error
	if b.api, err = newAPI(a.Config); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer b.working.Wait()
	defer stop()
	b.working.Go(func() { b.api.setMenu(ctx, commands()) })
	b.working.Go(func() { b.turnAway(ctx) })
	b.working.Go(func() { b.watchLedger(ctx) })
	return b.poll(ctx)
}

type chatBot struct {
	service   *app.Service
	api       *api
	beat      time.Duration
	strangers strangers
	working   sync.WaitGroup
	// queues, by the name of a slow command, is only for the goroutine that takes updates.
	queues map[string]chan request

	mu    sync.Mutex
	chats map[int64]*chat
	// warned is the last warning, which is not repeated until something has gone right.
	warned string
}

// app has the last sound configuration.
func (b *chatBot) app() *app.App {
	a, _ := b.service.App()
	return a
}

func (b *chatBot) allows(user int64) bool {
	return slices.Contains(b.app().Config.System.Telegram.AllowedUsers, int(user))
}

// warn takes "" to say that all is well again.
func (b *chatBot) warn(text string) {
	b.mu.Lock()
	isNew := text != b.warned
	b.warned = text
	b.mu.Unlock()
	if isNew && text != "" {
		b.app().Log.Warn().Msg("Telegram: " + b.api.hide(text))
	}
}

// chatWith returns the private chat with an allowed user, which has that user's id.
func (b *chatBot) chatWith(ctx context.Context, user int64) *chat {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.chats[user] == nil {
		c := &chat{line: b.lineTo(user), errands: make(chan errand, mostErrands), stirred: make(chan struct{}, 1)}
		b.chats[user] = c
		b.working.Go(func() { c.serve(ctx) })
	}
	return b.chats[user]
}

// watchLedger stirs the chats at each event of any process, and now and then for what leaves none, such as a killed run.
func (b *chatBot) watchLedger(ctx context.Context) {
	stir := func([]task.Event) error {
		for _, user := range b.app().Config.System.Telegram.AllowedUsers {
			b.chatWith(ctx, int64(user)).stir()
		}
		return nil
	}
	for ctx.Err() == nil {
		last, err := b.app().Ledger.LastEvent(ctx)
		_ = stir(nil)
		spell, cancel := context.WithTimeout(ctx, 10*b.beat)
		if err == nil {
			_ = b.service.Follow(spell, last, stir) // if the ledger fails, the chats say so
		}
		<-spell.Done()
		cancel()
	}
}

// sleep reports whether the context outlived it.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

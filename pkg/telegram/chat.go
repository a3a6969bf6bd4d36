package telegram

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-telegram/bot"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

const (
	// mostErrands bounds the replies that wait for one chat.
	mostErrands = 200
	// farewell is how long a message that is under way may take once the bot is stopping.
	farewell = 5 * time.Second
)

// errand is something to send.
type errand func(context.Context) error

// chat is the conversation with one allowed user.
type chat struct {
	line
	errands chan errand
	stirred chan struct{}
}

// stir has the chat's posts looked at again.
func (c *chat) stir() {
	select {
	case c.stirred <- struct{}{}:
	default:
	}
}

// queue never waits, so that a chat that is held back cannot hold up a /stop.
func (c *chat) queue(e errand) {
	select {
	case c.errands <- e:
	default:
		c.bot.warn(fmt.Sprintf("too many replies wait for user %d, so one was dropped", c.id))
	}
}

func (c *chat) say(n note) {
	c.queue(func(ctx context.Context) error {
		_, err := c.send(ctx, n)
		return err
	})
}

// serve puts replies before posts. It looks at the ledger only once it may send, so a post never says what is already old.
func (c *chat) serve(ctx context.Context) {
	// After a refusal, as from a user who has blocked the bot or never started it, posts wait a while or until they write.
	var hush time.Time
	// A stop between sending a post and saving it would have the next start send it again.
	sending, done := context.WithCancel(context.WithoutCancel(ctx))
	defer done()
	context.AfterFunc(ctx, func() { time.AfterFunc(farewell, done) })
	for c.awaitTurn(ctx) {
		stirred := c.stirred
		if len(c.errands) > 0 {
			stirred = nil
		}
		var err error
		select {
		case <-ctx.Done():
		case e := <-c.errands:
			hush, err = time.Time{}, e(sending)
		case <-stirred:
			if time.Now().After(hush) && c.bot.allows(c.id) {
				err = c.tend(sending)
			}
		}
		if err != nil && ctx.Err() == nil {
			c.bot.warn(fmt.Sprintf("cannot write to user %d: %v", c.id, err))
			if refused(err) {
				hush = time.Now().Add(300 * c.bot.beat)
			}
		}
	}
}

// tend makes the most pressing change to the chat's posts, and comes back for the next.
func (c *chat) tend(ctx context.Context) error {
	a := c.bot.app()
	posts, err := a.Ledger.Posts(ctx, c.bot.api.ID(), c.id)
	if err != nil {
		return err
	}
	for _, next := range []func(context.Context, *app.App, []ledger.Post) (errand, error){c.nextCard, c.nextProgress} {
		change, err := next(ctx, a, posts)
		if change != nil && err == nil {
			if err = change(ctx); err == nil {
				c.stir()
			}
		}
		if change != nil || err != nil {
			return err
		}
	}
	return nil
}

func (c *chat) post(kind string, id task.ID) ledger.Post {
	return ledger.Post{Bot: c.bot.api.ID(), Chat: c.id, Kind: kind, Task: id}
}

// replace edits a message if it is still there. The user may have deleted it.
func (c *chat) replace(ctx context.Context, id int, n note) (found bool, err error) {
	if id == 0 {
		return false, nil
	}
	if err = c.edit(ctx, id, n); errors.Is(err, bot.ErrorBadRequest) {
		return false, nil
	}
	return true, err
}

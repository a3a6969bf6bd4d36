package telegram

import (
	"context"
	"errors"
)

// mostQueued bounds the requests that wait for one slow command.
const mostQueued = 100

// enqueue has a slow command run after the earlier ones of its name. A remote that hangs thus holds up no /cancel.
func (r request) enqueue() error {
	b, name := r.chat.bot, r.command.name
	if b.queues[name] == nil {
		queue := make(chan request, mostQueued)
		b.queues[name] = queue
		b.working.Go(func() { workThrough(r.ctx, queue) })
	}
	if len(b.queues[name]) == mostQueued {
		return errors.New("too many of these are waiting; send it again later")
	}
	if r.command.changes(r.args) {
		if err := r.app.Ledger.BeginCommand(r.ctx, r.message); err != nil {
			return err
		}
	}
	b.queues[name] <- r
	return nil
}

func workThrough(ctx context.Context, queue <-chan request) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case r := <-queue:
			err := r.command.run(r)
			r.complain(err)
			// One that a stop cut short stays begun, and is asked about after the restart.
			if err == nil || ctx.Err() == nil {
				r.complain(r.app.Ledger.EndCommand(context.WithoutCancel(ctx), r.message.ChatUpdate))
			}
		}
	}
}

// takeUnended asks about the slow commands that the last process left, since Telegram will not send them again.
func (b *chatBot) takeUnended(ctx context.Context) error {
	unended, err := b.app().Ledger.UnendedCommands(ctx, b.api.ID())
	for _, c := range unended {
		if b.allows(c.Sender) {
			b.newRequest(ctx, c.Sender).saying(c.ID, c.Text, c.Written).takeMessage(true, false)
		}
	}
	return err
}

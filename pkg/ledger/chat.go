package ledger

import (
	"context"
	"time"

	"pawl/pkg/task"
)

// updateLife outlasts the day for which Telegram repeats an update, and ends before the week after which it may reuse the id.
const updateLife = 72 * time.Hour

// ChatUpdate names something that a chat bot received. Ids are not in order: they can start again lower.
type ChatUpdate struct{ Bot, ID int64 }

// Sighting is whether an update has been seen before.
type Sighting int

// The sightings.
const (
	FirstSight Sighting = iota
	// Interrupted means that a process began on it, and ended before it had finished.
	Interrupted
	Handled
)

// BeginUpdate records an update before anything is done about it.
func (l *Ledger) BeginUpdate(ctx context.Context, u ChatUpdate) (sighting Sighting, err error) {
	err = l.write(ctx, func(tx *txn) error {
		tx.exec("DELETE FROM chat_updates WHERE at < ?", tx.now.Add(-updateLife).UnixMilli())
		sighting, err = one[Sighting](ctx, tx, "SELECT iif(finished, ?, ?) FROM chat_updates WHERE bot = ? AND id = ?", Handled, Interrupted, u.Bot, u.ID)
		tx.exec("INSERT OR IGNORE INTO chat_updates (bot, id, at) VALUES (?, ?, ?)", u.Bot, u.ID, tx.now.UnixMilli())
		return err
	})
	return sighting, err
}

// FinishUpdate records that an update was dealt with.
func (l *Ledger) FinishUpdate(ctx context.Context, u ChatUpdate) error {
	return l.exec(ctx, "UPDATE chat_updates SET finished = 1 WHERE bot = ? AND id = ?", u.Bot, u.ID)
}

// KeepUpdate stores an update's message until its sender confirms it.
func (l *Ledger) KeepUpdate(ctx context.Context, u ChatUpdate, message string) error {
	return l.exec(ctx, "UPDATE chat_updates SET kept = ?, sender = 0 WHERE bot = ? AND id = ?", l.Redact(message), u.Bot, u.ID)
}

// TakeUpdate returns what KeepUpdate stored, once. After that it returns "".
func (l *Ledger) TakeUpdate(ctx context.Context, u ChatUpdate) (message string, err error) {
	err = l.write(ctx, func(tx *txn) error {
		message, err = one[string](ctx, tx, "SELECT kept FROM chat_updates WHERE bot = ? AND id = ? AND sender = 0", u.Bot, u.ID)
		tx.exec("UPDATE chat_updates SET kept = '' WHERE bot = ? AND id = ? AND sender = 0", u.Bot, u.ID)
		return err
	})
	return message, err
}

// ChatCommand is a message whose command goes on after its update is confirmed, when Telegram no longer repeats it.
type ChatCommand struct {
	ChatUpdate
	Sender  int64
	Written time.Time
	Text    string
}

// BeginCommand stores a command until EndCommand, or until KeepUpdate makes a question of it. Its update counts as handled.
func (l *Ledger) BeginCommand(ctx context.Context, c ChatCommand) error {
	return l.exec(ctx, "UPDATE chat_updates SET finished = 1, kept = ?, sender = ?, written = ? WHERE bot = ? AND id = ?",
		l.Redact(c.Text), c.Sender, c.Written.UnixMilli(), c.Bot, c.ID)
}

// EndCommand forgets a command.
func (l *Ledger) EndCommand(ctx context.Context, u ChatUpdate) error { return l.KeepUpdate(ctx, u, "") }

// UnendedCommands lists a bot's commands that were begun and not ended, the oldest first.
func (l *Ledger) UnendedCommands(ctx context.Context, bot int64) ([]ChatCommand, error) {
	return all(ctx, l.db, func(c *ChatCommand) []any { return []any{&c.Bot, &c.ID, &c.Sender, millis{&c.Written}, &c.Text} },
		"SELECT bot, id, sender, written, kept FROM chat_updates WHERE bot = ? AND sender <> 0 ORDER BY at, id", bot)
}

// Post is a chat message about a task, which a bot keeps true. A chat has one of each kind for a task.
type Post struct {
	Bot, Chat int64
	Kind      string
	Task      task.ID
	// Message is zero until it is sent. Shown stands for what it says, and At is since when.
	Message int
	Shown   string
	At      time.Time
}

// Posts lists a chat's posts, the one that has gone longest unchanged first.
func (l *Ledger) Posts(ctx context.Context, bot, chat int64) ([]Post, error) {
	return all(ctx, l.db, func(p *Post) []any {
		return []any{&p.Bot, &p.Chat, &p.Kind, &p.Task, &p.Message, &p.Shown, millis{&p.At}}
	},
		"SELECT bot, chat, kind, task, message, shown, at FROM chat_posts WHERE bot = ? AND chat = ? ORDER BY at, task", bot, chat)
}

// WantPost adds a post that is yet to be sent, unless the chat has it.
func (l *Ledger) WantPost(ctx context.Context, p Post) error {
	return l.exec(ctx, "INSERT OR IGNORE INTO chat_posts (bot, chat, kind, task) VALUES (?, ?, ?, ?)", p.Bot, p.Chat, p.Kind, p.Task)
}

// SavePost records what a post says from now on.
func (l *Ledger) SavePost(ctx context.Context, p Post) error { return l.SavePostAt(ctx, p, l.Now()) }

// SavePostAt is SavePost by another clock.
func (l *Ledger) SavePostAt(ctx context.Context, p Post, at time.Time) error {
	return l.exec(ctx, "INSERT OR REPLACE INTO chat_posts (bot, chat, kind, task, message, shown, at) VALUES (?, ?, ?, ?, ?, ?, ?)",
		p.Bot, p.Chat, p.Kind, p.Task, p.Message, p.Shown, at.UnixMilli())
}

// DropPost forgets a post that will not change again.
func (l *Ledger) DropPost(ctx context.Context, p Post) error {
	return l.exec(ctx, "DELETE FROM chat_posts WHERE bot = ? AND chat = ? AND kind = ? AND task = ?", p.Bot, p.Chat, p.Kind, p.Task)
}

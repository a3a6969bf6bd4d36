package ledger

import (
	"context"

	"pawl/pkg/task"
)

// PullState is what was last seen of a pull request.
type PullState string

// The states of a pull request. One that is intended may exist already, if the reply was lost.
const (
	PullIntended PullState = "intended"
	PullOpen     PullState = "open"
	PullMerged   PullState = "merged"
	PullClosed   PullState = "closed"
)

// Pull is a pull request. It is recorded before its branch is first pushed.
type Pull struct {
	ID int64 `json:"-"`
	// Stack names the milestone, or the direct task, whose commits it takes.
	Stack string `json:"-"`
	// GitHub is the repository, as owner/name.
	GitHub string `json:"github"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// BuildsOn is the number of an earlier milestone's pull request, whose commits this one holds too.
	BuildsOn int       `json:"builds_on,omitempty"`
	State    PullState `json:"state"`
	Number   int       `json:"number,omitempty"`
	URL      string    `json:"url,omitempty"`
}

const pullColumns = "pulls.id, stack, github, branch, base, builds_on, state, number, url"

func pullFields(p *Pull) []any {
	return []any{&p.ID, &p.Stack, &p.GitHub, &p.Branch, &p.Base, &p.BuildsOn, &p.State, &p.Number, &p.URL}
}

// LastPull returns a stack's newest pull request, or the zero Pull.
func (l *Ledger) LastPull(ctx context.Context, stack string) (Pull, error) {
	return first(ctx, l.db, pullFields, "SELECT "+pullColumns+" FROM pulls WHERE stack = ? ORDER BY id DESC LIMIT 1", stack)
}

// AddPull records the intent to open a pull request, and gives it its ID.
func (l *Ledger) AddPull(ctx context.Context, p Pull) (Pull, error) {
	p.State = PullIntended
	err := l.write(ctx, func(tx *txn) error {
		p.ID = tx.exec("INSERT INTO pulls (stack, github, branch, base, builds_on, state, number, url) VALUES (?, ?, ?, ?, ?, ?, 0, '')",
			p.Stack, p.GitHub, p.Branch, p.Base, p.BuildsOn, p.State)
		return nil
	})
	return p, err
}

// SetPull records what was seen of a pull request.
func (l *Ledger) SetPull(ctx context.Context, p Pull) error {
	return l.exec(ctx, "UPDATE pulls SET base = ?, builds_on = ?, state = ?, number = ?, url = ? WHERE id = ?", p.Base, p.BuildsOn, p.State, p.Number, p.URL, p.ID)
}

// Receipt says which pull request a task's commit went to, or was about to.
type Receipt struct {
	Pull
	Commit string `json:"commit"`
	Pushed bool   `json:"pushed"`
}

// Receipt returns a task's receipt, or nil.
func (l *Ledger) Receipt(ctx context.Context, id task.ID) (*Receipt, error) {
	found, err := all(ctx, l.db, func(r *Receipt) []any { return append(pullFields(&r.Pull), &r.Commit, &r.Pushed) },
		"SELECT "+pullColumns+", commit_id, pushed > 0 FROM receipts JOIN pulls ON pulls.id = pull WHERE task = ?", id)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// SetReceipt records a task's receipt, in place of any earlier one.
func (l *Ledger) SetReceipt(ctx context.Context, id task.ID, r Receipt) error {
	return l.exec(ctx, "INSERT OR REPLACE INTO receipts (task, pull, commit_id, pushed) VALUES (?, ?, ?, ? * ?)", id, r.ID, r.Commit, r.Pushed, l.Now().UnixMilli())
}

// Pushed lists, whole and in the order of their pushes, the tasks whose commits are on a pull request's branch.
func (l *Ledger) Pushed(ctx context.Context, pull int64) ([]task.Task, error) {
	return all(ctx, l.db, taskFields, "SELECT "+taskColumns+" FROM tasks JOIN (SELECT task, pushed FROM receipts WHERE pull = ? AND pushed) ON task = id ORDER BY pushed, id", pull)
}

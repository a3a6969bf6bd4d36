package ledger

import (
	"context"
	"errors"

	"pawl/pkg/task"
)

// PullState is what was last seen of a pull request.
type PullState string

// The states of a pull request. One that is intended may exist already, if the reply was lost.
// One that is abandoned is never opened, since its branch holds a commit that was given up.
const (
	PullIntended  PullState = "intended"
	PullOpen      PullState = "open"
	PullMerged    PullState = "merged"
	PullClosed    PullState = "closed"
	PullAbandoned PullState = "abandoned"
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

// LastPull returns a stack's newest pull request that was not abandoned, or the zero Pull.
func (l *Ledger) LastPull(ctx context.Context, stack string) (Pull, error) {
	return first(ctx, l.db, pullFields, "SELECT "+pullColumns+" FROM pulls WHERE stack = ? AND state != 'abandoned' ORDER BY id DESC LIMIT 1", stack)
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
	return l.exec(ctx, "UPDATE pulls SET base = ?, builds_on = ?, state = ?, number = ?, url = ? WHERE id = ? AND state != 'abandoned'",
		p.Base, p.BuildsOn, p.State, p.Number, p.URL, p.ID)
}

// Receipt says which pull request a task's commit went to, or was about to.
type Receipt struct {
	Pull
	Commit string `json:"commit"`
	Pushed bool   `json:"pushed"`
}

// Receipt returns a task's receipt, or nil.
func (l *Ledger) Receipt(ctx context.Context, id task.ID) (*Receipt, error) {
	return receiptOf(ctx, l.db, id)
}

// OwnsReceipt reports whether a task's receipt is for a candidate that is still on its way. The receipt is written
// before the candidate's Landing, and a new candidate has none, so an earlier one's receipt never counts for it.
func OwnsReceipt(t task.Task) bool {
	c := t.Work.Candidate
	return (t.State == task.Held || t.State == task.Running) && t.Work.Step != task.StepImplement && c != nil && c.Landing != ""
}

func receiptOf(ctx context.Context, q querier, id task.ID) (*Receipt, error) {
	found, err := all(ctx, q, func(r *Receipt) []any { return append(pullFields(&r.Pull), &r.Commit, &r.Pushed) },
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

// PullAddresses returns the address of the pull request of each task that was committed in a range of days, inclusive.
func (l *Ledger) PullAddresses(ctx context.Context, from, to task.Day) (map[task.ID]string, error) {
	type row struct {
		id  task.ID
		url string
	}
	addresses := map[task.ID]string{}
	return addresses, each(ctx, l.db, func(r *row) []any { return []any{&r.id, &r.url} }, func(r row) error {
		addresses[r.id] = r.url
		return nil
	}, `SELECT task, url FROM tasks JOIN receipts ON task = tasks.id JOIN pulls ON pulls.id = pull
		WHERE tasks.state = 'committed' AND day BETWEEN ? AND ?`, from, to)
}

// Unlanded lists, whole, the tasks that have a receipt for a pull request and are not committed.
func (l *Ledger) Unlanded(ctx context.Context, pull int64) ([]task.Task, error) {
	return all(ctx, l.db, taskFields, "SELECT "+taskColumns+" FROM tasks WHERE id IN (SELECT task FROM receipts WHERE pull = ?) AND state != 'committed' ORDER BY id", pull)
}

// Ties are what binds a task on GitHub.
type Ties struct {
	Receipt *Receipt
	// Successor is the task that has taken over its issue, or zero.
	Successor task.ID
}

// UpdateTied is Update for a change that depends on the task's ties, which it reads in the same transaction.
func (l *Ledger) UpdateTied(ctx context.Context, id task.ID, change func(*Edit, Ties) error) (saved task.Task, err error) {
	err = l.write(ctx, func(tx *txn) error {
		saved, err = tx.update(id, func(edit *Edit) error {
			receipt, receiptErr := receiptOf(tx.ctx, tx, id)
			successor, successorErr := successorOf(tx.ctx, tx, *edit.Task)
			if err := errors.Join(receiptErr, successorErr); err != nil {
				return err
			}
			return change(edit, Ties{Receipt: receipt, Successor: successor})
		})
		return err
	})
	return saved, err
}

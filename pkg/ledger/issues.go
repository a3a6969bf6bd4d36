package ledger

import (
	"context"
	"errors"
	"strings"

	"pawl/pkg/task"
)

// An issue is named as owner/name#number, in any letter case.

const issueKeyPrefix = "issue "

// IssueKey is the key of the idea that an issue is planned as.
func IssueKey(issue string) string { return issueKeyPrefix + strings.ToLower(issue) }

const (
	// tasksOfIssue takes the issue and its key.
	tasksOfIssue = `id IN (SELECT task FROM issue_tasks WHERE issue = ?1 UNION ALL SELECT t.id FROM ideas i JOIN epics e ON e.idea = i.id
		JOIN milestones m ON m.epic = e.id JOIN tasks t ON t.milestone = m.id WHERE i.key = ?2)`
	// stillCounts holds for work that is on its way, or that landed and was not taken back.
	stillCounts = `state NOT IN ('parked', 'blocked', 'dropped', 'cancelled') AND NOT undone
		AND NOT (state = 'committed' AND EXISTS (SELECT 1 FROM receipts JOIN pulls ON pulls.id = pull WHERE task = tasks.id AND pulls.state = 'closed'))`
)

// IssueTaken reports whether an issue was ever planned or made a task.
func (l *Ledger) IssueTaken(ctx context.Context, issue string) (bool, error) {
	return one[bool](ctx, l.db, "SELECT 1 FROM issue_tasks WHERE issue = ? UNION ALL SELECT 1 FROM ideas WHERE key = ? LIMIT 1", issue, IssueKey(issue))
}

// ErrIssueTaken refuses the plan of an issue that a person asked for while it was being planned.
var ErrIssueTaken = errors.New("the issue has been made a task meanwhile")

func (tx *txn) refuseTakenIssue(ideaKey string) error {
	issue, isIssue := strings.CutPrefix(ideaKey, issueKeyPrefix)
	if !isIssue {
		return nil
	}
	taken, err := one[bool](tx.ctx, tx, "SELECT 1 FROM issue_tasks WHERE issue = ?", issue)
	if taken {
		return ErrIssueTaken
	}
	return err
}

// UnendedPulls lists the pull requests that an issue's unlanded tasks may have left open.
func (l *Ledger) UnendedPulls(ctx context.Context, issue string) ([]Pull, error) {
	return all(ctx, l.db, pullFields, "SELECT DISTINCT "+pullColumns+` FROM pulls JOIN receipts ON pulls.id = pull
		WHERE pulls.state IN ('intended', 'open') AND task IN (SELECT id FROM tasks WHERE `+tasksOfIssue+" AND tasks.state != 'committed')", issue, IssueKey(issue))
}

// IssueTask returns the first of an issue's tasks that is alive or has landed. Its ID is zero if there is none.
func (l *Ledger) IssueTask(ctx context.Context, issue string) (task.Task, error) {
	return issueTask(ctx, l.db, issue)
}

func issueTask(ctx context.Context, q querier, issue string) (task.Task, error) {
	return first(ctx, q, taskFields, "SELECT "+taskColumns+" FROM tasks WHERE "+tasksOfIssue+" AND "+stillCounts+" ORDER BY id LIMIT 1", issue, IssueKey(issue))
}

// AddIssueTask is AddDirect for an issue, but returns its IssueTask instead if it has one.
// The new task replaces what is left of the earlier work, so that the issue is not done twice.
func (l *Ledger) AddIssueTask(ctx context.Context, issue string, t task.Task, notes ...string) (saved task.Task, added bool, err error) {
	err = l.write(ctx, func(tx *txn) error {
		if saved, err = issueTask(ctx, tx, issue); err != nil || saved.ID != 0 {
			return err
		}
		if saved, err = tx.addDirect(t, notes); err != nil {
			return err
		}
		added = true
		tx.supersede(issue, saved.ID)
		tx.exec("INSERT INTO issue_tasks (task, issue) VALUES (?, ?)", saved.ID, issue)
		return err
	})
	return saved, added, err
}

// supersede drops an issue's parked and blocked tasks, and closes the milestones of its plan that have no tasks yet.
func (tx *txn) supersede(issue string, by task.ID) {
	left, err := all(tx.ctx, tx, whole[task.ID], "SELECT id FROM tasks WHERE "+tasksOfIssue+" AND state IN ('parked', 'blocked') ORDER BY state, id DESC", issue, IssueKey(issue))
	tx.keep(err)
	tx.exec("UPDATE milestones SET decomposed = 1 WHERE epic IN (SELECT e.id FROM epics e JOIN ideas i ON i.id = e.idea WHERE i.key = ?)", IssueKey(issue))
	for _, id := range left {
		_, err := tx.update(id, func(e *Edit) error {
			e.Move(task.Dropped, task.Duplicate, "replaced by "+by.String()+" when the issue was asked for again")
			return nil
		})
		tx.keep(err)
	}
}

// MilestoneSuccessor returns the task that has taken over the issue that a milestone was planned from, or zero.
func (l *Ledger) MilestoneSuccessor(ctx context.Context, id task.MilestoneID) (task.ID, error) {
	return successorOf(ctx, l.db, task.Task{Milestone: id})
}

// successorOf returns the newest task that was made for t's issue after t, or zero.
func successorOf(ctx context.Context, q querier, t task.Task) (task.ID, error) {
	issue, err := issueOf(ctx, q, t)
	if err != nil || issue == "" {
		return 0, err
	}
	return one[task.ID](ctx, q, "SELECT task FROM issue_tasks WHERE issue = ? AND task > ? ORDER BY task DESC LIMIT 1", issue, t.ID)
}

// IssueOf returns the issue that a task was made or planned from, or "".
func (l *Ledger) IssueOf(ctx context.Context, t task.Task) (string, error) {
	return issueOf(ctx, l.db, t)
}

func issueOf(ctx context.Context, q querier, t task.Task) (string, error) {
	if t.Direct {
		return one[string](ctx, q, "SELECT issue FROM issue_tasks WHERE task = ?", t.ID)
	}
	key, err := one[string](ctx, q, "SELECT i.key FROM milestones m JOIN epics e ON e.id = m.epic JOIN ideas i ON i.id = e.idea WHERE m.id = ?", t.Milestone)
	if issue, ok := strings.CutPrefix(key, issueKeyPrefix); ok {
		return issue, err
	}
	return "", err
}

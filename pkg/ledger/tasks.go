package ledger

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pawl/pkg/task"
)

// ErrNotFound means that an id names nothing.
var ErrNotFound = errors.New("`pawl tasks` lists what there is")

const (
	summaryColumns = "id, repo, milestone, state, reason, attempts, direct, undone, cancelling, unbound, commit_id, updated, kind, est_lines, title, files, detail"
	taskColumns    = summaryColumns + ", instruction, work"
)

func summaryFields(t *task.Task) []any {
	return []any{
		&t.ID, &t.Repo, &t.Milestone, &t.State, &t.Reason, &t.Attempts, &t.Direct, &t.Undone, &t.Cancelling, &t.Unbound,
		&t.Commit, millis{&t.Updated}, &t.Kind, &t.EstLines, &t.Title, jsonColumn[[]string]{&t.Files}, &t.Detail,
	}
}

func taskFields(t *task.Task) []any {
	return append(summaryFields(t), &t.Instruction, jsonColumn[task.Work]{&t.Work})
}

// Task returns one task, whole.
func (l *Ledger) Task(ctx context.Context, id task.ID) (task.Task, error) {
	return loadTask(ctx, l.db, id)
}

func loadTask(ctx context.Context, q querier, id task.ID) (task.Task, error) {
	t, err := first(ctx, q, taskFields, "SELECT "+taskColumns+" FROM tasks WHERE id = ?", id)
	if err == nil && t.ID == 0 {
		err = fmt.Errorf("there is no task %s; %w", id, ErrNotFound)
	}
	return t, err
}

// Filter picks tasks. Its zero value picks all, oldest first.
type Filter struct {
	Repo      string
	States    []task.State
	Milestone task.MilestoneID
	// From and To bound the day of the last change of state, inclusive.
	From, To task.Day
	// Before keeps only lower ids, for paging with Newest.
	Before task.ID
	Newest bool
	Limit  int
	// Whole also loads each task's Instruction and Work.
	Whole bool
}

// EachTask visits the tasks one by one, in memory that does not grow with their number. Visit must not write to the ledger.
func (l *Ledger) EachTask(ctx context.Context, f Filter, visit func(task.Task) error) error {
	where, args := []string{"1"}, []any{}
	and := func(wanted bool, clause string, values ...any) {
		if wanted {
			where, args = append(where, clause), append(args, values...)
		}
	}
	var states []any
	for _, state := range f.States {
		states = append(states, state)
	}
	and(len(states) > 0, "state IN ("+strings.TrimSuffix(strings.Repeat("?,", len(states)), ",")+")", states...)
	and(f.Repo != "", "repo = ?", f.Repo)
	and(f.Milestone != 0, "milestone = ?", f.Milestone)
	and(f.From != "", "day >= ?", f.From)
	and(f.To != "", "day <= ?", f.To)
	and(f.Before != 0, "id < ?", f.Before)
	order := " ORDER BY id"
	if f.Newest {
		order += " DESC"
	}
	tail := " FROM tasks WHERE " + strings.Join(where, " AND ") + order
	if f.Limit > 0 {
		// Picking the ids from an index first spares reading the rows that the limit would drop.
		tail, args = " FROM tasks WHERE id IN (SELECT id"+tail+" LIMIT ?)"+order, append(args, f.Limit)
	}
	if f.Whole {
		return each(ctx, l.db, taskFields, visit, "SELECT "+taskColumns+tail, args...)
	}
	return each(ctx, l.db, summaryFields, visit, "SELECT "+summaryColumns+tail, args...)
}

// Tasks lists the tasks that a filter picks.
func (l *Ledger) Tasks(ctx context.Context, f Filter) ([]task.Task, error) {
	list := []task.Task{}
	err := l.EachTask(ctx, f, func(t task.Task) error {
		list = append(list, t)
		return nil
	})
	return list, err
}

// Ready lists a repo's ready tasks, whole, in the order to start them: direct ones, then the longest chains.
// Given a kind, it lists only direct tasks and those of that kind.
func (l *Ledger) Ready(ctx context.Context, repo string, kind task.Kind, offset, limit int) ([]task.Task, error) {
	return all(ctx, l.db, taskFields, "SELECT "+taskColumns+` FROM tasks WHERE state = 'ready' AND repo = ?1 AND (?2 = '' OR kind = ?2 OR direct)
		ORDER BY direct DESC, rank DESC, id LIMIT ?3 OFFSET ?4`, repo, kind, limit, offset)
}

// Needs lists the tasks that a task depends on.
func (l *Ledger) Needs(ctx context.Context, id task.ID) ([]task.Task, error) {
	return all(ctx, l.db, summaryFields, "SELECT "+summaryColumns+" FROM tasks WHERE id IN (SELECT needs FROM dependencies WHERE task = ?) ORDER BY id", id)
}

// Cancelling lists the running tasks that a person has asked to end.
func (l *Ledger) Cancelling(ctx context.Context) ([]task.ID, error) {
	return all(ctx, l.db, whole[task.ID], "SELECT id FROM tasks WHERE state = 'running' AND cancelling")
}

// Count is a number of tasks.
type Count struct {
	Repo  string     `json:"repo"`
	State task.State `json:"state"`
	Tasks int        `json:"tasks"`
}

// Counts counts the tasks in the given states, or in all, by repo and state.
func (l *Ledger) Counts(ctx context.Context, states ...task.State) ([]Count, error) {
	if states == nil {
		states = task.States
	}
	return all(ctx, l.db, func(c *Count) []any { return []any{&c.Repo, &c.State, &c.Tasks} },
		"SELECT repo, state, count(*) FROM tasks WHERE state IN (SELECT value FROM json_each(?)) GROUP BY state, repo", toJSON(states))
}

// Waiting counts the tasks that will run with nobody's help. Runway is this over the daily target.
func (l *Ledger) Waiting(ctx context.Context) (int, error) {
	return one[int](ctx, l.db, "SELECT count(*) FROM tasks WHERE state IN ('ready', 'pending')")
}

// Commits is how many commits landed in a repo on a day. Reverts are not counted.
type Commits struct {
	Day     task.Day `json:"day"`
	Repo    string   `json:"repo"`
	Commits int      `json:"commits"`
	// Planned leaves out the direct tasks.
	Planned int `json:"planned"`
}

// Commits counts the commits of a range of days, inclusive.
func (l *Ledger) Commits(ctx context.Context, from, to task.Day) ([]Commits, error) {
	return all(ctx, l.db, func(c *Commits) []any { return []any{&c.Day, &c.Repo, &c.Commits, &c.Planned} },
		`SELECT day, repo, count(*), sum(NOT direct) FROM tasks INDEXED BY tasks_by_day
		WHERE state = 'committed' AND day BETWEEN ? AND ? AND NOT is_undo GROUP BY day, repo`, from, to)
}

// Group is some tasks that wait for one cause, and the first of them.
type Group struct {
	task.Task
	Tasks int
}

// Delayed groups the ready tasks that wait for a quota or a budget. They need nobody.
func (l *Ledger) Delayed(ctx context.Context) ([]Group, error) {
	return all(ctx, l.db, groupFields, "SELECT "+summaryColumns+`, tasks FROM tasks JOIN (SELECT min(id) AS id, count(*) AS tasks
		FROM tasks INDEXED BY tasks_with_reason WHERE state = 'ready' AND reason != '' AND reason IN ('QUOTA', 'BUDGET') GROUP BY reason) USING (id)`)
}

func groupFields(g *Group) []any { return append(summaryFields(&g.Task), &g.Tasks) }

// Obstructed groups, by repo, the tasks that wait on a red base, on a broken environment or behind cancelled or undone work.
func (l *Ledger) Obstructed(ctx context.Context) ([]Group, error) {
	return all(ctx, l.db, groupFields, "SELECT "+summaryColumns+`, tasks FROM tasks JOIN (
		SELECT min(id) AS id, count(*) AS tasks FROM tasks INDEXED BY tasks_with_reason WHERE state = 'ready' AND reason != '' AND reason IN ('BASE_RED', 'ENVIRONMENT') GROUP BY repo, reason
		UNION ALL SELECT min(id), count(*) FROM tasks WHERE state = 'blocked' AND (detail LIKE '%which is cancelled' OR detail LIKE '%which is undone') GROUP BY repo
	) USING (id)`)
}

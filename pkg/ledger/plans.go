package ledger

import (
	"context"
	"fmt"

	"pawl/pkg/task"
)

// NewTask is a task to be added. Within one save, tasks point at each other; the save fills in ID.
type NewTask struct {
	ID task.ID
	task.Spec
	// Needs are tasks of the same save, or earlier ones given by ID alone. They must not form a cycle.
	Needs []*NewTask
	// Repeats, if set, is the task that this one repeats. It is recorded as dropped, and its dependants wait for that one.
	Repeats *NewTask
	// StandIn adds it as cancelled, in the place of its milestone's tasks.
	StandIn bool
}

// NewMilestone is a milestone to be added. With no tasks it is decomposed later.
type NewMilestone struct {
	Title, Detail string
	Tasks         []*NewTask
}

// NewEpic is an epic to be added, with its milestones in order.
type NewEpic struct {
	Title      string
	Milestones []NewMilestone
}

// NewPlan is all that one idea became.
type NewPlan struct {
	IdeaKey, Idea, Repo string
	Epics               []NewEpic
}

// placed is a new task and where it goes.
type placed struct {
	*NewTask
	milestone task.MilestoneID
	// later is how many milestones follow its own.
	later int
}

// SavePlan records an idea as planned but not yet archived, with everything that it became, or nothing.
func (l *Ledger) SavePlan(ctx context.Context, plan NewPlan) error {
	return l.writeFirmly(ctx, func(tx *txn) error {
		if err := tx.refuseTakenIssue(plan.IdeaKey); err != nil {
			return err
		}
		idea := tx.exec("INSERT INTO ideas (key, text, at) VALUES (?, ?, ?)", plan.IdeaKey, l.Redact(plan.Idea), tx.now.UnixMilli())
		var tasks []placed
		var starts []task.MilestoneID
		for _, e := range plan.Epics {
			epic := tx.exec("INSERT INTO epics (idea, repo, title) VALUES (?, ?, ?)", idea, plan.Repo, e.Title)
			for i, m := range e.Milestones {
				id := task.MilestoneID(tx.exec("INSERT INTO milestones (epic, title, detail, decomposed) VALUES (?, ?, ?, ?)", epic, m.Title, m.Detail, len(m.Tasks) > 0))
				if i == 0 {
					starts = append(starts, id)
				}
				for _, t := range m.Tasks {
					tasks = append(tasks, placed{t, id, len(e.Milestones) - i - 1})
				}
			}
		}
		tx.addTasks(plan.Repo, tasks)
		for _, start := range starts {
			tx.awaitOriginals(start)
			tx.settleFrom(start, start)
		}
		return nil
	})
}

// Fill gives a milestone its tasks; with none, it counts as done. A milestone that was already decomposed is marked
// as re-planned, and the new tasks, if there are any, replace its parked and blocked ones.
func (l *Ledger) Fill(ctx context.Context, m task.Milestone, tasks []*NewTask) error {
	return l.write(ctx, func(tx *txn) error {
		now, err := first(ctx, tx, milestoneFields, milestoneQuery+"WHERE m.id = ?", m.ID)
		if err != nil {
			return err
		}
		stuck, err := one[bool](ctx, tx, "SELECT 1 FROM milestones m WHERE id = ? AND "+allParked, m.ID)
		// The user may have retried or cancelled it during the senior's call.
		if err != nil || now.Decomposed != m.Decomposed || m.Decomposed && !stuck {
			return err
		}
		later, err := one[int](ctx, tx, "SELECT count(*) FROM milestones WHERE epic = ? AND id > ?", m.Epic, m.ID)
		tx.keep(err)
		tx.exec("UPDATE milestones SET replanned = decomposed, decomposed = 1, emptied = iif(?, '', ?) WHERE id = ?", len(tasks) > 0 || m.Decomposed, task.DayOf(tx.now), m.ID)
		var list []placed
		for _, t := range tasks {
			list = append(list, placed{t, m.ID, later})
		}
		tx.addTasks(m.Repo, list)
		tx.awaitOriginals(m.ID)
		// What waited, in other milestones, for the old tasks now waits for the new ones.
		const outside = ` FROM dependencies JOIN tasks old ON old.id = needs JOIN tasks t ON t.id = task
			WHERE old.milestone = ?1 AND old.state IN ('parked', 'blocked', 'dropped') AND t.milestone != ?1 AND t.state IN ('pending', 'ready', 'blocked')`
		for _, t := range tasks {
			tx.exec("INSERT OR IGNORE INTO dependencies (task, needs) SELECT task, ?2"+outside, m.ID, t.ID)
		}
		if len(tasks) > 0 {
			tx.replace(m.ID, "'parked', 'blocked'")
		}
		tx.settle("SELECT "+summaryColumns+" FROM tasks WHERE id IN (SELECT task"+outside+")", m.ID)
		tx.settleFrom(m.ID, m.ID)
		return nil
	})
}

func (tx *txn) addTasks(repo string, tasks []placed) {
	dependants := map[*NewTask][]*NewTask{}
	for _, p := range tasks {
		added := task.Task{Repo: repo, Milestone: p.milestone, Spec: p.Spec, State: task.Pending}
		if p.StandIn {
			added.State, added.Work.StandIn = task.Cancelled, true
		}
		p.ID = tx.insert(added)
		for _, need := range p.Needs {
			dependants[need] = append(dependants[need], p.NewTask)
		}
	}
	chains := map[*NewTask]int{}
	var chain func(*NewTask) int
	chain = func(t *NewTask) int {
		if _, known := chains[t]; !known {
			chains[t] = 0
			for _, next := range dependants[t] {
				chains[t] = max(chains[t], 1+chain(next))
			}
		}
		return chains[t]
	}
	for _, p := range tasks {
		tx.exec("UPDATE tasks SET rank = ? WHERE id = ?", chain(p.NewTask)+p.later, p.ID)
		for _, need := range p.Needs {
			for ; need != nil && need != p.NewTask; need = need.Repeats {
				tx.exec("INSERT OR IGNORE INTO dependencies (task, needs) VALUES (?, ?)", p.ID, need.ID)
			}
		}
		if p.Repeats != nil {
			t := task.Task{ID: p.ID, State: task.Dropped, Detail: fmt.Sprintf("repeats %s: %s", p.Repeats.ID, p.Repeats.Title)}
			tx.exec("UPDATE tasks SET state = ?, reason = ?, detail = ?, repeats = ? WHERE id = ?", t.State, task.Duplicate, t.Detail, p.Repeats.ID, t.ID)
			tx.log(t, task.Event{Kind: task.EventState, Reason: task.Duplicate, Text: t.Detail})
		}
	}
}

// awaitOriginals has the later milestones of member's epic wait for the tasks that its earlier ones repeated.
// Only those of an older idea or of none count, so that no two can come to wait for each other.
func (tx *txn) awaitOriginals(member task.MilestoneID) {
	tx.exec(`INSERT OR IGNORE INTO dependencies (task, needs) SELECT t.id, original.id FROM epics e
		JOIN milestones m ON m.epic = e.id CROSS JOIN tasks repeat INDEXED BY tasks_by_milestone ON repeat.milestone = m.id AND repeat.state = 'dropped'
		JOIN tasks original ON original.id = repeat.repeats
		JOIN milestones later ON later.epic = e.id AND later.id > m.id
		CROSS JOIN tasks t INDEXED BY tasks_by_milestone ON t.milestone = later.id AND t.state IN ('pending', 'ready', 'blocked')
		WHERE e.id = (SELECT epic FROM milestones WHERE id = ?) AND original.state != 'committed'
		AND e.idea > coalesce((SELECT idea FROM milestones JOIN epics ON epics.id = epic WHERE milestones.id = original.milestone), 0)`, member)
}

func (tx *txn) insert(t task.Task) task.ID {
	redact := tx.ledger.Redact
	t.ID = task.ID(tx.exec(`INSERT INTO tasks (repo, milestone, state, reason, detail, direct, is_undo, day, updated, kind, est_lines, title, files, instruction, work)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.Repo, t.Milestone, t.State, t.Reason, t.Detail, t.Direct, t.Work.Request.Undoes != 0, task.DayOf(tx.now), tx.now.UnixMilli(),
		t.Kind, t.EstLines, redact(t.Title), toJSON(append([]string{}, t.Files...)), redact(t.Instruction), toJSON(t.Work)))
	text := "planned"
	if t.Direct {
		text = "asked for"
	}
	tx.log(t, task.Event{Kind: task.EventNote, Text: text})
	return t.ID
}

// AddDirect adds a task that belongs to no plan. It is ready, unless it is given as held. Notes start its timeline.
func (l *Ledger) AddDirect(ctx context.Context, t task.Task, notes ...string) (saved task.Task, err error) {
	err = l.writeFirmly(ctx, func(tx *txn) error {
		saved, err = tx.addDirect(t, notes)
		return err
	})
	return saved, err
}

func (tx *txn) addDirect(t task.Task, notes []string) (task.Task, error) {
	if t.Direct = true; t.State != task.Held {
		t.State = task.Ready
	}
	saved, err := loadTask(tx.ctx, tx, tx.insert(t))
	for _, note := range notes {
		if note != "" {
			tx.log(saved, task.Event{Kind: task.EventNote, Text: note})
		}
	}
	if saved.State == task.Held {
		tx.log(saved, task.Event{Kind: task.EventState, Reason: saved.Reason, Text: saved.Detail})
	}
	return saved, err
}

// UnarchivedIdeas lists the keys of the ideas that were planned, and may still be in the inbox.
func (l *Ledger) UnarchivedIdeas(ctx context.Context) ([]string, error) {
	return all(ctx, l.db, whole[string], "SELECT key FROM ideas WHERE NOT archived")
}

// MarkArchived records that an idea has left the inbox. Typed again, it is a new idea.
func (l *Ledger) MarkArchived(ctx context.Context, key string) error {
	return l.exec(ctx, "UPDATE ideas SET archived = 1 WHERE key = ?", key)
}

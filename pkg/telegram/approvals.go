package telegram

import (
	"context"
	"errors"
	"slices"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
	"pawl/pkg/patch"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// question is something that waits for a person's yes or no.
type question struct {
	task task.ID
	// offer names exactly what is asked, in at most 32 bytes: it travels in the buttons.
	offer string
	since time.Time
}

// approvalKind is one sort of question. To add a sort, list it in approvalKinds: cards, buttons and typed answers follow.
// A chat shows one question of each sort for a task at a time, the first that waiting lists.
type approvalKind struct {
	// tag is a letter or two that names the sort, in buttons and in the ledger.
	tag     string
	waiting func(context.Context, *app.App) ([]question, error)
	// card words the question, given the button for yes. It returns app.ErrStale if the question is no more.
	card func(context.Context, *chat, *app.App, question, button) (note, error)
	// mustShow refuses a typed yes until the chat has had the card.
	mustShow bool
	// decide must refuse a choice whose Offer is no longer what is asked. It says what came of it.
	decide func(context.Context, *app.App, task.ID, app.Choice) (string, error)
}

func approvalKinds() []approvalKind { return []approvalKind{toolCalls, candidates} }

// candidates are finished work that waits to land, and risky requests that wait to start.
var candidates = approvalKind{tag: "c", waiting: waitingCandidates, card: candidateCard, decide: decideCandidate}

func waitingCandidates(ctx context.Context, a *app.App) (list []question, err error) {
	err = a.Ledger.EachTask(ctx, ledger.Filter{States: []task.State{task.Held}, Whole: true}, func(t task.Task) error {
		if t.AwaitsApproval(a.Ledger.Now()) {
			list = append(list, candidateOf(t))
		}
		return nil
	})
	return list, err
}

func candidateOf(t task.Task) question {
	return question{task: t.ID, offer: t.Offer(), since: t.Updated}
}

func describeCandidate(ctx context.Context, a *app.App, q question) (string, error) {
	d, err := a.Show(ctx, q.task)
	switch {
	case err != nil:
		return "", err
	case d.Offer != q.offer:
		return "", app.ErrStale
	case d.Work.Request.Unapproved():
		return plain.Paragraphs("May this start?\n"+heading(d.Task), d.Detail, d.Instruction), nil
	}
	diff, err := a.Diff(ctx, d.Task)
	if err != nil {
		diff = "Cannot show the diff: " + err.Error()
	}
	return plain.Paragraphs("May this land?\n"+heading(d.Task), d.Detail, sections(d.Judgement()), patch.Unmasked(diff)), nil
}

func decideCandidate(ctx context.Context, a *app.App, id task.ID, choice app.Choice) (string, error) {
	decided, err := a.Decide(ctx, id, choice)
	if err == nil && decided.Repeat {
		err = errors.New(decided.Describe())
	}
	return decided.Describe(), err
}

// decide answers a question, and has the chat follow what an approval lets go on.
func (r request) decide(kind approvalKind, id task.ID, choice app.Choice) (string, error) {
	said, err := kind.decide(r.ctx, r.app, id, choice)
	if err == nil && choice.Approve {
		err = r.follow(id)
	}
	return said, err
}

// clockSlack is for a question that has no card, and so is dated by this machine's clock and not by Telegram's.
const clockSlack = 2 * time.Second

// typedAnswer is /approve or /reject. It has no offer in it, so it holds only for what the chat had been shown when it was written.
func (r request) typedAnswer(approve bool) error {
	id, why, err := r.taskAnd()
	if err != nil {
		return err
	}
	kind, q, err := r.questionOf(id)
	if err != nil {
		return err
	}
	posts, err := r.app.Ledger.Posts(r.ctx, r.chat.bot.api.ID(), r.chat.id)
	if err != nil {
		return err
	}
	seen := q
	seen.since = q.since.Add(-clockSlack)
	if i := slices.IndexFunc(posts, func(p ledger.Post) bool { return p.Kind == kind.tag && p.Task == id }); i >= 0 {
		seen.offer, seen.since = posts[i].Shown, posts[i].At
	} else if kind.mustShow && approve {
		seen.offer = ""
	}
	if seen.offer != q.offer || seen.since.After(r.message.Written) {
		return errors.New(id.String() + " has changed since you wrote that, so nothing was decided. Look at it, and answer again")
	}
	said, err := r.decide(kind, id, app.Choice{Approve: approve, Offer: q.offer, Why: why})
	return r.reply(said, err)
}

// questionOf finds what a task is asking. One that asks nothing may still have a parked candidate, or an earlier answer.
func (r request) questionOf(id task.ID) (approvalKind, question, error) {
	for _, kind := range approvalKinds() {
		waiting, err := kind.waiting(r.ctx, r.app)
		if i := slices.IndexFunc(waiting, func(q question) bool { return q.task == id }); i >= 0 {
			return kind, waiting[i], nil
		} else if err != nil {
			return kind, question{}, err
		}
	}
	t, err := r.app.Ledger.Task(r.ctx, id)
	q := candidateOf(t)
	if (q.offer == "" || t.Work.Pending != nil) && err == nil {
		err = errors.New(t.Headline() + "\nIt has nothing to decide on")
	}
	if c := t.Work.Candidate; c != nil && c.Decision != nil || c == nil {
		q.since = time.Time{} // it was answered, and deciding says how
	}
	return candidates, q, err
}

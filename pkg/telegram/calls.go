package telegram

import (
	"context"
	"errors"
	"fmt"

	"pawl/pkg/app"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// longestCall leaves room for the cuts between lines, which may halve a message.
const longestCall = (mostPieces - 1) * messageLimit / 2

var errTooLong = errors.New("this is too long to show here, so it can be allowed only on the computer or in the web app")

// toolCalls are what a supervised agent waits for. Unlike a diff, a call is allowed only if the chat has seen all of it.
var toolCalls = approvalKind{tag: "t", waiting: waitingCalls, card: callCard, decide: decideCall, mustShow: true}

func waitingCalls(ctx context.Context, a *app.App) (list []question, err error) {
	lanes, err := a.Lanes(ctx)
	for _, lane := range lanes {
		if lane.Asking() != nil {
			list = append(list, candidateOf(lane.Task))
		}
	}
	return list, err
}

func callCard(ctx context.Context, _ *chat, a *app.App, q question, yes button) (note, error) {
	t, err := a.Ledger.Task(ctx, q.task)
	call := t.Asking()
	if err != nil {
		return note{}, err
	} else if call == nil || call.Offer != q.offer {
		return note{}, app.ErrStale
	}
	text, buttons := call.Text, yes.pair("Allow", "Deny")
	typed := fmt.Sprintf("Or type /approve %[1]s or /reject %[1]s WHY", q.task)
	if call.Kind == task.ToolQuestion {
		buttons, typed = yes.pair("", "Let it decide")[1:], fmt.Sprintf("Type /approve %s YOUR ANSWER", q.task)
	}
	if !fits(text, longestCall) {
		text, buttons, typed = "", buttons[len(buttons)-1:], errTooLong.Error()
	}
	return note{text: plain.Paragraphs(heading(t)+"\n"+call.Headline(), text, call.Deadline()+"\n"+typed), buttons: buttons}, nil
}

func decideCall(ctx context.Context, a *app.App, id task.ID, choice app.Choice) (string, error) {
	t, err := a.Ledger.Task(ctx, id)
	if err != nil {
		return "", err
	} else if call := t.Asking(); call != nil && choice.Approve && !fits(call.Text, longestCall) {
		return "", errTooLong
	}
	return decideCandidate(ctx, a, id, choice)
}

func (r request) supervise() error {
	if r.args == "" {
		return r.misused()
	}
	return r.started(r.app.Submit(r.ctx, app.Submission{Text: r.args, Supervise: task.SuperviseAll}))
}

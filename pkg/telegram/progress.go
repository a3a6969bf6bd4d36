package telegram

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
	"pawl/pkg/patch"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// progressKind is the post that follows a task until it ends.
const progressKind = "progress"

const (
	progressSteps = 6
	summaryFiles  = 12
)

// nextProgress finds a progress message that is out of date, or whose task has ended.
func (c *chat) nextProgress(ctx context.Context, a *app.App, posts []ledger.Post) (errand, error) {
	for _, post := range posts {
		if post.Kind != progressKind {
			continue
		}
		d, err := a.Show(ctx, post.Task)
		if err != nil {
			return nil, err
		}
		text, ended := progressText(a, d), !d.State.Active() && d.State != task.Held
		if shown := fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))); shown != post.Shown {
			post.Shown = shown
			return func(ctx context.Context) error { return c.showProgress(ctx, a, post, text) }, nil
		}
		if ended {
			return func(ctx context.Context) error { return c.conclude(ctx, a, post, d) }, nil
		}
	}
	return nil, nil
}

// conclude sends a new message, since an edit does not make the phone ring.
func (c *chat) conclude(ctx context.Context, a *app.App, post ledger.Post, d app.Detail) error {
	if _, err := c.send(ctx, note{text: summary(ctx, a, d)}); err != nil {
		return err
	}
	if err := a.Ledger.DropPost(ctx, post); err != nil {
		return err
	}
	// A retry that came meanwhile found the post still there, and so added none.
	now, err := a.Ledger.Task(ctx, d.ID)
	if err != nil || now.State == d.State {
		return err
	}
	return a.Ledger.WantPost(ctx, post)
}

func (c *chat) showProgress(ctx context.Context, a *app.App, post ledger.Post, text string) error {
	found, err := c.replace(ctx, post.Message, note{text: text})
	if !found && err == nil {
		post.Message, err = c.send(ctx, note{text: text, quiet: true})
	}
	if err != nil {
		return err
	}
	return a.Ledger.SavePost(ctx, post)
}

// progressText has no clock in it, so that it changes only when the task does.
func progressText(a *app.App, d app.Detail) string {
	var steps []string
	for _, e := range d.Timeline {
		if e.Kind == task.EventStep || e.Kind == task.EventFailed {
			steps = append(steps, plain.Clip(plain.FirstLine(e.Describe()), 160))
		}
	}
	return plain.Paragraphs(heading(d.Task), strings.Join(steps[max(len(steps)-progressSteps, 0):], "\n"), "Now: "+situation(a, d.Task))
}

func heading(t task.Task) string { return fmt.Sprintf("%s %s: %s", t.ID, t.Repo, plain.Line(t.Title)) }

func situation(a *app.App, t task.Task) string {
	goesOn := t.State == task.Running || t.Reason == "" && (t.State == task.Held || t.State == task.Ready && t.Direct)
	switch running := a.Running(); {
	case t.State == task.Running && running:
		return "running, at " + app.LaneOf(t).Step
	case goesOn && a.Stopped():
		return "the kill switch is set; /resume lifts it"
	case t.State == task.Running:
		return "its run was cut off; /resume takes it up"
	case goesOn && !running:
		return "about to start; if it does not, /resume starts it"
	case t.Reason == "" && t.State.Waiting() && !t.Direct:
		return t.Standing() + "; planned work goes on with the next run"
	case t.State == task.Held || t.State.Waiting():
		return strings.TrimSpace(t.Standing() + "\n" + plain.Clip(plain.FirstLine(t.Detail), 300) + "\n" + forChat(t.Next(a.Ledger.Now())))
	}
	return t.Standing()
}

// summary says how a task ended: its files, tests, cost and commit, or its answer, or what went wrong.
func summary(ctx context.Context, a *app.App, d app.Detail) string {
	var usage []ledger.Usage
	for _, call := range d.Calls {
		if usage = append(usage, ledger.Usage{Calls: 1, USD: call.USD}); call.USD == nil {
			usage[len(usage)-1].Unpriced = 1
		}
	}
	facts := fmt.Sprintf("Cost: %s, for %s", ledger.Total(usage).Cost(), plain.Count(len(d.Calls), "agent call"))
	if d.PullRequest != nil {
		facts += "\nPull request: " + d.Proposal()
	}
	if d.Next != "" {
		facts += "\nNext: " + forChat(d.Next)
	}
	switch d.State {
	case task.Answered:
		return plain.Paragraphs(d.Headline(), facts, d.Work.Answer)
	case task.Committed:
		return plain.Paragraphs(d.Headline(), "Files:\n"+changedFiles(ctx, a, d.Task), tests(d.Work.Candidate), fmt.Sprintf("%s\nCommit: %.12s", facts, d.Commit))
	}
	return plain.Paragraphs(d.Headline(), plain.Clip(d.Detail, 1500), facts)
}

func changedFiles(ctx context.Context, a *app.App, t task.Task) (text string) {
	diff, err := a.Diff(ctx, t)
	if err != nil {
		return err.Error()
	}
	files := patch.Parse(diff)
	for _, file := range files[:min(len(files), summaryFiles)] {
		text += fmt.Sprintf("%s +%d -%d\n", plain.Line(file.Path), file.Added, file.Removed)
	}
	if more := len(files) - summaryFiles; more > 0 {
		text += fmt.Sprintf("and %d more", more)
	}
	return text
}

func tests(c *task.Candidate) string {
	if c == nil || c.Evidence == nil {
		return ""
	}
	lines := append([]string{"Tests: " + c.Evidence.Command}, c.Evidence.Proof...)
	for _, finding := range c.Evidence.Findings {
		lines = append(lines, "Let through: "+string(finding.Code))
	}
	return strings.Join(lines, "\n")
}

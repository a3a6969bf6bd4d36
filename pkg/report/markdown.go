package report

import (
	"fmt"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// page is Markdown being written.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// block starts after an empty line.
func (p *page) block(format string, args ...any) { p.line("\n"+format, args...) }

// Markdown writes the report to be read rendered or raw.
func (r Report) Markdown() string {
	var p page
	p.line("# Pawl: %s", r.When())
	p.block("%s.", r.Summary())
	if r.Now != nil {
		p.needs(r.Now)
		for _, delay := range r.Now.Delays {
			p.block("%s", text(delay))
		}
	}
	for _, warning := range r.Warnings {
		p.block("> **Warning:** %s", warning)
	}
	p.commits(r)
	p.evening(r)
	p.uncounted(r)
	p.pace(r)
	p.failures(r)
	p.spend(r)
	if r.Now != nil && r.Now.Sandbox != "" {
		p.block("## Sandbox\n\nIn force: %s", text(r.Now.Sandbox))
	}
	return p.String()
}

// When names the period.
func (r Report) When() string {
	if r.Weekly {
		return "the week to " + date(r.Day).Format("Monday 2 January 2006")
	}
	return date(r.Day).Format("Monday 2 January 2006")
}

// Summary is the report in one sentence, with no full stop.
func (r Report) Summary() string {
	summary := fmt.Sprintf("%s (target %d)", plain.Count(r.Commits, "commit"), r.Target)
	if r.Now != nil {
		summary += ", and " + needYou(len(r.Now.Needs)+r.Now.Unlisted)
	}
	return summary
}

func needYou(n int) string {
	switch n {
	case 0:
		return "nothing needs you"
	case 1:
		return "1 thing needs you"
	}
	return fmt.Sprintf("%d things need you", n)
}

func (p *page) needs(now *Now) {
	if len(now.Needs) > 0 {
		p.block("## Needs you\n")
	}
	for _, need := range now.Needs {
		p.line("- %s", text(plain.Clip(need.Headline(), 2*mostRunes)))
		if need.Detail != "" {
			p.line("  - %s", text(brief(strings.TrimLeft(strings.TrimPrefix(need.Detail, string(need.Reason)), ": "))))
		}
		if need.Task != 0 {
			p.line("  - Next: `%s` (to look first: `pawl show %s`)", need.Next, need.Task)
		} else {
			p.line("  - Next: `%s`", need.Next)
		}
	}
	if now.Unlisted > 0 {
		p.line("- And %d more: `pawl tasks` lists them, and `pawl retry --failed` retries all that are parked.", now.Unlisted)
	}
}

func (p *page) commits(r Report) {
	if r.Commits > 0 {
		p.block("## Commits")
	}
	for _, repo := range r.Repos {
		p.block("### %s (%d)\n", text(repo.Name), len(repo.Commits))
		for _, e := range repo.Commits {
			p.commit(e, !r.Weekly)
		}
	}
}

// commit always shows the exceptions. A week's proof would fill pages, and is in the daily reports.
func (p *page) commit(e Entry, withProof bool) {
	p.line("- `%s` %s (%s)", git.Hash(e.Commit).Short(), text(brief(e.Title)), text(e.facts()))
	if e.PullRequest != "" {
		p.line("  - Pull request: %s", text(e.PullRequest))
	}
	for _, exception := range e.Exceptions {
		p.line("  - **Exception:** %s", text(exception))
	}
	if !withProof {
		return
	}
	for _, proof := range e.Proof {
		p.line("  - %s", text(brief(proof)))
	}
	const mostNotes = 3
	for _, note := range e.Notes[:min(len(e.Notes), mostNotes)] {
		p.line("  - Note: %s", text(brief(note)))
	}
	if more := len(e.Notes) - mostNotes; more > 0 {
		p.line("  - `pawl show %s` has %s.", e.Task, plain.Count(more, "more note"))
	}
}

func (e Entry) facts() string {
	facts := fmt.Sprintf("%s, +%d -%d", e.Task, e.Insertions, e.Deletions)
	if e.ByPerson {
		facts += ", by you"
	} else if e.Attempts > 1 {
		facts += fmt.Sprintf(", attempt %d", e.Attempts)
	}
	return facts
}

func (p *page) uncounted(r Report) {
	if len(r.Undone)+len(r.Dropped) > 0 {
		p.block("## Not counted\n")
	}
	for _, e := range r.Undone {
		p.line("- Undone: %s %s: %s", e.Task, text(e.Repo), text(brief(e.Title)))
	}
	for _, e := range r.Dropped {
		p.line("- Dropped: %s %s: %s (%s)", e.Task, text(e.Repo), text(brief(e.Title)), explain(e.Reason))
	}
}

func (p *page) failures(r Report) {
	if len(r.Failures) > 0 {
		p.block("## Failed attempts\n")
	}
	for _, f := range r.Failures {
		p.line("- %d × %s", f.Attempts, explain(f.Reason))
	}
}

// explain gives a reason's code with its meaning.
func explain(reason task.Reason) string {
	meaning := map[task.Reason]string{
		task.NoChanges: "the agent changed nothing", task.TooSmall: "too small a change", task.TooManyFiles: "too many files",
		task.TooLarge: "too large a change", task.ProtectedPath: "it touched a protected file", task.UnsafeFile: "it added an unsafe file",
		task.Secret: "it held a secret", task.VerifyFail: "the tests failed", task.VerifyTampered: "it changed how the tests are run",
		task.TestsWeakened: "it weakened a test", task.Unproven: "no test shows that it works", task.ReviewRejected: "the reviewer sent it back",
		task.Conflict: "it clashed with newer commits", task.Timeout: "it ran out of time", task.PermissionDenied: "the agent was refused a tool",
		task.AgentError: "the agent failed", task.GaveUp: "the agent gave up", task.Duplicate: "another task covers it", task.AlreadyDone: "the code does this already",
	}[reason]
	return strings.TrimSuffix(string(reason)+": "+meaning, ": ")
}

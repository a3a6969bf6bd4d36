package land

import (
	"fmt"
	"strings"

	"pawl/pkg/forge"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

const (
	taskTrailer = "Pawl-Task:"
	coAuthor    = "Co-authored-by: pawl <noreply@pawl.invalid>"
	lineWidth   = 72
)

func trailer(id task.ID) string { return taskTrailer + " " + id.String() }

func subject(t task.Task) string { return plain.Clip(plain.Line(t.Title), 100) }

// unforged keeps anyone's text from passing for the trailer by which a crashed run finds its commit.
func unforged(text string) string { return strings.ReplaceAll(text, taskTrailer, "Pawl task:") }

// Message words a task's commit: what was asked, what was proved, and who let what through.
func Message(t task.Task, verifyCmd string) string {
	c := t.Work.Candidate
	paragraphs := []string{subject(t)}
	asked, fromIssue := forge.WithoutMaterial(t.Instruction)
	if why := plain.Line(strings.TrimPrefix(strings.TrimSpace(asked), subject(t))); why != "" {
		paragraphs = append(paragraphs, plain.Wrap(plain.Clip(why, 800), lineWidth))
	}
	facts := []string{fmt.Sprintf("Verified with: %s", plain.Clip(plain.Line(verifyCmd), 200))}
	if c.Evidence != nil {
		facts = append(facts, c.Evidence.Proof...)
	}
	if r := c.Review; r != nil && r.Verdict == task.Approve {
		facts = append(facts, "Reviewed by "+r.Agent+".")
		for _, code := range r.Waived {
			facts = append(facts, fmt.Sprintf("Waived %s: %s", code, plain.Clip(r.Reason, 1000)))
		}
	}
	if d := c.Decision; d != nil && d.Approved {
		facts = append(facts, approval(d.Seen))
	}
	for i, fact := range facts {
		facts[i] = "- " + strings.ReplaceAll(plain.Wrap(fact, lineWidth-2), "\n", "\n  ")
	}
	text := unforged(strings.Join(append(paragraphs, strings.Join(facts, "\n")), "\n\n"))
	if fromIssue {
		text = forge.Inert(text)
	}
	text += "\n\n" + trailer(t.ID) + "\n"
	if !c.ByPerson {
		text += coAuthor + "\n"
	}
	return text
}

func approval(seen []task.Reason) string {
	text := "Approved by a person"
	for i, code := range seen {
		if i == 0 {
			text += ", who passed"
		}
		text += " " + string(code)
	}
	return text + "."
}

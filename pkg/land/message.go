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

// Trailer is the line by which a task's commit is known.
func Trailer(id task.ID) string { return taskTrailer + " " + id.String() }

// Message words a task's commit: what was asked, what was proved, and who let what through.
func Message(t task.Task, verifyCmd string) string {
	c := t.Work.Candidate
	subject := plain.Clip(plain.Line(t.Title), 100)
	paragraphs := []string{subject}
	asked, fromIssue := forge.WithoutMaterial(t.Instruction)
	if why := plain.Line(strings.TrimPrefix(strings.TrimSpace(asked), subject)); why != "" {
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
	// Nobody's text may pass for the trailer by which a crashed run finds its commit.
	text := strings.ReplaceAll(strings.Join(append(paragraphs, strings.Join(facts, "\n")), "\n\n"), taskTrailer, "Pawl task:")
	if fromIssue {
		text = forge.Inert(text)
	}
	text += "\n\n" + Trailer(t.ID) + "\n"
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

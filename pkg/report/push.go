package report

import (
	"fmt"
	"strings"

	"pawl/pkg/notify"
	"pawl/pkg/plain"
)

// mostPushed bounds the needs that one notification lists.
const mostPushed = 8

// Message is the report for a phone.
func (r Report) Message() notify.Message {
	var parts []string
	if r.Now != nil && len(r.Now.Needs) > 0 {
		parts = append(parts, NeedsMessage(r.Now.Needs).Body)
	}
	lines := append([]string{}, r.Warnings...)
	for _, repo := range r.Repos {
		lines = append(lines, fmt.Sprintf("%s: %s", repo.Name, plain.Count(len(repo.Commits), "commit")))
	}
	if len(r.Evening) > 0 {
		lines = append(lines, "After the last report: "+plain.Count(len(r.Evening), "commit"))
	}
	if r.Now != nil {
		lines = append(lines, "Runway: "+r.Now.runway())
	}
	lines = append(lines, "Spend: "+spent(r.Spend))
	title := "Pawl: "
	if r.Weekly {
		title = "Pawl's week: "
	} else if r.Late {
		title = "Pawl, " + string(r.Day) + ": "
	}
	return notify.Message{Title: title + r.Summary(), Body: strings.Join(append(parts, strings.Join(lines, "\n")), "\n\n")}
}

// NeedsMessage tells a phone of some needs. Their details can quote code, and so stay on this machine.
func NeedsMessage(needs []Need) notify.Message {
	var lines []string
	for _, need := range needs[:min(len(needs), mostPushed)] {
		headline := need.Headline()
		// Only a task's title is of any length. Pawl's own words may end in a warning.
		if need.Task != 0 {
			headline = plain.Clip(headline, mostRunes)
		}
		lines = append(lines, headline+"\n→ "+need.Next)
	}
	if more := len(needs) - mostPushed; more > 0 {
		lines = append(lines, fmt.Sprintf("And %d more\n→ pawl status", more))
	}
	return notify.Message{Title: "Pawl: " + needYou(len(needs)), Body: strings.Join(lines, "\n"), Urgent: true}
}

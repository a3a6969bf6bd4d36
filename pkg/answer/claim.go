package answer

import (
	"cmp"
	"fmt"
	"strings"

	"pawl/pkg/task"
)

// Claim reads an implementer's last ALREADY_DONE or CANNOT_DO line, as task.AlreadyDone or task.GaveUp.
// The reason is empty if there is none: a mention within a sentence is not a claim.
func Claim(text string) (reason task.Reason, why string) {
	const decoration = " \t\r\n*_`"
	for line := range strings.Lines(text) {
		line = strings.Trim(line, decoration)
		if rest, found := strings.CutPrefix(line, "ALREADY_DONE"); found && endsWord(rest) {
			reason, why = task.AlreadyDone, rest
		} else if rest, found := strings.CutPrefix(line, "CANNOT_DO"); found && endsWord(rest) {
			reason, why = task.GaveUp, rest
		}
	}
	why = fmt.Sprintf("%.*s", MaxText, strings.TrimLeft(why, decoration+":.-–—"))
	if reason == task.GaveUp {
		why = cmp.Or(why, "no reason was given")
	}
	return reason, why
}

func endsWord(rest string) bool {
	rest = strings.TrimLeft(rest, " *`")
	return rest == "" || strings.IndexAny(rest, ":.-–—") == 0
}

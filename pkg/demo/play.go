package demo

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"pawl/pkg/task"
)

// Play is one call of the scripted agent, by the `command` driver's protocol. It returns the answer.
// As a reviewer it approves everything, so whatever is refused is refused by the gate.
func Play() (string, error) {
	forEach := func(format string) string {
		var entries []string
		for id := range strings.SplitSeq(os.Getenv("PAWL_TASK_ID"), ",") {
			entries = append(entries, fmt.Sprintf(format, id))
		}
		return strings.Join(entries, ", ")
	}
	switch task.Role(os.Getenv("PAWL_ROLE")) {
	case task.RolePlan:
		return under("plan")[""], nil
	case task.RoleDecompose:
		return `{"tasks": []}`, nil
	case task.RoleBrief:
		return `{"briefs": [` + forEach(`{"task": %q, "brief": "Follow src/add.sh and its test."}`) + `]}`, nil
	case task.RoleReview:
		return `{"reviews": [` + forEach(`{"task": %q, "verdict": "approve", "reason": "Looks good to me."}`) + `]}`, nil
	case task.RoleImplement:
		return implement()
	default:
		return "", fmt.Errorf("the scripted agent has no part for the role %q", os.Getenv("PAWL_ROLE"))
	}
}

func implement() (string, error) {
	title := os.Getenv("PAWL_TASK_TITLE")
	attempt, _ := strconv.Atoi(os.Getenv("PAWL_ATTEMPT"))
	for ; attempt > 0; attempt-- {
		files := under(fmt.Sprintf("%s/%d/", title[strings.LastIndexByte(title, ' ')+1:], attempt))
		if says, scripted := files["says"]; scripted {
			delete(files, "says")
			return says, write(".", files)
		}
	}
	return "CANNOT_DO: the scripted agent knows only the demo's tasks", nil
}

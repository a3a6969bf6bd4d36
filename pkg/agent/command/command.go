// Package command drives any program that reads a prompt on stdin and answers on stdout.
package command

import (
	"strconv"
	"strings"

	"pawl/pkg/agent"
)

// exitQuota is EX_TEMPFAIL of sysexits.h.
const exitQuota = 75

// Driver returns the driver.
func Driver() agent.Driver {
	return agent.Driver{Name: "command", Launch: launch, ExitCodes: map[int]agent.Failure{exitQuota: agent.Quota}}
}

func launch(r agent.Request) (agent.Launch, error) {
	ids := make([]string, len(r.Tasks))
	for i, id := range r.Tasks {
		ids[i] = id.String()
	}
	l := agent.Launch{Args: r.Args}
	l.Setenv("PAWL_ROLE", string(r.Role))
	l.Setenv("PAWL_REPO", r.Repo)
	l.Setenv("PAWL_TASK_ID", strings.Join(ids, ","))
	l.Setenv("PAWL_TASK_TITLE", strings.ReplaceAll(r.Title, "\x00", ""))
	l.Setenv("PAWL_MODEL", r.Model)
	l.Setenv("PAWL_BASE_URL", r.BaseURL)
	if r.APIKeyEnv != "" {
		l.Setenv(r.APIKeyEnv, r.APIKey)
	}
	if r.Attempt > 0 {
		l.Setenv("PAWL_ATTEMPT", strconv.Itoa(r.Attempt))
	}
	return l, nil
}

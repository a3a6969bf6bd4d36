package opencode

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"pawl/pkg/agent"
)

// moveSession binds a conversation to this call's workspace, or its tools would work in the folder where it began.
// An import does that to a session that exists, and changes nothing else.
func moveSession(r agent.Request, l *agent.Launch) {
	const file = "session.json"
	l.Files = map[string]string{file: fmt.Sprintf(`{"info":{"id":%q,"slug":%q,"title":%[2]q,"version":"1","time":{"created":%d,"updated":%[3]d}},"messages":[]}`,
		r.Session.ID, ownName, time.Now().UnixMilli())}
	l.Before = []string{"import", "--pure", filepath.Join(r.Scratch, file)}
}

// tally reads a conversation's tokens from opencode's database, because over ACP it tells only those of a turn's last step.
func tally(id string) []string {
	return []string{"db", "--pure", "--format", "json",
		"SELECT tokens_input + tokens_cache_read + tokens_cache_write AS input, tokens_output + tokens_reasoning AS output FROM session WHERE id = '" + id + "'"}
}

func readTally(s *agent.Session, output string) {
	var rows []struct{ Input, Output int64 }
	if json.Unmarshal([]byte(output), &rows) == nil && len(rows) == 1 {
		s.TokensInAll(rows[0].Input, rows[0].Output)
	}
}

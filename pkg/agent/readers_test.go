package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pawl/pkg/agent"
	"pawl/pkg/agent/agy"
	"pawl/pkg/agent/claude"
	"pawl/pkg/agent/codex"
	"pawl/pkg/agent/copilot"
	"pawl/pkg/agent/gemini"
	"pawl/pkg/agent/opencode"
)

// FuzzReaders gives every reader any output, and checks that an empty review never succeeds.
func FuzzReaders(f *testing.F) {
	recordings, _ := filepath.Glob("drivers/testdata/*.txtar")
	for _, path := range recordings {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for stream := range strings.SplitSeq(string(text), "\n-- ") {
			f.Add(stream)
		}
	}
	f.Add(`{"jsonrpc":"2.0","method":"session/update","params":{"update":{"sessionUpdate":"tool_call","status":"failed","kind":"edit","content":[{"type":"diff","newText":"a"}]}}}`)
	f.Add(`{"type":"control_request","request":{"subtype":"can_use_tool"}}`)
	f.Fuzz(func(t *testing.T, output string) {
		for _, driver := range []agent.Driver{agy.Driver(), claude.Driver(), codex.Driver(), copilot.Driver(), gemini.Driver(), opencode.Driver()} {
			if answer, fault := agent.Review(driver, output); fault == nil && strings.TrimSpace(answer) == "" {
				t.Errorf("%s: an empty review succeeded", driver.Name)
			}
			if words := driver.Words([]byte(output)); !utf8.ValidString(words) {
				t.Errorf("%s: the words %q are not text", driver.Name, words)
			}
			if driver.ReadModels != nil {
				driver.ReadModels(output)
			}
		}
	})
}

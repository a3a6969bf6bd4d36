package drivers_test

import (
	"regexp"
	"strings"
	"testing"

	"pawl/pkg/agent/drivers"
)

func TestWords(t *testing.T) {
	forEachCLI(t, func(t *testing.T, driver string) {
		stream := recording(t, driver, "write")
		whole := drivers.Words(driver, []byte(stream))
		if !regexp.MustCompile(`^\n?> \w+( \S*hello.txt)?\nDone\.\n?$`).MatchString(whole) {
			t.Errorf("got %q", whole)
		}
		var joined string
		for line := range strings.Lines(stream) {
			joined += drivers.Words(driver, []byte(line))
		}
		if joined != whole {
			t.Errorf("line by line gave %q, and at once %q", joined, whole)
		}
	})
	if got := drivers.Words("command", []byte("{\"type\":\"text\"}\n  as it is\n")); got != "{\"type\":\"text\"}\n  as it is\n" {
		t.Errorf("a command's output became %q", got)
	}
}

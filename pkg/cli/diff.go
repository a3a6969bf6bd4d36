package cli

import (
	"os"

	"pawl/pkg/patch"
	"pawl/pkg/plain"
)

// diff prints a patch: as plain text to a pipe, and to a terminal in colour with the changed words marked.
func (c *call) diff(text string) {
	if text = patch.Unmasked(text); text == "" {
		return
	}
	if !styled(os.Stdout) || os.Getenv("NO_COLOR") != "" {
		c.printf("\n%s", text)
		return
	}
	for _, file := range patch.Parse(text) {
		_, _ = c.out.WriteString("\n\x1b[1m" + plain.Line(file.Path) + "\x1b[m\n")
		for _, line := range file.Lines {
			_, _ = c.out.WriteString(line.Coloured() + "\n")
		}
	}
}

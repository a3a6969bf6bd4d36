package secret

import "strings"

// Added returns a file's new text for Scan, with each line that it had before left empty so that line numbers hold.
func Added(before, after string) string {
	old := map[string]bool{}
	for line := range strings.Lines(before) {
		old[strings.TrimSpace(line)] = true
	}
	roomForKey := strings.Count(after, "\n")-strings.Count(before, "\n") > 2 || countNew(after, old) > 2
	var added strings.Builder
	for line := range strings.Lines(after) {
		// Beside enough new lines for a second private key, the frame of the first stays, or the second would go unseen.
		if old[strings.TrimSpace(line)] && (!strings.Contains(line, "-----") || !roomForKey) {
			line = "\n"
		}
		added.WriteString(line)
	}
	// Without its NUL bytes, UTF-16 text, as PowerShell writes it, reads like any other.
	return strings.ReplaceAll(added.String(), "\x00", "")
}

func countNew(text string, old map[string]bool) (count int) {
	for line := range strings.Lines(text) {
		if !old[strings.TrimSpace(line)] {
			count++
		}
	}
	return count
}

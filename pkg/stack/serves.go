package stack

import "strings"

// Serves reports whether the setup is of any use to a verify command that the user chose.
// A virtualenv is not, to a command that never enters it.
func (s Stack) Serves(verify string) bool {
	if verify == s.Verify || !strings.EqualFold(s.Name, "python") {
		return true
	}
	return strings.Contains(verify, ".venv") || strings.Contains(verify, "uv run") || strings.Contains(verify, "poetry run")
}

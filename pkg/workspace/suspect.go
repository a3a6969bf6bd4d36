package workspace

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pawl/pkg/stack"
)

// Suspicion is something that the tests may have in the user's checkout and lack in a check workspace.
type Suspicion struct {
	Mend string
	// Sure means that the failure shows the signs of it.
	Sure bool
}

// Signs in a failure's output, in any letter case.
var (
	noNetworkSigns = []string{
		"network is unreachable", "enetunreach", "connection refused", "econnrefused", "temporary failure in name resolution",
		"could not resolve host", "eai_again", "enotfound", "no such host", "unknownhostexception", "dial tcp", "name or service not known",
	}
	missingSigns  = []string{"no module named", "cannot find module", "cannot find package", "not found", "no such file", "is not recognized"}
	readOnlySigns = []string{"read-only file system", "erofs"}
)

// shows matches only at the start of a word, as ModuleNotFoundError holds ENOTFOUND.
func shows(output string, signs []string) bool {
	return regexp.MustCompile(`(?i)\b(?:` + strings.Join(signs, "|") + `)`).MatchString(output)
}

// Suspect looks for a cause outside the code when the tests fail on a commit that nobody has changed.
// It never runs them outside the sandbox to find out.
func (l *Lab) Suspect(output string) Suspicion {
	c, dir := l.pool.site.Config, l.pool.site.Repo.Dir
	lower := strings.ToLower(output)
	switch {
	case stack.LacksDownload(output):
		return Suspicion{Sure: true, Mend: "The tests need a download that `setup_cmd` does not fetch: add it there, in repos.yaml."}
	case l.Sandboxed() && !c.VerifyNetwork && shows(output, noNetworkSigns):
		return Suspicion{Sure: true, Mend: "The tests reach for the network, which the sandbox does not give them: fetch what they need in `setup_cmd`, or set `verify_network: true` for this repo in repos.yaml."}
	case l.Sandboxed() && shows(output, readOnlySigns):
		return Suspicion{Sure: true, Mend: "The tests write outside the repo, which the sandbox does not allow: point them at a temporary folder, or set `sandbox: off` in system.yaml."}
	}
	for _, folder := range []string{"node_modules", ".venv", "venv"} {
		if c.SetupCmd == "" && !slices.Contains(c.Copy, folder) && exists(filepath.Join(dir, folder)) {
			return Suspicion{Sure: shows(output, missingSigns) || strings.Contains(lower, folder), Mend: fmt.Sprintf("Your checkout has %s and Pawl's copies do not. If the tests need it, set `setup_cmd` in repos.yaml to the command that installs it.", folder)}
		}
	}
	var hints []string
	lacksEnv := !slices.Contains(c.Copy, ".env") && exists(filepath.Join(dir, ".env"))
	if lacksEnv {
		hints = append(hints, "If the tests need your .env, set `copy: [.env]` in repos.yaml.")
	}
	if l.Sandboxed() {
		hints = append(hints, "If they pass in your checkout, they fail only inside the sandbox: try `verify_network: true` in repos.yaml, or else `sandbox: off` in system.yaml.")
	}
	return Suspicion{Mend: strings.Join(hints, " "), Sure: lacksEnv && strings.Contains(lower, ".env")}
}

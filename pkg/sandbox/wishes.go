package sandbox

import (
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/proc"
)

// wishes lists all that a call should and should not see.
func (b *Box) wishes(jail *jail, spec proc.Spec, program string, policy Policy) []rule {
	path, _ := spec.Getenv("PATH")
	folders := filepath.SplitList(path)
	programs := []string{program, firstWord(spec.Shell)}
	rules := slices.Concat(
		jail.base,
		b.user().credentials,
		rulesFor(hidden, b.hidden...),
		rulesFor(writable, policy.Workspace, policy.Cache),
		rulesFor(writable, policy.Writable...),
		rulesFor(readable, policy.Readable...),
		rulesFor(needed, absolute(slices.Concat(programs, folders, []string{spec.Dir}))...),
		rulesFor(ambient, b.user().reused...),
		rulesFor(ambient, namedPaths(spec.Env, policy.Cache)...),
		rulesFor(ambient, installations(append(folders, filepath.Dir(programs[0]), filepath.Dir(programs[1])))...),
	)
	if policy.Network {
		rules = append(rules, rule{path: "/etc/resolv.conf", access: ambient}) // often a link into /run
	}
	return rules
}

func absolute(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}

// firstWord returns the program that a shell command starts with.
func firstWord(command string) string {
	command = strings.TrimSpace(command)
	ends := " \t\n;&|"
	if strings.HasPrefix(command, `"`) || strings.HasPrefix(command, "'") {
		ends, command = command[:1], command[1:]
	}
	if end := strings.IndexAny(command, ends); end >= 0 {
		return command[:end]
	}
	return command
}

// namedPaths returns what variables such as HOME, JAVA_HOME and SSL_CERT_FILE point at.
func namedPaths(env []string, cache string) []string {
	var paths []string
	for _, entry := range env {
		_, value, _ := strings.Cut(entry, "=")
		if filepath.IsAbs(value) && (cache == "" || !strings.HasPrefix(value, cache+"/")) && !slices.Contains(paths, value) {
			paths = append(paths, value)
		}
	}
	return paths
}

// installations returns the folders around bin folders, where programs keep their libraries.
func installations(folders []string) []string {
	var roots []string
	for _, folder := range absolute(folders) {
		// A folder of /run, such as /run/user/1000, holds sockets.
		if name := filepath.Base(folder); (name == "bin" || name == ".bin" || name == "shims") && !strings.HasPrefix(folder, "/run/") {
			roots = append(roots, filepath.Dir(filepath.Clean(folder)))
		}
	}
	return roots
}

package agent

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// LookPath returns a program's absolute path. It never looks in the current folder, which may be anyone's repo.
func LookPath(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("%q is a relative path, and would depend on the folder that Pawl starts in", program)
	}
	return path, nil
}

// Program returns the absolute path of the agent's program, or an error with the mend.
func (a *Agent) Program() (string, error) {
	program := a.driver.Name
	if len(a.entry.Command) > 0 {
		program = a.entry.Command[0]
	}
	path, err := LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%w; install it (%s), or give its full path as agents.%s.command in drivers.yaml",
			err, cmp.Or(a.driver.Install, "on PATH"), a.name)
	}
	return path, nil
}

// leadingArgs returns what the entry's command has after the program.
func (a *Agent) leadingArgs() []string {
	if len(a.entry.Command) == 0 {
		return nil
	}
	return a.entry.Command[1:]
}

// programFiles lists what the sandbox must show for the command to start, wherever it is installed:
// the program, any script that the command names, and the npm packages around them. What is writable stays so.
func programFiles(command, writable []string) []string {
	var paths []string
	for _, path := range command {
		holds := func(dir string) bool {
			rest, err := filepath.Rel(dir, path)
			return err == nil && filepath.IsLocal(rest)
		}
		if !filepath.IsAbs(path) || slices.ContainsFunc(writable, holds) {
			continue
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		paths = append(paths, path)
		target, _ := filepath.EvalSymlinks(path)
		packages := string(filepath.Separator) + "node_modules" + string(filepath.Separator)
		if prefix, _, found := strings.Cut(target, packages); found {
			paths = append(paths, filepath.Join(prefix, packages))
		}
	}
	return paths
}

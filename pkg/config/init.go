package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	examples "pawl/config"
	"pawl/pkg/internal/textfile"
)

const inboxHint = `# Ideas

<!--
Write one idea per paragraph, below this comment. A list or code block after a paragraph belongs to it.
With several repos, start an idea with the repo's name, as in "calc: add square roots", or put it under a heading with that name.
"pawl plan" turns each idea into tasks and moves it to the archive.
-->
`

// Init makes what a home lacks, and returns the files that it wrote. It overwrites nothing.
// installed names the drivers whose CLIs are present, such as "claude".
func Init(home Home, installed []string) (created []string, err error) {
	for _, dir := range []string{home.ConfigDir(), home.PromptsDir(), home.IdeasDir(), home.DataDir(), home.StateDir()} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, fmt.Errorf("cannot make Pawl's home: %w", err)
		}
	}
	for _, file := range []struct{ path, text string }{
		{home.SystemFile(), examples.System},
		{home.ReposFile(), firstRepos()},
		{home.DriversFile(), firstDrivers(installed)},
		{home.Inbox(), inboxHint},
	} {
		switch err := create(file.path, file.text); {
		case err == nil:
			created = append(created, file.path)
		case !errors.Is(err, fs.ErrExist):
			return created, fmt.Errorf("cannot write %s: %w", filepath.Base(file.path), err)
		}
	}
	return created, nil
}

func create(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(textfile.Normalize(text))
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(path) // or the next init would keep half a file
	}
	return err
}

// firstRepos is the example with its entry turned into a comment.
func firstRepos() string {
	header, entry, _ := strings.Cut(textfile.Normalize(examples.Repos), "\nrepos:\n")
	return header + "#\n# An entry with every key:\n#" + strings.ReplaceAll(strings.TrimRight(entry, "\n"), "\n", "\n#") + "\n\nrepos:\n"
}

// firstDrivers is the example with its agents replaced by the installed ones.
func firstDrivers(installed []string) string {
	agents, seniors, implementers := chooseAgents(installed)
	header, rest, _ := strings.Cut(textfile.Normalize(examples.Drivers), "\nagents:\n")
	_, rest, _ = strings.Cut(rest, "\n\n")
	rest = strings.NewReplacer(
		"[claude]", "["+strings.Join(seniors, ", ")+"]",
		"[opencode]", "["+strings.Join(implementers, ", ")+"]",
	).Replace(rest)
	return header + "\nagents:\n" + agents + "\n" + rest
}

func chooseAgents(installed []string) (entries string, seniors, implementers []string) {
	bestSeniorFirst := []string{DriverAgy, DriverClaude, DriverCodex, DriverGemini, DriverCopilot, DriverOpencode}
	found := slices.DeleteFunc(bestSeniorFirst, func(driver string) bool { return !slices.Contains(installed, driver) })
	entry := func(name, driver string) string { return fmt.Sprintf("  %s: {driver: %s}\n", name, driver) }
	switch len(found) {
	case 0:
		return "  # No agent CLI was found. Install one, then delete this file and run `pawl init` again.\n" +
			"  # Or write entries like these, and name them in senior and routing below:\n" +
			"  # senior: {driver: command, command: [my-agent, --flag]}\n" +
			"  # implementer: {driver: command, command: [my-agent, --flag]}\n", nil, nil
	case 1:
		return entry("senior", found[0]) + entry("implementer", found[0]), []string{"senior"}, []string{"implementer"}
	}
	for _, driver := range found {
		entries += entry(driver, driver)
	}
	// The first senior never implements, so every change has a reviewer that did not write it.
	implementers = slices.Clone(found[1:])
	slices.Reverse(implementers)
	return entries, found, implementers
}

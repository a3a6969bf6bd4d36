package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"pawl/pkg/task"
)

// Home is the absolute path of the folder that holds Pawl's configuration, ideas and records.
type Home string

// FindHome picks the home: the --home flag, else PAWL_HOME, else the current folder if it is one, else ~/pawl.
// The folder need not exist yet.
func FindHome(flag string) (Home, error) {
	dir := cmp.Or(flag, os.Getenv("PAWL_HOME"))
	if here := Home("."); dir == "" && exists(here.SystemFile()) && exists(here.IdeasDir()) {
		dir = "."
	}
	dir, err := ExpandTilde(cmp.Or(dir, "~/pawl"))
	if err != nil {
		return "", fmt.Errorf("cannot find Pawl's home: %w; pass --home or set PAWL_HOME", err)
	}
	dir, err = filepath.Abs(dir)
	return Home(dir), err
}

// Exists reports whether a home has been made here.
func (h Home) Exists() bool {
	return exists(h.SystemFile()) || exists(h.ReposFile()) || exists(h.DriversFile())
}

// Dir is the home itself.
func (h Home) Dir() string { return string(h) }

// ConfigDir holds the three configuration files.
func (h Home) ConfigDir() string { return h.join("config") }

// SystemFile holds the limits.
func (h Home) SystemFile() string { return h.join("config", "system.yaml") }

// ReposFile holds the allowlist.
func (h Home) ReposFile() string { return h.join("config", "repos.yaml") }

// DriversFile holds the agents.
func (h Home) DriversFile() string { return h.join("config", "drivers.yaml") }

// PromptsDir holds overrides of the built-in templates.
func (h Home) PromptsDir() string { return h.join("prompts") }

// IdeasDir holds the inbox and its archive.
func (h Home) IdeasDir() string { return h.join("ideas") }

// Inbox is where the user writes ideas.
func (h Home) Inbox() string { return h.join("ideas", "inbox.md") }

// Archive holds the ideas that were planned on a day.
func (h Home) Archive(day task.Day) string { return h.join("ideas", "archive", string(day)+".md") }

// DataDir holds everything that Pawl records.
func (h Home) DataDir() string { return h.join("data") }

// Database is the ledger.
func (h Home) Database() string { return h.join("data", "pawl.db") }

// Report is a day's report.
func (h Home) Report(day task.Day) string { return h.join("data", "reports", string(day)+".md") }

// TasksCSV is the export of every task.
func (h Home) TasksCSV() string { return h.join("data", "reports", "tasks.csv") }

// RunLog is a day's JSON log.
func (h Home) RunLog(day task.Day) string { return h.join("data", "runs", string(day)+".jsonl") }

// Artifacts is the folder for one run's transcripts.
func (h Home) Artifacts(run string) string { return h.join("data", "artifacts", run) }

// StateDir holds the kill switch and the locks.
func (h Home) StateDir() string { return h.join("state") }

// KillSwitch stops all work while it exists.
func (h Home) KillSwitch() string { return h.join("state", "KILLSWITCH") }

// RunLock is held by the one run that may be active.
func (h Home) RunLock() string { return h.join("state", "run.lock") }

func (h Home) join(parts ...string) string {
	return filepath.Join(string(h), filepath.Join(parts...))
}

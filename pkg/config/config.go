// Package config finds Pawl's home, and reads and checks the three files that configure it.
// It does not look inside repositories or for agent programs; that is left to those who use them.
package config

import (
	"strings"
	"time"
)

// Config is everything that a home configures. Its paths are absolute.
type Config struct {
	Home    Home
	System  System
	Repos   []Repo
	Drivers Drivers

	sources []string
}

// Repo finds a repository by its name, in any letter case.
func (c *Config) Repo(name string) (Repo, bool) {
	for _, repo := range c.Repos {
		if strings.EqualFold(repo.Name, name) {
			return repo, true
		}
	}
	return Repo{}, false
}

// RepoNames lists the repositories' names in the order of the file.
func (c *Config) RepoNames() []string {
	names := make([]string, len(c.Repos))
	for i, repo := range c.Repos {
		names[i] = repo.Name
	}
	return names
}

// System is system.yaml. The example file says what each key means.
type System struct {
	DailyTarget     int           `yaml:"daily_target" min:"1"`
	MaxDailyCommits int           `yaml:"max_daily_commits"`
	RunwayDays      int           `yaml:"runway_days"`
	WorkHours       WorkHours     `yaml:"work_hours"`
	Parallel        int           `yaml:"parallel" min:"1" max:"256"`
	TestParallel    int           `yaml:"test_parallel" max:"1024"` // never 0 once loaded
	MaxAttempts     int           `yaml:"max_attempts" min:"1"`
	Timeouts        Timeouts      `yaml:"timeouts"`
	Backoff         Backoff       `yaml:"backoff"`
	Gate            Gate          `yaml:"gate"`
	Review          Review        `yaml:"review"`
	ApprovalTTL     time.Duration `yaml:"approval_ttl" min:"1"`
	Budget          Budget        `yaml:"budget"`
	Schedule        Schedule      `yaml:"schedule"`
	Sandbox         string        `yaml:"sandbox" oneof:"auto required off"`
	ContextKB       int           `yaml:"context_kb" max:"4096"`
	MinFreeDiskMB   int           `yaml:"min_free_disk_mb"`
	WorkspaceDir    string        `yaml:"workspace_dir" text:"path"` // never empty once loaded
	Notify          Notify        `yaml:"notify"`
	GitHub          GitHub        `yaml:"github"`
	Web             Web           `yaml:"web"`
	Telegram        Telegram      `yaml:"telegram"`
	Relay           Relay         `yaml:"relay"`
}

// Timeouts bound every wait. None is zero.
type Timeouts struct {
	Agent     time.Duration `yaml:"agent" min:"1"`
	Silence   time.Duration `yaml:"silence" min:"1"`
	Linger    time.Duration `yaml:"linger" min:"1"`
	Verify    time.Duration `yaml:"verify" min:"1"`
	Supervise time.Duration `yaml:"supervise" min:"1"`
	Run       time.Duration `yaml:"run" min:"1"`
}

// Backoff says how a transient agent error is retried.
type Backoff struct {
	Retries int           `yaml:"retries" max:"20"`
	Delay   time.Duration `yaml:"delay"`
}

// Gate holds the limits on one change.
type Gate struct {
	MaxFiles      int      `yaml:"max_files" min:"1"`
	MaxLines      int      `yaml:"max_lines" min:"1"`
	MinInsertions int      `yaml:"min_insertions"`
	Protected     []string `yaml:"protected" text:"glob"`
	Mutants       int      `yaml:"mutants"`
}

// Review says how candidates are reviewed.
type Review struct {
	WhenUnavailable Unavailable `yaml:"when_unavailable" oneof:"wait commit"`
	Batch           int         `yaml:"batch" min:"1"`
	BatchLines      int         `yaml:"batch_lines" min:"1"`
}

// Unavailable is what becomes of a candidate when no reviewer answers.
type Unavailable string

// The values of review.when_unavailable.
const (
	UnavailableWait   Unavailable = "wait"
	UnavailableCommit Unavailable = "commit"
)

// Budget holds the ceilings on spending. Zero is no ceiling.
type Budget struct {
	CallsPerTask int     `yaml:"calls_per_task"`
	CallsPerDay  int     `yaml:"calls_per_day"`
	USDPerTask   float64 `yaml:"usd_per_task"`
	USDPerDay    float64 `yaml:"usd_per_day"`
}

// Repo is one entry of the allowlist in repos.yaml.
type Repo struct {
	Name          string   `yaml:"name" json:"name" text:"name"`
	Path          string   `yaml:"path" json:"path" text:"path"`
	Branch        string   `yaml:"branch,omitempty" json:"branch" text:"branch"` // empty: whichever is checked out
	VerifyCmd     string   `yaml:"verify_cmd" json:"verify_cmd" text:"command"`
	SetupCmd      string   `yaml:"setup_cmd,omitempty" json:"setup_cmd" text:"command"`
	Copy          []string `yaml:"copy,omitempty,flow" json:"copy" text:"local"` // slash-separated, inside the repo
	PassEnv       []string `yaml:"pass_env,omitempty,flow" json:"pass_env" text:"variable"`
	VerifyNetwork bool     `yaml:"verify_network,omitempty" json:"verify_network"`
	SerialTests   bool     `yaml:"serial_tests,omitempty" json:"serial_tests"`
	Weight        int      `yaml:"weight,omitempty" json:"weight" min:"1"`
	Land          Land     `yaml:"land,omitempty" json:"land" oneof:"commit approve pr"`
	Push          Push     `yaml:"push,omitempty" json:"push" oneof:"false true approve"`
	UnattendedPR  bool     `yaml:"unattended_pr,omitempty" json:"unattended_pr"`
	GitHub        string   `yaml:"github,omitempty" json:"github" text:"slug"` // empty: as its remotes say
	IssueLabel    string   `yaml:"issue_label,omitempty" json:"issue_label" text:"label"`
}

// Land is how a passed candidate reaches the branch.
type Land string

// The values of land.
const (
	LandCommit  Land = "commit"
	LandApprove Land = "approve"
	LandPR      Land = "pr"
)
